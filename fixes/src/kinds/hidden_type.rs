//! `-> impl Copy` becomes `-> (u8, char)`.

use opaque_insight::items::follows_a_trait;
use opaque_insight::print::{self, phrase};
use opaque_insight::terms::{param_index, parts};
use opaque_insight::{captures, hidden};
use opaque_solver::{DefId, Flags, Kind, OpaqueOrigin, Region, Ty};

use crate::candidate::Candidate;
use crate::context::Context;
use crate::syntax::{Edits, make};

pub(super) fn name_it(cx: &Context<'_, '_>, opaque: DefId) -> Option<Candidate> {
    if cx.origin(opaque) != OpaqueOrigin::Return || follows_a_trait(cx, opaque) {
        return None;
    }
    let owner = cx.owner(opaque);
    let hidden = hidden::known(cx, opaque)?;
    let can_be_named = |part: Ty| match part.kind() {
        Kind::Region(Region::Erased | Region::OfCall(_)) => false,
        _ => param_index(part).is_none_or(|index| captures::can_name_in_output(cx, owner, index)),
    };
    let code = print::code(cx, hidden, owner).filter(|_| parts(&[hidden], Flags::FREE_REGION).all(can_be_named))?;
    let mut edits = Edits::default();
    edits.replace(&cx.impl_trait(opaque)?, &make::ty(&code, &[])?);
    cx.candidate(format!("replace with the hidden type, `{}`", phrase(cx, hidden)), edits)
}

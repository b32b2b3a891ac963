//! `-> impl Copy` becomes `-> (u8, char)`.

use opaque_insight::terms::{param_index, parts};
use opaque_solver::{DefId, Flags, Kind, OpaqueOrigin, Region, Ty};

use crate::candidate::Candidate;
use crate::context::Context;
use crate::syntax::{Edits, make};

pub(super) fn name_it(cx: &Context<'_, '_>, opaque: DefId) -> Option<Candidate> {
    if cx.origin(opaque) != OpaqueOrigin::Return || cx.follows_a_trait(opaque) {
        return None;
    }
    let owner = cx.owner(opaque);
    let hidden = cx.known_hidden(cx.declaration(opaque))?;
    let can_be_named = |part: Ty| match part.kind() {
        Kind::Region(Region::Erased | Region::OfCall(_)) => false,
        _ => param_index(part).is_none_or(|index| cx.can_name_in_output(owner, index)),
    };
    let code = cx.code(hidden, owner).filter(|_| parts(&[hidden], Flags::FREE_REGION).all(can_be_named))?;
    let mut edits = Edits::default();
    edits.replace(&cx.impl_trait(opaque)?, &make::ty(&code, &[])?);
    cx.candidate(format!("replace with the hidden type, `{}`", cx.phrase(hidden)), edits)
}

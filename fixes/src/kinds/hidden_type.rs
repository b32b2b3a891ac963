//! `-> impl Copy` becomes `-> (u8, char)`.

use opaque_insight::items::{follows_a_trait, own_bounds, traits_of};
use opaque_insight::print::{self, phrase};
use opaque_insight::terms::{param_index, parts};
use opaque_insight::{captures, hidden};
use opaque_solver::{DefId, Flags, Head, Kind, MemberKind, OpaqueOrigin, Region, Ty};

use crate::candidate::Candidate;
use crate::context::Context;
use crate::library::is_plain_pointer;
use crate::syntax::{Edits, make};

pub(super) fn name_it(cx: &Context<'_, '_>, opaque: DefId) -> Option<Candidate> {
    if cx.origin(opaque) != OpaqueOrigin::Return || follows_a_trait(cx, opaque) {
        return None;
    }
    let owner = cx.owner(opaque);
    let hidden = hidden::known(cx, opaque).filter(|&hidden| !shadows_a_method(cx, opaque, hidden))?;
    let can_be_named = |part: Ty| match part.kind() {
        Kind::Region(Region::Erased | Region::OfCall(_)) => false,
        _ => param_index(part).is_none_or(|index| captures::can_name_in_output(cx, owner, index)),
    };
    let code = print::code(cx, hidden, owner).filter(|_| parts(&[hidden], Flags::FREE_REGION).all(can_be_named))?;
    let mut edits = Edits::default();
    edits.replace(&cx.impl_trait(opaque)?, &make::ty(&code, &[])?);
    cx.candidate(format!("replace with the hidden type, `{}`", phrase(cx, hidden)), edits)
}

/// Whether a caller of a method of the bounds could get an inherent method of that name in its place.
fn shadows_a_method(cx: &Context<'_, '_>, opaque: DefId, hidden: Ty) -> bool {
    let methods = |def| cx.program.members(def).to_vec().into_iter().filter(|it| it.kind == MemberKind::Method);
    let traits = traits_of(cx, own_bounds(cx, cx.identity(opaque)));
    let promised = Vec::from_iter(traits.into_iter().flat_map(methods).map(|method| method.name));
    let pointee = |ty: &Ty| match ty.kind() {
        Kind::Ref(_) => Some(ty.referent()),
        _ => ty.args().into_iter().find(|arg| !arg.is_region()).filter(|_| is_plain_pointer(cx, *ty)),
    };
    let scope = cx.program.impl_scope(cx.owner(opaque));
    let heads = std::iter::successors(Some(hidden), pointee).filter_map(Head::of);
    let impls = heads.flat_map(|head| cx.program.inherent_impls(scope, head).to_vec());
    impls.flat_map(methods).any(|method| promised.contains(&method.name))
}

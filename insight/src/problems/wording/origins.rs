//! Two types in one sentence. Opaques are spelled by their bounds, so those are told apart by where they come from.

use opaque_solver::{Flags, Kind, Ty};

use crate::analysis::Analysis;
use crate::items::alias_naming;
use crate::print::{self, phrase};
use crate::prose;

/// Each as prose: "`u8`", "the future of `load`", "`Vec<impl Debug>` (with the `impl Debug` of `sample`)".
pub(super) fn contrast(cx: &Analysis<'_>, one: Ty, other: Ty) -> (String, String) {
    let (first, second) = first_differing_parts(cx, one, other);
    let is_one_opaque = first.def() == second.def();
    let has_origin = |part: Ty| cx.as_opaque(part).is_some();
    let spellings = match has_origin(first) && has_origin(second) {
        true => (phrase(cx, one), phrase(cx, other)),
        false => print::contrast(cx, one, other),
    };
    let prose = |whole: Ty, part: Ty, spelled: String| match origin_of(cx, part, is_one_opaque) {
        Some(origin) if whole == part => origin,
        Some(origin) => format!("`{spelled}` (with {origin})"),
        None => format!("`{spelled}`"),
    };
    (prose(one, first, spellings.0), prose(other, second, spellings.1))
}

fn first_differing_parts(cx: &Analysis<'_>, one: Ty, other: Ty) -> (Ty, Ty) {
    let is_sealed = cx.as_opaque(one).is_some() || one.closure_site().is_some();
    if is_sealed || one.kind() != other.kind() || one.args().len() != other.args().len() {
        return (one, other);
    }
    let differ =
        |&(a, b): &(Ty, Ty)| a.erase_regions() != b.erase_regions() && !a.is_general_var() && !b.is_general_var();
    let inner = one.args().into_iter().zip(other.args()).find(differ);
    inner.map_or((one, other), |(a, b)| first_differing_parts(cx, a, b))
}

/// `None` for a type whose spelling says what it is.
fn origin_of(cx: &Analysis<'_>, ty: Ty, with_arguments: bool) -> Option<String> {
    let opaque = cx.as_opaque(ty).filter(|&opaque| alias_naming(cx, opaque).is_none())?;
    let is_told = |arg: &Ty| !arg.is_region() && arg.kind() != Kind::Hole && !arg.has(Flags::UNKNOWN);
    let arguments: Vec<String> =
        ty.args().into_iter().filter(is_told).map(|arg| format!("`{}`", phrase(cx, arg))).collect();
    Some(match with_arguments && !arguments.is_empty() {
        true => format!("{} for {}", prose::opaque(cx, opaque), arguments.join(", ")),
        false => prose::opaque(cx, opaque),
    })
}

//! Tells a forgotten `.await` from other type errors: a future stands where something else is needed.

use opaque_solver::{DefId, Kind, Lang, Node, PredicateKind, Ty};
use opaque_typeck::{Problem, ProblemKind};

use crate::analysis::Analysis;
use crate::items::{holds, inherits, own_bounds};

/// The type of the future.
pub fn future(cx: &Analysis<'_>, problem: &Problem, item: DefId) -> Option<Ty> {
    let is_future = |ty: &Ty| is_future(cx, *ty, item);
    let behind_references = |ty: Ty| std::iter::successors(Some(ty), |it| Some(it.pointee()?.0)).last();
    match problem.kind {
        ProblemKind::Unsupported { ty, .. } => behind_references(ty).filter(is_future),
        ProblemKind::Mismatch { expected, found, .. } if matches!(problem.site.node, Node::Pat(_)) => {
            in_place_of_a_value(expected, found, &is_future)
        }
        ProblemKind::Mismatch { expected, found, .. } => in_place_of_a_value(found, expected, &is_future),
        ProblemKind::UnmetBound { leaf, .. } => {
            let PredicateKind::Trait(def) = leaf.kind else { return None };
            let is_about_the_future =
                cx.program.trait_flags(def).is_auto || cx.is_lang(def, &[Lang::Copy, Lang::Clone]);
            leaf.args.into_iter().filter_map(behind_references).find(is_future).filter(|_| !is_about_the_future)
        }
        _ => None,
    }
}

pub fn is_future(cx: &Analysis<'_>, ty: Ty, item: DefId) -> bool {
    let Some(future) = cx.program.lang_item(Lang::Future) else { return false };
    match ty.kind() {
        Kind::Coroutine(_) => true,
        _ if cx.as_opaque(ty).is_some() => {
            own_bounds(cx, ty).any(|it| matches!(it.kind, PredicateKind::Trait(def) if inherits(cx, def, future)))
        }
        _ => holds(cx, ty, future, item),
    }
}

/// The future in `found` that stands where `expected` has a type that is none.
fn in_place_of_a_value(found: Ty, expected: Ty, is_future: &dyn Fn(&Ty) -> bool) -> Option<Ty> {
    match found.kind() == expected.kind() {
        _ if expected.is_general_var() || is_future(&expected) => None,
        true => found.args().into_iter().zip(expected.args()).find_map(|(a, b)| in_place_of_a_value(a, b, is_future)),
        false => Some(found).filter(is_future),
    }
}

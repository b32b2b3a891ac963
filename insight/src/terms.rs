//! The parts of a type. Nothing here needs the program.

use opaque_solver::{Flags, Gap, Kind, Region, Sort, Ty};
use rustc_hash::FxHashSet;

/// The name of an elided lifetime.
pub const ELIDED: &str = "'_";

/// Each distinct part that has `flags`, outermost first. A type that doubles at each level is walked in linear time.
pub fn parts(terms: &[Ty], flags: Flags) -> impl Iterator<Item = Ty> + use<> {
    walk(terms, move |ty| ty.has(flags), |ty| ty.args().as_slice())
}

/// Each distinct part that identifies the type. A closure is identified by its place, whatever is inside it.
pub(crate) fn outward_parts(ty: Ty) -> impl Iterator<Item = Ty> {
    walk(&[ty], |_| true, |ty| if ty.closure_site().is_some() { &[] } else { ty.args().as_slice() })
}

/// Each distinct part that a reader sees: not those inside a closure, nor the arguments of an opaque.
pub fn written_parts(ty: Ty) -> impl Iterator<Item = Ty> {
    let is_sealed = |ty: Ty| ty.closure_site().is_some() || matches!(ty.kind(), Kind::Opaque(_));
    walk(&[ty], |_| true, move |ty| if is_sealed(ty) { &[] } else { ty.args().as_slice() })
}

/// Each distinct part that a value of the type may hold. A closure does not hold its owner's generic arguments.
pub fn held_parts(ty: Ty) -> impl Iterator<Item = Ty> {
    walk(&[ty], |_| true, held_inside)
}

pub(crate) fn held_inside(ty: Ty) -> &'static [Ty] {
    match ty.kind() {
        Kind::Closure(_) | Kind::AsyncClosure(_) => &ty.args().as_slice()[1..3],
        Kind::Coroutine(_) => &ty.args().as_slice()[..2],
        _ => ty.args().as_slice(),
    }
}

/// The index of a type, const or lifetime parameter.
pub fn param_index(ty: Ty) -> Option<u32> {
    match ty.kind() {
        Kind::Param(param) | Kind::Region(Region::Param(param)) => Some(param.index),
        _ => None,
    }
}

fn walk<F: Fn(Ty) -> bool, I: Fn(Ty) -> &'static [Ty]>(
    terms: &[Ty],
    wanted: F,
    inside: I,
) -> impl Iterator<Item = Ty> + use<F, I> {
    let mut pending: Vec<Ty> = terms.iter().rev().copied().collect();
    let mut seen = FxHashSet::default();
    std::iter::from_fn(move || {
        let next = std::iter::from_fn(|| pending.pop()).find(|&ty| wanted(ty) && seen.insert(ty))?;
        pending.extend(inside(next).iter().rev());
        Some(next)
    })
}

/// Why it is not known which type this is.
pub fn gap_in(ty: Ty) -> Option<Gap> {
    outward_parts(ty).find_map(|part| match part.kind() {
        Kind::Unknown(gap) => Some(gap),
        Kind::Var(Sort::Region, _) => None,
        Kind::Var(..) | Kind::Hole => Some(Gap::new("part of it is not inferred", None)),
        _ => part.unevaluated(),
    })
}

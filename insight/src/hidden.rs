//! The hidden type of an opaque, where it is declared or at a use site.

use opaque_solver::{DefId, Flags, Kind, Ty};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::items::is_left_to_impls;
use crate::terms::gap_in;
use crate::{Hidden, Solver, print, spans};

/// How many opaques deep hidden types are revealed.
pub(crate) const LAYERS: usize = 24;

/// An opaque with its arguments, as the item `within` sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Instance {
    pub(crate) def: DefId,
    pub(crate) ty: Ty,
    pub(crate) within: DefId,
}

pub(crate) fn declaration(cx: &Analysis<'_>, def: DefId) -> Instance {
    Instance { def, ty: cx.identity(def), within: cx.owner(def) }
}

/// `None` for a trait's method while it is not known which body gives the type.
pub(crate) fn of(cx: &Analysis<'_>, opaque: Instance) -> Option<Ty> {
    let is_declaration = opaque == declaration(cx, opaque.def);
    if is_declaration { type_of(cx, opaque.def) } else { cx.engine(opaque.def).reveal(opaque.ty, opaque.within) }
}

/// In terms of the opaque's own parameters. `None` if each impl has its own.
pub(crate) fn type_of(cx: &Analysis<'_>, opaque: DefId) -> Option<Ty> {
    (!is_left_to_impls(cx, opaque)).then(|| cx.engine(opaque).hidden_type(opaque).ty)
}

/// As [`type_of`], if no part of it is unknown.
pub fn known(cx: &Analysis<'_>, opaque: DefId) -> Option<Ty> {
    known_under(cx, cx.solver, opaque)
}

pub(crate) fn known_under(cx: &Analysis<'_>, solver: Solver, opaque: DefId) -> Option<Ty> {
    let hidden = || cx.engine_of(solver, opaque).hidden_type(opaque).ty;
    (!is_left_to_impls(cx, opaque)).then(hidden).filter(|&ty| gap_in(ty).is_none())
}

pub(crate) fn text(cx: &Analysis<'_>, hidden: Option<Ty>) -> Hidden {
    hidden.map_or(Hidden::PerImpl, |ty| match gap_in(ty) {
        Some(gap) => Hidden::Unknown(spans::of_gap(cx, gap)),
        None => Hidden::Known(print::type_text(cx, ty)),
    })
}

/// Goes from the opaque of a trait's method to that of the body that runs, when there is one and it is known.
pub(crate) fn resolve(cx: &Analysis<'_>, opaque: Instance) -> Instance {
    let is_dispatched = matches!(opaque.ty.kind(), Kind::Projection(_));
    let returned = is_dispatched.then(|| of(cx, opaque)).flatten();
    returned.and_then(|ty| Some(Instance { def: cx.as_opaque(ty)?, ty, ..opaque })).unwrap_or(opaque)
}

/// Puts hidden types in place of opaques, `layers` deep. An opaque whose hidden type is not known stays.
pub fn unveil(cx: &Analysis<'_>, ty: Ty, within: DefId, solver: Solver, layers: usize) -> Ty {
    Unveiling { cx, within, solver, done: FxHashMap::default() }.unveil(ty, layers)
}

/// As deep as layers are listed.
pub(crate) fn unveil_all(cx: &Analysis<'_>, ty: Ty, within: DefId, solver: Solver) -> Ty {
    unveil(cx, ty, within, solver, LAYERS)
}

struct Unveiling<'a, 'db> {
    cx: &'a Analysis<'db>,
    within: DefId,
    solver: Solver,
    done: FxHashMap<(Ty, usize), Ty>,
}

impl Unveiling<'_, '_> {
    /// Past this many steps the rest stays opaque: arguments that differ on each branch defeat `done`.
    const STEPS: usize = 2000;

    fn unveil(&mut self, ty: Ty, layers: usize) -> Ty {
        if layers == 0 || !ty.has(Flags::ALIAS) || ty.closure_site().is_some() || self.done.len() > Self::STEPS {
            return ty;
        }
        if let Some(&done) = self.done.get(&(ty, layers)) {
            return done;
        }
        let unveiled = match self.cx.as_opaque(ty) {
            Some(def) => {
                let resolved = resolve(self.cx, Instance { def, ty, within: self.within });
                let hidden = self.cx.engine_of(self.solver, resolved.def).reveal(resolved.ty, self.within);
                hidden.filter(|&hidden| gap_in(hidden).is_none()).map_or(ty, |hidden| self.unveil(hidden, layers - 1))
            }
            None => ty.map_args(|arg| self.unveil(arg, layers)),
        };
        self.done.insert((ty, layers), unveiled);
        unveiled
    }
}

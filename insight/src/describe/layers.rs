//! Opaques inside hidden types, revealed in their turn.

use opaque_solver::{DefId, Flags, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Instance;
use crate::analysis::Analysis;
use crate::terms::{anonymous_site, gap_in};
use crate::{Hidden, Layer, Remark, Solver};

const LAYERS: usize = 24;

impl Analysis<'_> {
    /// Depth first, each once.
    pub(super) fn layers(&self, hidden: Ty, within: DefId) -> Vec<Layer> {
        let nested = |ty: Ty, depth: usize| self.opaques_in(ty).into_iter().rev().map(move |opaque| (opaque, depth));
        let mut pending: Vec<(Ty, usize)> = nested(hidden, 1).collect();
        let mut seen = FxHashSet::default();
        let mut layers = Vec::new();
        while let Some((ty, depth)) = pending.pop() {
            let Some(def) = self.as_opaque(ty).filter(|_| seen.insert(ty)) else { continue };
            let Some(owner) = self.owner_link(def) else { continue };
            let hidden = if layers.len() == LAYERS {
                pending.clear();
                Hidden::Unknown(Remark::new(format!("it lies past the limit of {LAYERS} layers"), None))
            } else {
                let hidden = self.hidden(self.resolve(Instance { def, ty, within }));
                pending
                    .extend(hidden.filter(|&ty| gap_in(ty).is_none()).into_iter().flat_map(|ty| nested(ty, depth + 1)));
                self.shown(hidden)
            };
            layers.push(Layer { depth, owner, declared: self.declared(ty), hidden });
        }
        layers
    }

    /// Goes from the opaque of a trait's method to that of the body that runs, when there is one and it is known.
    pub(crate) fn resolve(&self, opaque: Instance) -> Instance {
        let is_dispatched = matches!(opaque.ty.kind(), opaque_solver::Kind::Projection(_));
        let returned = is_dispatched.then(|| self.hidden(opaque)).flatten();
        returned.and_then(|ty| Some(Instance { def: self.as_opaque(ty)?, ty, ..opaque })).unwrap_or(opaque)
    }

    /// Puts hidden types in place of opaques, `layers` deep. An opaque whose hidden type is not known stays.
    pub fn unveil(&self, ty: Ty, within: DefId, solver: Solver, layers: usize) -> Ty {
        Unveiling { cx: self, within, solver, done: FxHashMap::default() }.unveil(ty, layers)
    }

    /// As deep as layers are listed.
    pub(crate) fn unveil_all(&self, ty: Ty, within: DefId, solver: Solver) -> Ty {
        self.unveil(ty, within, solver, LAYERS)
    }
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
        if layers == 0 || !ty.has(Flags::ALIAS) || anonymous_site(ty).is_some() || self.done.len() > Self::STEPS {
            return ty;
        }
        if let Some(&done) = self.done.get(&(ty, layers)) {
            return done;
        }
        let unveiled = match self.cx.as_opaque(ty) {
            Some(def) => {
                let resolved = self.cx.resolve(Instance { def, ty, within: self.within });
                let hidden = self.cx.engine_of(self.solver, resolved.def).reveal(resolved.ty, self.within);
                hidden.filter(|&hidden| gap_in(hidden).is_none()).map_or(ty, |hidden| self.unveil(hidden, layers - 1))
            }
            None => ty.map_args(|arg| self.unveil(arg, layers)),
        };
        self.done.insert((ty, layers), unveiled);
        unveiled
    }
}

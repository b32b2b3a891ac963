//! Where a place may hold a value. A drop does nothing where it cannot, and needs a flag where that depends on the path.

use super::{Access, BitSet, Body, Local, Place, Points, Statement, States};

impl Statement {
    /// Calls `f` for each place that this statement leaves with a value or without, in the order that happens.
    pub(super) fn initializations(&self, unwinds: bool, mut f: impl FnMut(&Place, bool)) {
        self.kind.accesses(|place, access| match access {
            Access::Write if !unwinds => f(place, true),
            Access::Move | Access::MaybeMove | Access::StorageDead | Access::Drop { is_replace: false } => {
                f(place, false)
            }
            _ => {}
        });
    }
}

impl Body {
    /// The points on entry to which some of `local` may hold a value.
    pub fn maybe_initialized(&self, local: Local) -> Points {
        let states = self.maybe_initialized_locals(&BitSet::from_iter([local.index()]));
        self.points().filter(|&point| !states[point].is_empty()).collect()
    }

    /// Those of `locals` some of which may hold a value, by their indices.
    pub(super) fn maybe_initialized_locals(&self, locals: &BitSet) -> States {
        let inputs = self.inputs.iter().map(|input| input.index()).filter(|&input| locals.contains(input));
        self.solve_forward(inputs.collect(), |point, unwinds, state| {
            self[point].initializations(unwinds, |place, has_value| match has_value {
                true if !place.is_indirect() && locals.contains(place.base.index()) => state.insert(place.base.index()),
                false if place.projections.is_empty() => state.remove(place.base.index()),
                _ => {}
            });
        })
    }
}

//! Where the value of a local may still be used. Loans live as long as the locals that hold them.
//!
//! Each state has the indices of the locals that are asked about.

use super::{Access, BitSet, Body, Local, Place, Point, States};

fn is_drop(place: &Place, access: Access) -> bool {
    matches!(access, Access::Drop { .. }) && place.projections.is_empty()
}

pub(super) fn is_definition(place: &Place, access: Access) -> bool {
    matches!(access, Access::Write | Access::StorageLive | Access::StorageDead) && place.projections.is_empty()
}

fn is_use(place: &Place, access: Access) -> bool {
    !is_drop(place, access) && !is_definition(place, access)
}

/// Where the value of each local of a body may yet be used.
pub struct Liveness(States);

impl Liveness {
    pub fn is_live(&self, local: Local, point: Point) -> bool {
        self.0[point].contains(local.index())
    }
}

impl Body {
    pub fn liveness(&self) -> Liveness {
        Liveness(self.use_live(&self.all_locals().map(Local::index).collect()))
    }

    /// The statements that use the value of `local`, other than by dropping it.
    pub fn uses(&self, local: Local) -> impl Iterator<Item = Point> {
        self.accessing(local, is_use)
    }

    pub fn drops(&self, local: Local) -> impl Iterator<Item = Point> {
        self.accessing(local, is_drop)
    }

    /// Those of `locals` whose values may yet be used.
    pub(crate) fn use_live(&self, locals: &BitSet) -> States {
        self.live(locals, is_use, None)
    }

    /// Those of `locals` that may have values which are yet to be dropped.
    pub(crate) fn drop_live(&self, locals: &BitSet) -> States {
        self.live(locals, is_drop, Some(&self.maybe_initialized_locals(locals)))
    }

    fn live(&self, locals: &BitSet, needs_value: fn(&Place, Access) -> bool, within: Option<&States>) -> States {
        let kill = |point: Point, unwinds: bool, state: &mut BitSet| {
            let mut named = Vec::new();
            self[point].kind.accesses(|place, access| {
                if !unwinds && is_definition(place, access) {
                    state.remove(place.base.index());
                }
                named.extend(self[point].may_diverge().then_some(place.base.index()));
            });
            if self[point].may_diverge() {
                state.intersect(&BitSet::from_iter(named));
            }
        };
        self.solve_backward(kill, |point, state| {
            self[point].kind.accesses(|place, access| {
                if needs_value(place, access) && locals.contains(place.base.index()) {
                    state.insert(place.base.index());
                }
            });
            within.into_iter().for_each(|within| state.intersect(&within[point]));
        })
    }
}

//! Where a loan lasts under Polonius.
//!
//! With non-lexical lifetimes a constraint holds at every point, so a loan that one branch returns lasts in the others
//! too. Here a loan passes from one lifetime to another only at the statement that relates them. Between statements it
//! stays in a lifetime while that is live: forward as values go, and backward too where they can be written through.

use opaque_solver::{Flags, Kind, Ty, Variance};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::live_regions::LiveRegions;
use super::loans::Loan;
use crate::mir::{Point, Points};

/// How many lifetimes and points the loans of one graph may visit.
const MAX_WORK: usize = 20_000_000;

pub(super) struct Polonius<'a> {
    checker: &'a Checker<'a>,
    live: LiveRegions<'a>,
    /// What each lifetime must outlive at a point or, under `None`, at all points.
    shorter: FxHashMap<(Ty, Option<Point>), Vec<Ty>>,
    /// Of each lifetime, in the types of the locals.
    variances: FxHashMap<Ty, Variance>,
    work: usize,
}

impl<'a> Polonius<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        let (shorter, variances) = Default::default();
        let mut this = Polonius { checker, live: LiveRegions::of_all_locals(checker), shorter, variances, work: 0 };
        for edge in checker.constraints.all_edges() {
            this.shorter.entry((edge.longer, edge.point)).or_default().push(edge.shorter);
        }
        checker.typed.locals.iter().for_each(|&ty| this.note_variances(ty, Variance::Covariant));
        this
    }

    /// The points on entry to which a live lifetime has the loan. `None` once the work has passed its limit.
    pub fn extent(&mut self, loan: &Loan<'_>) -> Option<Points> {
        let graph = self.checker.graph;
        let (mut extent, mut seen) = (Points::default(), FxHashSet::default());
        let mut pending = vec![(loan.region, loan.point)];
        while let Some((region, point)) = pending.pop() {
            if !seen.insert((region, point)) {
                continue;
            }
            self.work += 1;
            if self.work > MAX_WORK {
                return None;
            }
            let constraints = [Some(point), None].into_iter().filter_map(|at| self.shorter.get(&(region, at)));
            pending.extend(constraints.flatten().map(|&shorter| (shorter, point)));

            let variance = match self.checker.constraints.is_universal(region) {
                true => Variance::Covariant,
                false => self.variances.get(&region).copied().unwrap_or(Variance::Invariant),
            };
            if variance != Variance::Contravariant {
                let later = graph[point].successors().filter(|&next| self.is_live(region, next));
                pending.extend(later.map(|next| (region, next)));
            }
            if self.is_live(region, point) {
                extent.insert(point);
                let earlier = graph.predecessors[point.0 as usize].iter().filter(|_| variance != Variance::Covariant);
                pending.extend(earlier.map(|&previous| (region, previous)));
            }
        }
        Some(extent)
    }

    fn is_live(&mut self, region: Ty, point: Point) -> bool {
        self.checker.constraints.is_universal(region)
            || self.live.holders(region).into_iter().any(|holder| self.live.is_live(holder, point))
    }

    fn note_variances(&mut self, ty: Ty, variance: Variance) {
        if !ty.has(Flags::REGION_VAR) || variance == Variance::Bivariant {
            return;
        }
        if ty.is_region() {
            let known = self.variances.entry(ty).or_insert(variance);
            *known = if *known == variance { variance } else { Variance::Invariant };
            return;
        }
        let declared =
            if let Kind::Adt(def) = ty.kind() { Some(self.checker.engine.program.variances(def)) } else { None };
        for (index, arg) in ty.args().into_iter().enumerate() {
            let inner = declared.as_ref().and_then(|all| all.get(index).copied());
            let inner = inner.unwrap_or_else(|| Variance::of_builtin(ty.kind(), index, ty.args().len()));
            self.note_variances(arg, variance.then(inner));
        }
    }
}

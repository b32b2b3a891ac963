//! From a violated loan to its error: why the loan still lasts, whether that is ours to tell, and rustc's name for it.

use std::collections::VecDeque;

use opaque_solver::{Mutability, Node, Ty};
use rustc_hash::FxHashMap;

use super::Checker;
use super::constraints::{Edge, blame};
use super::live_regions::{Holder, LiveRegions};
use super::loans::{Loan, Violation};
use crate::mir::{Place, Point, Points, Rvalue, StatementKind};
use crate::place::spell;
use crate::regions::Category;
use crate::{BorrowError, BorrowExplanation, Conflict, Demand, DemandKind, Problem, ProblemKind};

impl Checker<'_> {
    /// `None` if no opaque or future has a part in it.
    pub(super) fn report(&self, loan: &Loan<'_>, violation: &Violation, live: &mut LiveRegions<'_>) -> Option<Problem> {
        let mut holders: FxHashMap<Ty, Holder> = FxHashMap::default();
        for region in self.constraints.below(loan.region) {
            let holder = live.holders(region).into_iter().find(|&it| live.is_live(it, violation.point));
            holders.extend(holder.map(|holder| (region, holder)));
        }
        let is_live = |region: Ty| holders.contains_key(&region) || self.constraints.is_universal(region);
        let chain = self.constraints.chain(loan.region, is_live)?;
        let captures = self.constraints.captures_between(loan.region, &chain, is_live);
        let (culprit, end) = (captures.first()?.culprit, chain.last().map_or(loan.region, |edge| edge.shorter));

        let (place, captured_by) = (self.spelled(loan.place), self.capturing_closure(loan.point));
        let is_captured = captured_by.is_some() && place.is_some();
        let (mut conflict, mut demanded_at) = (violation.conflict, None);
        let explanation = match holders.get(&end) {
            Some(&holder) => {
                let later = self.later_use(holder, violation.point, live);
                if conflict == Conflict::Dropped && is_captured && self.makes_closure(later) {
                    conflict = Conflict::OutlivedByClosure;
                }
                self.explain_later_use(holder, later)
            }
            None => {
                let blamed = blame(&chain)?;
                demanded_at = Some(blamed.origin);
                conflict = match (conflict, blamed.category) {
                    _ if blamed.in_closure.is_some() => conflict,
                    (_, Category::Return | Category::OpaqueType)
                        if is_captured
                            && !self.typed.hidden.is_empty()
                            && !self.engine.rules.blames_closure_in_hidden_type() =>
                    {
                        conflict
                    }
                    (Conflict::Dropped, Category::Return | Category::OpaqueType | Category::CallArgument)
                        if is_captured =>
                    {
                        Conflict::OutlivedByClosure
                    }
                    (Conflict::Dropped, Category::Return) => Conflict::Returned,
                    (Conflict::Dropped, Category::Assignment) if end.is_var() && self.is_in_a_capture(end) => {
                        Conflict::LeavesClosure
                    }
                    _ => conflict,
                };
                BorrowExplanation::MustOutlive {
                    demand: self.demand(blamed),
                    lifetime: Some(end).filter(|it| !it.is_var()),
                }
            }
        };
        let (borrow, access) = (self.graph[loan.point].origin, self.graph[violation.written_at].origin);
        let at = match conflict {
            Conflict::Dropped if place.is_none() => self.graph[loan.place.base].origin,
            Conflict::Dropped | Conflict::Destructor => borrow,
            Conflict::OutlivedByClosure => captured_by?,
            Conflict::Returned | Conflict::LeavesClosure => demanded_at?,
            _ => self.capturing_closure(violation.written_at).unwrap_or(self.graph[violation.point].origin),
        };
        let error = BorrowError {
            conflict,
            place,
            borrow: self.site(borrow),
            is_mutable: loan.kind.mutability() == Mutability::Mut,
            captured_by: captured_by.map(|node| self.site(node)),
            access: self.site(access),
            explanation,
            captures,
        };
        Some(Problem::new(self.site(at), culprit, ProblemKind::Borrow(error.into())))
    }

    pub(super) fn demand(&self, blamed: &Edge) -> Demand {
        let kind = match blamed.category {
            Category::Return => DemandKind::Return,
            Category::CallArgument | Category::Predicate => DemandKind::Argument,
            Category::Cast => DemandKind::Cast,
            Category::OpaqueType => DemandKind::HiddenType,
            _ => DemandKind::Other,
        };
        Demand { site: self.site(blamed.origin), kind }
    }

    fn is_in_a_capture(&self, region: Ty) -> bool {
        !self.graph.is_future() && !self.typed.late_bound.contains(&region) && self.source_of(region).is_some()
    }

    /// `None` for a temporary.
    pub(super) fn spelled(&self, place: &Place) -> Option<String> {
        let (variable, steps) = match self.graph.upvar(place) {
            Some((upvar, steps)) => (upvar.name.trim_start_matches('*'), steps),
            None => (self.graph.name(place.base)?.as_str(), 0),
        };
        let ty = place.type_along(self.graph[place.base].ty, steps);
        Some(spell(self.engine.program, variable, ty, &place.projections[steps..]))
    }

    pub(super) fn makes_closure(&self, point: Point) -> bool {
        matches!(self.graph[point].kind, StatementKind::Assign(_, Rvalue::Closure { .. }))
    }

    /// The closure or async block that the borrow at `point` is a capture of.
    pub(super) fn capturing_closure(&self, point: Point) -> Option<Node> {
        let StatementKind::Assign(target, Rvalue::Borrow(..)) = &self.graph[point].kind else { return None };
        let user = self.graph.uses(target.as_whole().filter(|&it| self.graph.name(it).is_none())?).next()?;
        self.makes_closure(user).then_some(self.graph[user].origin)
    }

    /// The nearest statement from `start` on that the holder is live for, and one that a panic leads to only if no other.
    fn later_use(&self, holder: Holder, start: Point, live: &LiveRegions<'_>) -> Point {
        let (graph, local) = (self.graph, holder.local);
        let uses: Points = if holder.by_drop { graph.drops(local).collect() } else { graph.uses(local).collect() };
        let (mut pending, mut seen, mut in_cleanup) = (VecDeque::from([start]), Points::default(), None);
        while let Some(point) = pending.pop_front() {
            match uses.contains(&point) {
                true if !graph[point].is_cleanup => return point,
                true => in_cleanup = in_cleanup.or(Some(point)),
                false => {
                    pending.extend(graph[point].successors().filter(|&it| live.is_live(holder, it) && seen.insert(it)))
                }
            }
        }
        in_cleanup.unwrap_or(start)
    }

    fn explain_later_use(&self, holder: Holder, later: Point) -> BorrowExplanation {
        let (local, at) = (&self.graph[holder.local], self.site(self.graph[later].origin));
        let name = self.graph.name(holder.local);
        match holder.by_drop {
            true => BorrowExplanation::DroppedLater { site: self.site(local.origin), name, ty: local.ty, scope: at },
            false => BorrowExplanation::UsedLater { site: at, name },
        }
    }
}

//! Follows each loan from where it is made, for as long as one of the lifetimes that it must outlive is live.

use std::rc::Rc;

use opaque_solver::{BorrowChecker, Ty};
use rustc_hash::FxHashSet;

use super::conflicts::{conflict, is_restricted};
use super::live_regions::LiveRegions;
use super::polonius::Polonius;
use super::{BorrowCheck, Checker};
use crate::Conflict;
use crate::mir::{Access, BorrowKind, Local, Place, Point, Points, Role, Rvalue, StatementKind};

/// How many lifetimes and points the loans of one graph may visit.
pub(super) const MAX_WORK: usize = 20_000_000;

pub(super) struct Loan<'a> {
    pub point: Point,
    pub region: Ty,
    pub kind: BorrowKind,
    pub place: &'a Place,
    /// The local that takes the reference.
    pub reference: Local,
}

/// An access that goes against a loan.
pub(super) struct Violation {
    pub point: Point,
    /// The statement that the access is written at. For the use of a two-phase borrow, that is the borrow.
    pub written_at: Point,
    pub conflict: Conflict,
}

impl<'a> Checker<'a> {
    pub(super) fn check_loans(&self, result: &mut BorrowCheck) {
        let loans: Vec<Loan<'_>> =
            self.typed.borrows.iter().filter_map(|&(point, region)| self.loan_at(point, region)).collect();
        if loans.is_empty() {
            return;
        }
        let (mut live, mut work) = (LiveRegions::new(self), 0);
        // One error for each use of a place, and one for each borrow that outlives its place.
        let mut reported = FxHashSet::default();
        let has_polonius = self.engine.compiler(self.owner).borrow_checker == BorrowChecker::Polonius;
        let mut polonius = None;
        for loan in &loans {
            self.engine.program.unwind_if_cancelled();
            let mut violations = self.violations(loan, None, &mut live, &mut work);
            if has_polonius && !violations.is_empty() {
                let extent = polonius.get_or_insert_with(|| Polonius::new(self)).extent(loan, &mut work);
                violations = self.violations(loan, Some(&extent), &mut live, &mut work);
            }
            for violation in violations {
                let ends_place = matches!(violation.conflict, Conflict::Dropped | Conflict::Destructor);
                let at = if ends_place { loan.point } else { violation.written_at };
                if reported.insert((loan.place.base, self.graph[at].origin, ends_place)) {
                    match self.report(loan, &violation, &mut live) {
                        Some(problem) => result.problems.push(problem),
                        None => result.left_to_rustc.push(self.graph[at].origin),
                    }
                }
            }
            if work > MAX_WORK {
                return result.is_cut_short = true;
            }
        }
    }

    fn loan_at(&self, point: Point, region: Ty) -> Option<Loan<'a>> {
        let StatementKind::Assign(target, Rvalue::Borrow(kind, place)) = &self.graph[point].kind else { return None };
        (self.graph[place.base].role != Role::Promoted && is_restricted(self.graph, place)).then_some(Loan {
            point,
            region,
            kind: *kind,
            place,
            reference: target.base,
        })
    }

    /// In the order of the code. The loan ends where it leaves `extent`.
    fn violations(
        &self,
        loan: &Loan<'_>,
        extent: Option<&Points>,
        live: &mut LiveRegions<'_>,
        work: &mut usize,
    ) -> Vec<Violation> {
        let (graph, regions) = (self.graph, self.constraints.below(loan.region));
        let is_everlasting = regions.iter().any(|&region| self.constraints.is_universal(region));
        let holders: FxHashSet<_> =
            regions.iter().filter(|_| !is_everlasting).flat_map(|&it| live.holders(it)).collect();
        let live_at: Vec<Rc<Points>> = holders.into_iter().map(|holder| live.points(holder)).collect();
        *work += regions.len();

        let mut violations = Vec::new();
        let mut pending: Vec<_> =
            graph[loan.point].next.iter().map(|&it| (it, loan.kind == BorrowKind::TwoPhase)).collect();
        let (mut seen, mut last_holder) = (FxHashSet::default(), 0);
        while let Some((point, is_reserved)) = pending.pop() {
            if !seen.insert((point, is_reserved)) || extent.is_some_and(|extent| !extent.contains(&point)) {
                continue;
            }
            // What kept the loan at the last point most likely does at this one.
            let mut order = (last_holder..live_at.len()).chain(0..last_holder).inspect(|_| *work += 1);
            match order.find(|&holder| live_at[holder].contains(&point)) {
                Some(holder) => last_holder = holder,
                None if is_everlasting => *work += 1,
                None => continue,
            }
            let (mut is_over, mut is_used) = (graph[point].may_diverge(), false);
            graph[point].kind.accesses(|place, access| {
                is_used |= place.base == loan.reference && access == Access::Move;
                let (place, access, written_at) = match self.reservation(place, access) {
                    Some((borrow, reserved)) if borrow != loan.point => {
                        (reserved, Access::Borrow(BorrowKind::Mut), borrow)
                    }
                    _ => (place, access, point),
                };
                let found = conflict(graph, &live.destructors, (loan, is_reserved), (place, access));
                violations.extend(found.map(|conflict| Violation { point, written_at, conflict }));
                // Once a pointer on the way is overwritten, the loan is of something that has no such name any more.
                is_over |= matches!(access, Access::Write | Access::StorageDead) && place.is_prefix_of(loan.place);
            });
            pending.extend(graph[point].next.iter().filter(|_| !is_over).map(|&next| (next, is_reserved && !is_used)));
        }
        violations.sort_by_key(|violation| violation.point);
        violations
    }

    /// The two-phase borrow that this access is the first use of, and its place.
    fn reservation(&self, place: &Place, access: Access) -> Option<(Point, &'a Place)> {
        let local = place.as_whole().filter(|_| access == Access::Move)?;
        self.graph[local].mentions.iter().take(2).find_map(|&point| match &self.graph[point].kind {
            StatementKind::Assign(target, Rvalue::Borrow(BorrowKind::TwoPhase, reserved)) if target.base == local => {
                Some((point, reserved))
            }
            _ => None,
        })
    }
}

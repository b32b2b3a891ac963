//! The loans of a graph, and the accesses that go against one while it is in scope.

use opaque_solver::{BorrowChecker, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::{conflict, is_restricted};
use super::live_regions::LiveRegions;
use super::loans_in_scope::{LoanScopes, LoansInScope};
use super::polonius::Polonius;
use super::{BorrowCheck, Checker};
use crate::Conflict;
use crate::mir::{Access, BorrowKind, Destructors, Local, Place, Point, Role, Rvalue, StatementKind};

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
    /// The index of the loan, and whether it is a two-phase borrow whose reference has not been used yet.
    loan: usize,
    is_reserved: bool,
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
        let mut live = LiveRegions::new(self);
        let scopes = LoanScopes::new(self, &loans, &mut live);
        let mut violations = self.violations(&loans, &scopes.solve(None), &live.destructors);
        if !violations.is_empty() && self.engine.compiler(self.owner).borrow_checker == BorrowChecker::Polonius {
            let (mut polonius, mut extents) = (Polonius::new(self), FxHashMap::default());
            for of_one_loan in violations.chunk_by(|a, b| a.loan == b.loan) {
                self.engine.program.unwind_if_cancelled();
                let loan = of_one_loan[0].loan;
                match polonius.extent(&loans[loan]) {
                    Some(extent) => _ = extents.insert(loan, extent),
                    None => result.is_cut_short = true,
                }
            }
            violations = self.violations(&loans, &scopes.solve(Some(&extents)), &live.destructors);
        }
        // One error for each use of a place, and one for each borrow that outlives its place.
        let mut reported = FxHashSet::default();
        for violation in violations {
            let loan = &loans[violation.loan];
            let ends_place = matches!(violation.conflict, Conflict::Dropped | Conflict::Destructor);
            let at = if ends_place { loan.point } else { violation.written_at };
            if reported.insert((loan.place.base, self.graph[at].origin, ends_place)) {
                self.engine.program.unwind_if_cancelled();
                match self.report(loan, &violation, &mut live) {
                    Some(problem) => result.problems.push(problem),
                    None => result.left_to_rustc.push(self.graph[at].origin),
                }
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

    /// By loan, and then in the order of the code.
    fn violations(
        &self,
        loans: &[Loan<'_>],
        in_scope: &LoansInScope<'_>,
        destructors: &Destructors<'_>,
    ) -> Vec<Violation> {
        let (graph, mut violations) = (self.graph, Vec::new());
        for point in graph.points().filter(|&point| !graph[point].is_cleanup) {
            self.engine.program.unwind_if_cancelled();
            graph[point].kind.accesses(|place, access| {
                let (place, access, activated) = match self.reservation(place, access) {
                    Some((borrow, reserved)) => (reserved, Access::Borrow(BorrowKind::Mut), Some(borrow)),
                    None => (place, access, None),
                };
                let written_at = activated.unwrap_or(point);
                for (loan, is_reserved) in in_scope.of_local(place.base, point) {
                    if Some(loans[loan].point) != activated
                        && let Some(conflict) =
                            conflict(graph, destructors, (&loans[loan], is_reserved), (place, access))
                    {
                        violations.push(Violation { loan, is_reserved, point, written_at, conflict });
                    }
                }
            });
        }
        violations.sort_by_key(|it| (it.loan, it.point, !it.is_reserved));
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

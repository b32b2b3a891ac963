//! Where each loan is in scope: from where it is made, for as long as one of the lifetimes that it must outlive is live.
//!
//! All loans are followed at once. Each has two bits, the first for while it is a two-phase borrow that is only reserved.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Checker;
use super::live_regions::{Holder, LiveRegions};
use super::loans::Loan;
use crate::mir::{Access, BitSet, BorrowKind, Local, Point, Points, States};

pub(super) struct LoanScopes<'a> {
    checker: &'a Checker<'a>,
    loans: &'a [Loan<'a>],
    made_at: FxHashMap<Point, usize>,
    /// The loans of the places in each local, and those whose references it takes.
    of_local: FxHashMap<Local, Vec<usize>>,
    taken_by: FxHashMap<Local, Vec<usize>>,
    /// The loans that nothing keeps on entry to each point, at least if something did right before.
    expired: Vec<BitSet>,
}

pub(super) struct LoansInScope<'a> {
    scopes: &'a LoanScopes<'a>,
    /// Some loans have an extent of their own, and end where they leave it.
    extents: Option<&'a FxHashMap<usize, Points>>,
    arriving: States,
}

fn bits(loan: usize) -> Range<usize> {
    2 * loan..2 * loan + 2
}

fn bit(loan: usize, is_reserved: bool) -> usize {
    2 * loan + usize::from(!is_reserved)
}

impl<'a> LoanScopes<'a> {
    pub fn new(checker: &'a Checker<'a>, loans: &'a [Loan<'a>], live: &mut LiveRegions<'_>) -> Self {
        let (made_at, of_local, taken_by, expired) = Default::default();
        let mut this = LoanScopes { checker, loans, made_at, of_local, taken_by, expired };
        for (index, loan) in loans.iter().enumerate() {
            this.made_at.insert(loan.point, index);
            this.of_local.entry(loan.place.base).or_default().push(index);
            this.taken_by.entry(loan.reference).or_default().push(index);
        }
        this.expired = this.find_expired(live);
        this
    }

    /// With `extents`, only the loans that have one are followed.
    pub fn solve(&'a self, extents: Option<&'a FxHashMap<usize, Points>>) -> LoansInScope<'a> {
        let arriving = self.checker.graph.solve_forward(BitSet::default(), |point, unwinds, state| match unwinds {
            true => state.clear(),
            false => {
                self.enter(point, extents, state);
                self.leave(point, state);
            }
        });
        LoansInScope { scopes: self, extents, arriving }
    }

    fn enter(&self, point: Point, extents: Option<&FxHashMap<usize, Points>>, state: &mut BitSet) {
        state.subtract(&self.expired[point.index()]);
        if let Some(extents) = extents {
            let is_inside = |bit: &usize| extents.get(&(bit / 2)).is_some_and(|extent| extent.contains(&point));
            *state = state.iter().filter(is_inside).collect();
        }
    }

    fn leave(&self, point: Point, state: &mut BitSet) {
        let statement = &self.checker.graph[point];
        if statement.may_diverge() {
            state.clear();
        }
        statement.kind.accesses(|place, access| match access {
            Access::Move => {
                for &loan in self.taken_by.get(&place.base).into_iter().flatten() {
                    if state.contains(bit(loan, true)) {
                        state.remove(bit(loan, true));
                        state.insert(bit(loan, false));
                    }
                }
            }
            // Once a pointer that leads there is overwritten, the loan is of something that has no such name any more.
            Access::Write | Access::StorageDead => {
                let loans = self.of_local.get(&place.base).into_iter().flatten();
                loans
                    .filter(|&&it| place.is_prefix_of(self.loans[it].place))
                    .for_each(|&it| state.set(bits(it), false));
            }
            _ => {}
        });
        if let Some(&loan) = self.made_at.get(&point) {
            state.insert(bit(loan, self.loans[loan].kind == BorrowKind::TwoPhase));
        }
    }

    /// A loan can expire only where it was just made, or where one of its holders has just died.
    fn find_expired(&self, live: &mut LiveRegions<'_>) -> Vec<BitSet> {
        let Checker { graph, constraints, .. } = self.checker;
        let made = self.loans.iter().enumerate().map(|(index, loan)| (loan.region, BitSet::from_iter(bits(index))));
        let outliving = constraints.propagate(made);
        let mut everlasting = BitSet::default();
        outliving.iter().filter(|it| constraints.is_universal(it.0)).for_each(|it| _ = everlasting.union(&it.1));
        let mut kept_by: FxHashMap<Holder, BitSet> = FxHashMap::default();
        for (region, mut loans) in outliving {
            loans.subtract(&everlasting);
            if !loans.is_empty() {
                live.holders(region).into_iter().for_each(|it| _ = kept_by.entry(it).or_default().union(&loans));
            }
        }
        let at = |point: Point| {
            let mut loans = BitSet::default();
            for &previous in graph.predecessors[point.index()].iter().filter(|_| !graph[point].is_cleanup) {
                let made = self.made_at.get(&previous).filter(|&&loan| !everlasting.contains(bit(loan, true)));
                made.into_iter().for_each(|&loan| loans.set(bits(loan), true));
                live.dying(previous, point).iter().filter_map(|it| kept_by.get(it)).for_each(|it| _ = loans.union(it));
            }
            let mut still_kept = live.live_at(point).filter_map(|holder| kept_by.get(&holder));
            while !loans.is_empty()
                && let Some(kept) = still_kept.next()
            {
                loans.subtract(kept);
            }
            loans
        };
        graph.points().map(at).collect()
    }
}

impl LoansInScope<'_> {
    /// The loans of places in `local` on entry to a statement, each with whether it is only reserved.
    pub fn of_local(&self, local: Local, point: Point) -> Vec<(usize, bool)> {
        let Some(loans) = self.scopes.of_local.get(&local) else { return Vec::new() };
        let mut state = self.arriving[point].clone();
        self.scopes.enter(point, self.extents, &mut state);
        let span = loans.first().zip(loans.last()).map_or(0..0, |(&first, &last)| bits(first).start..bits(last).end);
        let in_scope = state.iter_in(span).map(|bit| (bit / 2, bit % 2 == 0));
        in_scope.filter(|&(loan, _)| self.scopes.loans[loan].place.base == local).collect()
    }
}

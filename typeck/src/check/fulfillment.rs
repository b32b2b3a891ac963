//! The goals that wait for inference, each filed under the variables that it is stalled on.
//!
//! Binding a variable wakes only the goals that wait for it, so solving costs nothing for the others. The order in which
//! goals are tried decides which one an error is reported at, so each keeps its position, as in a list.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use opaque_solver::{InferCtxt, Kind, Ty};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::obligations::Obligation;

/// The numbers of a goal's ancestors and its own, and then [`LAST`], which puts a goal after those that it gave rise to.
type Position = SmallVec<[u32; 4]>;

const LAST: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Pending {
    all: BTreeMap<Position, Obligation>,
    /// Those that may get further than they last did.
    woken: BTreeSet<Position>,
    /// By variable. An entry may be left from before its goal was last tried.
    stalled: FxHashMap<u32, Vec<Position>>,
    /// The goal that is being tried.
    current: Option<Position>,
    added: u32,
    /// How many bound variables and stored opaques have woken their goals.
    seen_bindings: usize,
    seen_opaques: usize,
}

impl Pending {
    /// Adds a goal at the end or, while one is being tried, right before that one.
    pub fn push(&mut self, obligation: Obligation) {
        let ancestors = self.current.as_ref().map_or(&[][..], |current| &current[..current.len() - 1]);
        let position: Position = ancestors.iter().copied().chain([self.added, LAST]).collect();
        self.added += 1;
        self.woken.insert(position.clone());
        self.all.insert(position, obligation);
    }

    /// The next goal of this round that is worth trying. After `None`, the next round begins.
    pub fn next(&mut self, infcx: &InferCtxt<'_>) -> Option<Obligation> {
        self.wake(infcx);
        let after = self.current.take().map_or(Unbounded, Excluded);
        self.current = self.woken.range((after, Unbounded)).next().cloned();
        let current = self.current.as_ref()?;
        self.woken.remove(current);
        self.all.remove(current)
    }

    /// Puts back the goal that [`Self::next`] gave.
    pub fn stall(&mut self, obligation: Obligation, infcx: &InferCtxt<'_>) {
        let Some(position) = self.current.clone() else { return };
        if obligation.is_stalled(infcx) {
            for var in obligation.waits_on.iter().filter_map(|&var| index_of(var)) {
                self.stalled.entry(var).or_default().push(position.clone());
            }
        } else {
            self.woken.insert(position.clone());
        }
        self.all.insert(position, obligation);
    }

    pub fn is_settled(&mut self, infcx: &InferCtxt<'_>) -> bool {
        self.wake(infcx);
        self.woken.is_empty()
    }

    fn wake(&mut self, infcx: &InferCtxt<'_>) {
        let (bound, opaques) = (infcx.bound_variables(), infcx.opaque_uses().len());
        let mut candidates = Vec::new();
        for var in &bound[std::mem::replace(&mut self.seen_bindings, bound.len())..] {
            candidates.extend(self.stalled.remove(var).into_iter().flatten());
        }
        if std::mem::replace(&mut self.seen_opaques, opaques) != opaques {
            candidates.extend(self.all.keys().cloned());
        }
        let can_move = |position: &Position| self.all.get(position).is_some_and(|it| !it.is_stalled(infcx));
        self.woken.extend(candidates.into_iter().filter(can_move));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Obligation> {
        self.all.values()
    }

    pub fn take_first(&mut self, test: impl Fn(&Obligation) -> bool) -> Option<Obligation> {
        let position = self.all.iter().find(|it| test(it.1))?.0.clone();
        self.woken.remove(&position);
        self.all.remove(&position)
    }

    pub fn take_all(&mut self) -> Vec<Obligation> {
        std::mem::take(self).all.into_values().collect()
    }
}

fn index_of(var: Ty) -> Option<u32> {
    if let Kind::Var(_, index) = var.kind() { Some(index) } else { None }
}

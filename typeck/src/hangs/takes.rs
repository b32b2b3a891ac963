//! The locks that an await or a call may wait for, at any depth of calls.

use std::hash::BuildHasher;

use opaque_solver::Site;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::OwnTypes;
use super::library::Mode;
use super::paths::Paths;
use super::summary::{Substitution, Wait};
use super::value::{Path, Root, Step, Value, Work, WorkKind};
use crate::Engine;
use crate::mir::Point;

/// How many runs of a graph one search follows.
const MAX_RUNS: usize = 2_000;

pub(super) struct Take {
    pub lock: Path,
    pub mode: Mode,
    /// The awaits and calls that lead to it, the outermost first.
    pub chain: Vec<Site>,
    /// How many futures are known to be able to do this at once.
    pub copies: u64,
}

pub(super) struct Search<'a> {
    pub engine: &'a Engine<'a>,
    pub own: &'a OwnTypes,
    /// Only a lock with this root.
    wanted: Option<Root>,
    /// Whether to look for what a future may be queued for when it is left, in place of what it needs in order to end.
    is_idle: bool,
    seen: FxHashSet<(Site, Vec<Value>)>,
    chain: Vec<Site>,
    /// The waits on the chain whose graphs got a constant, which may lead around them.
    switched: Vec<(Site, Point)>,
    copies: u64,
    found: Vec<Take>,
}

impl<'a> Search<'a> {
    pub fn new(engine: &'a Engine<'a>, own: &'a OwnTypes) -> Self {
        let (seen, chain, switched, found) = Default::default();
        Search { engine, own, wanted: None, is_idle: false, seen, chain, switched, copies: 1, found }
    }

    pub fn needed_by(mut self, work: &Value, wanted: Root) -> Vec<Take> {
        self.wanted = Some(wanted);
        self.follow(work);
        self.found
    }

    pub fn queued_for_by(mut self, future: &Value) -> Vec<Take> {
        self.is_idle = true;
        self.follow(future);
        self.found
    }

    fn follow(&mut self, value: &Value) {
        let Some(work) = value.as_work() else { return };
        let is_disturbed = || work.args[0].any(|it| matches!(it, Value::Disturbed(_)));
        match work.kind {
            WorkKind::Acquire(Mode::Permit) | WorkKind::Drain if is_disturbed() => {}
            WorkKind::Acquire(mode) => self.take(work, mode),
            WorkKind::Drain if !self.is_idle => self.take(work, Mode::Channel),
            WorkKind::All | WorkKind::Joined | WorkKind::Next | WorkKind::ForEach => {
                work.args.iter().for_each(|it| self.follow(it))
            }
            WorkKind::Race | WorkKind::Select if self.is_idle => work.args.iter().for_each(|it| self.follow(it)),
            WorkKind::Task if !self.is_idle => self.follow(&work.args[0]),
            // With one at a time, none is under way between two items.
            WorkKind::Buffered(Some(1)) if self.is_idle => {}
            WorkKind::Buffered(width) => {
                let outer = std::mem::replace(&mut self.copies, width.map_or(1, |it| it.saturating_sub(1)));
                work.args[0].elements().for_each(|it| self.follow(it));
                self.copies = outer;
            }
            WorkKind::Run(_) | WorkKind::RunAsyncFn(_) | WorkKind::Call if self.may_reach_wanted(value) => {
                self.for_each_wait(work, |this, wait, substitution| this.follow(&substitution.apply(&wait.work)));
            }
            _ => {}
        }
    }

    fn may_reach_wanted(&self, work: &Value) -> bool {
        self.wanted.is_none_or(|root| {
            matches!(root, Root::Static(_)) || work.any(|it| it.path().is_some_and(|path| path.root == root))
        })
    }

    /// Calls `f` for each await and call of the graph that `work` runs, unless that was followed on the same inputs.
    pub fn for_each_wait(&mut self, work: &Work, mut f: impl FnMut(&mut Self, &Wait, &Substitution<'_>)) {
        let (engine, own) = (self.engine, self.own);
        let run = match (work.kind, work.args.first().and_then(Value::as_work)) {
            (WorkKind::Call, Some(closure @ &Work { kind: WorkKind::Closure(site), .. })) => {
                let is_async = engine.summary(site.owner).futures.iter().any(|it| it.0 == site);
                (!is_async).then(|| (site, [&closure.args[..], &work.args[1..]].concat()))
            }
            _ => engine.graph_run_by(work).map(|graph| (graph, work.args.clone())),
        };
        let Some((graph, inputs)) = run.filter(|run| self.seen.len() < MAX_RUNS && self.seen.insert(run.clone()))
        else {
            return;
        };
        let is_constant = |it: &Value| *it.core() == Value::Nothing;
        let has_constant = inputs.iter().enumerate().any(|(nth, input)| match input {
            Value::Parts(captures, _) if nth == 0 && graph.node != opaque_solver::Node::Item => {
                captures.iter().any(|it| is_constant(&it.1))
            }
            _ => is_constant(input) && (nth > 0 || graph.node == opaque_solver::Node::Item),
        });
        let salt = FxBuildHasher.hash_one((graph, self.seen.len()));
        let substitution = Substitution { engine, own, inputs: &inputs, call: Point(u32::MAX), salt };
        for wait in &engine.lock_summary(graph, own).waits {
            self.chain.push(wait.site);
            self.switched.extend(has_constant.then_some((graph, wait.point)));
            f(self, wait, &substitution);
            self.switched.truncate(self.switched.len() - usize::from(has_constant));
            self.chain.pop();
        }
    }

    /// Whether a constant argument may keep the present wait from being reached.
    pub fn may_be_switched_off(&self) -> bool {
        self.switched.iter().any(|&(site, point)| {
            let mir = self.engine.any_mir(site.owner);
            mir.graph_of(site).is_none_or(|graph| {
                !Paths { graph, program: self.engine.program }.bound_for(point, |_| false).contains(0)
            })
        })
    }

    fn take(&mut self, work: &Work, mode: Mode) {
        let lock = work.args[0]
            .path()
            .filter(|it| self.wanted.is_none_or(|root| root == it.root) && !it.steps.contains(&Step::Called));
        if let Some(lock) = lock.filter(|_| !self.may_be_switched_off()) {
            // The last wait is the await of this very call.
            let chain =
                self.chain.iter().take(self.chain.len().saturating_sub(1)).copied().chain([work.made_at]).collect();
            self.found.push(Take { lock: lock.clone(), mode, chain, copies: self.copies });
        }
    }
}

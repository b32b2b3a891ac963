//! The use of the goal cache, cycles and overflow.
//!
//! An answer is filed under its goal alone, with a note of the opaques that it reached, unless one of those is in
//! the defining scope. Only then are the anchor and the hidden types part of its key. A lookup applies the same test
//! to its own scope, so no answer crosses from one defining scope to another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Answer;
use crate::facts::Facts;
use crate::{
    Certainty, Context, DefId, DefiningAnchor, Gap, InferCtxt, Lang, MaybeCause, Predicate, PredicateKind, Query,
    Response, Ty, limits,
};

/// How deep goals may nest.
pub(crate) const MAX_DEPTH: usize = 512;

/// How many goals one root goal may work out.
const MAX_STEPS: usize = 100_000;

/// What working out an answer met, beyond signatures and impls.
#[derive(Clone, Debug, Default)]
pub struct Dependencies(Option<Arc<[Dependency]>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependency {
    /// It mattered whether this opaque is in the defining scope.
    Consulted(DefId),
    /// An auto trait was asked of this opaque's hidden type.
    Leak { opaque: DefId, auto_trait: DefId },
    /// An auto trait was asked of what a coroutine holds.
    Coroutine,
    /// A hidden type or a coroutine's contents was read.
    ReadsBodies,
    /// A goal was taken to hold because its self type is unknown.
    Unknown(Gap),
    /// A limit cut some of the work short.
    Limit(Gap),
    /// The search ran out of depth or steps, so the answer depends on how much was left.
    Exhausted,
}

impl Dependencies {
    pub fn all(&self) -> &[Dependency] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The first unknown on the strength of which the goal was taken to hold.
    pub fn gap(&self) -> Option<Gap> {
        self.all().iter().find_map(|&it| if let Dependency::Unknown(gap) = it { Some(gap) } else { None })
    }

    fn new(mut dependencies: Vec<Dependency>) -> Dependencies {
        dependencies.sort_unstable();
        dependencies.dedup();
        Dependencies((!dependencies.is_empty()).then(|| dependencies.into()))
    }

    fn has(&self, dependency: Dependency) -> bool {
        self.all().binary_search(&dependency).is_ok()
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    answer: Answer,
    dependencies: Dependencies,
}

/// The goals being worked out below one root goal.
#[derive(Default)]
pub(crate) struct Search {
    stack: Vec<Frame>,
    /// Answers that lean on a guess about a goal still on the stack, oldest first.
    provisional: Vec<Provisional>,
    provisional_index: FxHashMap<Query, usize>,
    steps: usize,
}

struct Frame {
    query: Query,
    is_coinductive: bool,
    dependencies: Vec<Dependency>,
    /// The lowest frame that this one's answer leans on a guess about.
    leans_on: usize,
    /// Whether a cycle guessed that this goal holds, and whether one left it ambiguous.
    guessed_true: bool,
    guessed_ambiguous: bool,
    provisional_before: usize,
}

struct Provisional {
    query: Query,
    /// The key without the defining scope, if the goal shares no variable with the storage.
    shared_key: Option<Query>,
    entry: Entry,
    facts: Facts,
    leans_on: usize,
}

impl Search {
    fn lean_on(&mut self, depth: usize) {
        if let Some(frame) = self.stack.last_mut() {
            frame.leans_on = frame.leans_on.min(depth);
        }
    }

    /// The answer to a goal met again, or to one past a limit.
    fn shortcut(&mut self, query: &Query) -> Option<(Entry, Facts)> {
        if let Some(&index) = self.provisional_index.get(query) {
            self.lean_on(self.provisional[index].leans_on);
            return Some((self.provisional[index].entry.clone(), self.provisional[index].facts.clone()));
        }
        let guess = |certainty, dependencies| {
            let answer = Ok(Response::unconstraining(certainty));
            (Entry { answer, dependencies: Dependencies::new(dependencies) }, Facts::default())
        };
        if let Some(head) = self.stack.iter().position(|frame| frame.query == *query) {
            self.lean_on(head);
            let holds = self.stack[head..].iter().any(|frame| frame.is_coinductive);
            self.stack[head].guessed_true |= holds;
            self.stack[head].guessed_ambiguous |= !holds;
            return Some(guess(if holds { Certainty::Yes } else { MaybeCause::Overflow.into() }, Vec::new()));
        }
        self.steps = if self.stack.is_empty() { 0 } else { self.steps + 1 };
        if self.stack.len() >= MAX_DEPTH {
            // Siblings would each go this deep again, so the whole root goal gives up.
            self.steps = MAX_STEPS;
        }
        (self.steps >= MAX_STEPS).then(|| {
            let limit = Dependency::Limit(Gap::new(limits::OVERFLOW, None));
            guess(MaybeCause::Overflow.into(), vec![Dependency::Exhausted, limit])
        })
    }

    fn push(&mut self, query: Query, is_coinductive: bool) {
        self.stack.push(Frame {
            query,
            is_coinductive,
            dependencies: Vec::new(),
            leans_on: self.stack.len(),
            guessed_true: false,
            guessed_ambiguous: false,
            provisional_before: self.provisional.len(),
        });
    }

    /// Ends the top frame. Returns its entry, and the answers that no longer lean on any guess.
    fn pop(&mut self, (answer, facts): (Answer, Facts), shared_key: Option<Query>) -> (Entry, Vec<Provisional>) {
        let frame = self.stack.pop().expect("a frame was pushed");
        let entry = Entry { answer, dependencies: Dependencies::new(frame.dependencies) };
        let mut inner = self.provisional.split_off(frame.provisional_before);
        for stale in &inner {
            self.provisional_index.remove(&stale.query);
        }
        if frame.guessed_ambiguous || (frame.guessed_true && !answer.is_ok_and(Response::is_trivially_true)) {
            inner.clear();
        }
        for member in &mut inner {
            // Each member of a cycle reaches all that its head does.
            member.entry.dependencies = entry.dependencies.clone();
            member.facts = member.facts.followed_by(&facts);
            member.leans_on = frame.leans_on;
        }
        inner.push(Provisional {
            query: frame.query,
            shared_key,
            entry: entry.clone(),
            facts,
            leans_on: frame.leans_on,
        });
        if frame.leans_on == self.stack.len() {
            return (entry, inner);
        }
        self.lean_on(frame.leans_on);
        for member in inner {
            self.provisional_index.insert(member.query, self.provisional.len());
            self.provisional.push(member);
        }
        (entry, Vec::new())
    }
}

impl InferCtxt<'_> {
    pub(crate) fn depend_on(&self, dependency: Dependency) {
        if let Some(frame) = self.search.borrow_mut().stack.last_mut() {
            frame.dependencies.push(dependency);
        }
    }

    /// The answer to a resolved goal, and the variables that it speaks of.
    pub(super) fn answer(&mut self, goal: Predicate) -> (Answer, Dependencies, Vec<Ty>) {
        let (unscoped, mut numbering) = self.canonicalize(goal);
        let shared_key = (!numbering.vars.iter().any(|&var| self.is_guided_by_bounds(var))).then_some(unscoped);
        let shared = shared_key.and_then(|key| self.cx.cache.goals.get(self.cx, &key));
        let entry = shared.filter(|entry| !self.depends_on_scope(unscoped, &entry.dependencies)).unwrap_or_else(|| {
            let goal_vars = numbering.vars.len();
            let query = self.with_defining_scope(unscoped, &mut numbering);
            let entry = self.look_up_or_compute(query, shared_key, &numbering.vars);
            if shared_key.is_some() && !self.depends_on_scope(unscoped, &entry.dependencies) {
                numbering.vars.truncate(goal_vars);
            }
            entry
        });
        if let Some(parent) = self.search.borrow_mut().stack.last_mut() {
            parent.dependencies.extend(entry.dependencies.all());
        }
        for dependency in entry.dependencies.all() {
            if let Dependency::Limit(limit) = *dependency {
                limits::reached(limit);
            }
        }
        (entry.answer, entry.dependencies, numbering.vars)
    }

    fn depends_on_scope(&self, unscoped: Query, dependencies: &Dependencies) -> bool {
        let is_in_scope =
            |dependency: &Dependency| matches!(*dependency, Dependency::Consulted(def) if self.anchors_or_stores(def));
        unscoped.mode.anchor != DefiningAnchor::Bubble && dependencies.all().iter().any(is_in_scope)
    }

    fn look_up_or_compute(&mut self, query: Query, shared_key: Option<Query>, vars: &[Ty]) -> Entry {
        if let Some(entry) = (Some(query) != shared_key).then(|| self.cx.cache.goals.get(self.cx, &query)).flatten() {
            return entry;
        }
        if let Some((entry, facts)) = self.search.borrow_mut().shortcut(&query) {
            self.cx.rest_on(&facts);
            return entry;
        }
        self.cx.program.unwind_if_cancelled();
        let compute = |cx: Context<'_>| {
            let is_coinductive = matches!(query.goal.kind, PredicateKind::Trait(def)
                if cx.program.trait_flags(def).is_auto || cx.lang_of(def) == Some(Lang::Sized));
            self.search.borrow_mut().push(query, is_coinductive);
            self.enter(cx, query, vars).compute(query.goal)
        };
        let (answer, limit) = limits::tracked(|| self.cx.reading(compute));
        limit.into_iter().for_each(|limit| self.depend_on(Dependency::Limit(limit)));
        let (entry, settled) = self.search.borrow_mut().pop(answer, shared_key);
        for member in settled {
            let shared_key = member.shared_key.filter(|&key| !self.depends_on_scope(key, &member.entry.dependencies));
            self.cx.cache.count_goal(shared_key.is_none());
            if !member.entry.dependencies.has(Dependency::Exhausted) {
                self.cx.cache.goals.insert(shared_key.unwrap_or(member.query), member.entry, member.facts);
            }
        }
        entry
    }
}

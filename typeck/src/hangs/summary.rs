//! What one graph waits for, what it keeps meanwhile and what it gives, in terms of its inputs.

use std::sync::Arc;

use opaque_solver::{Kind, Site, Symbol};

use super::flow::{Flow, State};
use super::holdings::{Holding, Types};
use super::library::{Blocks, Mode, TypeRole};
use super::paths::Paths;
use super::value::{Object, Path, Root, Step, Value, Work, WorkKind};
use super::{Hang, Holder, OwnTypes, polling};
use crate::Engine;
use crate::memoized::memoized_method;
use crate::mir::{Access, BitSet, Local, Mir, Place, Point, Projection, Role, Rvalue, StatementKind};

#[derive(Default, PartialEq, Eq)]
pub(super) struct Summary {
    pub result: Value,
    /// Its awaits and calls.
    pub waits: Vec<Wait>,
    /// The futures that it makes, each at its place, if two of their arguments may lead to one lock.
    pub aliasing: Vec<(Site, Value)>,
    pub blocking_guards: Vec<Hang>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Wait {
    pub point: Point,
    pub site: Site,
    pub work: Value,
    pub blockers: Vec<Blocker>,
}

/// What keeps a lock from others, or a channel open, during a wait.
#[derive(PartialEq, Eq)]
pub(super) enum Blocker {
    Held { holder: Holder, object: Value, mode: Mode },
    Idle { name: Option<Symbol>, future: Value, since: Site },
}

/// Puts what a summary says in the terms of a caller.
pub(super) struct Substitution<'a> {
    pub engine: &'a Engine<'a>,
    pub own: &'a OwnTypes,
    pub inputs: &'a [Value],
    pub call: Point,
    pub salt: u64,
}

impl Substitution<'_> {
    pub fn apply(&self, value: &Value) -> Value {
        let mut replace = |object: &Object| match &object.path {
            Some(Path { root: Root::Input(nth), steps }) => {
                let take = |value: Value, &step: &Step| match step {
                    Step::Called => self.called(&value, &[]).unwrap_or_default(),
                    _ => value.step(step),
                };
                let given = steps.iter().fold(self.inputs.get(*nth).cloned().unwrap_or_default(), take);
                // A guard leads to the caller's lock, and is no part of what the caller gave.
                if object.made_at.is_some() { Value::object(given.path().cloned(), object.made_at) } else { given }
            }
            path => Value::object(
                path.clone().map(|it| Path { root: it.root.seen_from(self.call, self.salt), ..it }),
                object.made_at,
            ),
        };
        value.map(Some(self.call), &mut replace).within_limit()
    }

    /// What a closure gives for these arguments, if that can be told.
    pub fn called(&self, closure: &Value, args: &[Value]) -> Option<Value> {
        let Some(work @ &Work { kind: WorkKind::Closure(site), .. }) = closure.as_work() else {
            return closure.path().filter(|it| matches!(it.root, Root::Input(_))).map(|_| closure.step(Step::Called));
        };
        let inputs = [&work.args[..], args].concat();
        Some(match self.engine.summary(site.owner).futures.iter().any(|it| it.0 == site) {
            true => Value::Work(Work { id: self.call, kind: WorkKind::Run(site), args: inputs, ..*work }.into()),
            false => Substitution { inputs: &inputs, ..*self }.apply(&self.engine.lock_summary(site, self.own).result),
        })
    }
}

impl Engine<'_> {
    /// Of a closure or async block, or for [`Site::item`] of the item itself.
    pub(super) fn lock_summary(&self, graph: Site, own: &OwnTypes) -> Arc<Summary> {
        let own = own.clone();
        memoized_method!(self.lock_summary, [cycle_result = |_, _, _| Default::default()], |engine,
                                                                                            graph: Site,
                                                                                            own: OwnTypes|
         -> Arc<Summary> {
            Arc::new(summarize(engine, graph, &own).unwrap_or_default())
        })
    }

    pub(super) fn graph_run_by(&self, work: &Work) -> Option<Site> {
        match work.kind {
            WorkKind::Run(graph) => Some(graph),
            WorkKind::RunAsyncFn(function) => self.summary(function).futures.first().map(|it| it.0),
            _ => None,
        }
    }

    /// Also of a body that no other pass needs it for.
    pub(super) fn any_mir(&self, item: opaque_solver::DefId) -> Arc<Mir> {
        if self.has_mir(item) { self.mir(item) } else { self.build_mir(item) }
    }
}

fn summarize(engine: &Engine<'_>, site: Site, own: &OwnTypes) -> Option<Summary> {
    let mir = (engine.is_whole(site.owner) && !engine.summary(site.owner).has_problems)
        .then(|| engine.any_mir(site.owner))?;
    let (graph, types) = (mir.graph_of(site)?, &mut Types::new(engine, site.owner, own));
    let mut flow = Flow { types, owner: site.owner, mir: &mir, graph, point: Point(0), waited: None };
    let states = flow.solve()?;
    let mut reader = Reader { flow, states: &states, summary: Summary::default() };
    for (point, state) in graph.points().zip(&states) {
        state.iter().for_each(|state| reader.read(point, state));
    }
    Some(reader.summary)
}

/// Reads a summary off the states of a graph.
struct Reader<'a, 'e> {
    flow: Flow<'a, 'e>,
    states: &'a [Option<State>],
    summary: Summary,
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self, point: Point, state: &State) {
        let (graph, after) = (self.flow.graph, self.flow.run(point, state.clone(), true));
        let site = self.flow.site();
        match &graph[point].kind {
            StatementKind::Return => self.summary.result = state.get(Local::RETURN),
            StatementKind::Assign(target, Rvalue::Call(..) | Rvalue::Closure { .. }) if let Some(after) = after => {
                let made = after.get(target.base);
                let is_new = made.as_work().is_some_and(|it| {
                    it.id == point && matches!(it.kind, WorkKind::Run(_) | WorkKind::RunAsyncFn(_)) && may_alias(it)
                });
                self.summary.aliasing.extend(is_new.then_some((site, made)));
            }
            _ => {}
        }
        let Some(mut work) = self.flow.waited.take() else { return };
        let draining = self.draining_loop(point, &work);
        if let Some(receive) = work.as_work().filter(|_| draining.is_some()) {
            work = Value::Work(Work { kind: WorkKind::Drain, ..receive.clone() }.into());
        }
        let blockers =
            if graph.is_future() { self.blockers(point, state, &work, draining.as_ref()) } else { Vec::new() };
        if work.as_work().is_some() || work.path().is_some_and(|it| matches!(it.root, Root::Input(_))) {
            self.summary.waits.push(Wait { point, site, work, blockers });
        }
    }

    fn draining_loop(&mut self, point: Point, work: &Value) -> Option<BitSet> {
        let graph = self.flow.graph;
        let next =
            graph[point].next.first().filter(|_| work.as_work().is_some_and(|it| it.kind == WorkKind::Receive))?;
        let StatementKind::Assign(received, _) = &graph[*next].kind else { return None };
        let Some(TypeRole::Optional { variant, .. }) = self.flow.types.role(graph.ty(received)) else { return None };
        self.paths().draining_loop(point, variant)
    }

    fn blockers(&mut self, point: Point, state: &State, work: &Value, draining: Option<&BitSet>) -> Vec<Blocker> {
        let (graph, owner, mut found) = (self.flow.graph, self.flow.owner, Vec::new());
        let is_await = matches!(graph[point].kind, StatementKind::Await(_));
        let is_given = |local| graph[point].kind.has_access(local, |_, it| it == Access::Move || is_await);
        for (local, holding) in self.holdings(state).into_iter().filter(|it| !is_given(it.0)) {
            if !self.is_surely_held(&holding, point)
                || (holding.mode == Mode::Channel && self.is_used(local, &holding, state, draining))
            {
                continue;
            }
            let holder = self.holder(local, &holding);
            let is_told =
                |it: &Hang| matches!(it, Hang::BlockingGuard { holder: told, .. } if told.site == holder.site);
            if let Some(blocks) = holding
                .blocks
                .filter(|&it| is_await && it != Blocks::Task && !self.summary.blocking_guards.iter().any(is_told))
            {
                self.summary.blocking_guards.push(Hang::BlockingGuard {
                    holder,
                    blocks,
                    await_site: Site { owner, node: graph[point].origin },
                });
            }
            let object = Value::object(holding.object.path, None);
            found.extend(object.path().is_some().then_some(Blocker::Held { holder, object, mode: holding.mode }));
        }
        let polled = polling::reachable(work);
        for (id, idle) in state.idle.iter().filter(|it| is_await && !polled.contains(it.0)) {
            if let Some((local, future)) = state.owner_of(*id)
                && (idle.is_sure || self.is_inevitable(point, |_, state| state.idle.get(id).map(|it| it.is_sure)))
            {
                found.push(Blocker::Idle {
                    name: self.name_of_future(local, *id, state),
                    future: future.clone(),
                    since: idle.since,
                });
            }
        }
        found
    }

    fn holdings(&mut self, state: &State) -> Vec<(Local, Holding)> {
        let Flow { types, graph, .. } = &mut self.flow;
        state
            .locals()
            .flat_map(|(local, value)| types.holdings(graph[local].ty, value).into_iter().map(move |it| (local, it)))
            .collect()
    }

    fn holder(&self, local: Local, holding: &Holding) -> Holder {
        let graph = self.flow.graph;
        let (name, node, ty) = match (graph[local].role, holding.steps.first()) {
            (Role::Environment, Some(&Projection::Field(field))) => (
                Some(Symbol::new(&graph.upvars[field].name)),
                graph.upvars[field].origin,
                graph[local].ty.args()[field],
            ),
            _ => (graph.name(local), graph[local].origin, graph[local].ty),
        };
        Holder {
            name,
            site: Site { owner: self.flow.owner, node },
            ty,
            held: holding.ty,
            made_at: holding.object.made_at,
        }
    }

    /// The last variable that leads to it, since `pin!` has one of its own.
    fn name_of_future(&self, owner: Local, id: Point, state: &State) -> Option<Symbol> {
        let leading = state.locals().filter(|(_, value)| value.as_work().is_some_and(|it| it.id == id));
        let pointer = leading
            .filter(|it| matches!(self.flow.graph[it.0].ty.kind(), Kind::Adt(_)))
            .find_map(|it| self.flow.graph.name(it.0));
        pointer.or(self.flow.graph.name(owner))
    }

    /// Whether a sender is borrowed, or is named in the loop that drains its channel.
    fn is_used(&self, local: Local, holding: &Holding, state: &State, draining: Option<&BitSet>) -> bool {
        let graph = self.flow.graph;
        let meets =
            |steps: &mut dyn Iterator<Item = Projection>| steps.zip(&holding.steps).all(|(one, other)| one == *other);
        let borrows_it =
            |it: &Value| matches!(it, Value::Ref(_, Some(to)) if to.0 == local && meets(&mut to.1.iter().copied()));
        let names_it = |place: &Place, _| meets(&mut place.projections.iter().map(|it| it.0));
        state.locals().any(|it| it.1.any(borrows_it))
            || draining.is_some_and(|inside| graph.accessing(local, names_it).any(|it| inside.contains(it.index())))
    }

    fn is_surely_held(&mut self, holding: &Holding, at: Point) -> bool {
        let is_it = |other: &Holding| other.ty == holding.ty && other.object.made_at == holding.object.made_at;
        holding.is_sure
            || self.is_inevitable(at, |this, state| {
                this.holdings(state).iter().filter(|it| is_it(&it.1)).map(|it| it.1.is_sure).max()
            })
    }

    /// Whether a fact that holds at `goal` on some paths is sure somewhere, and lasts on every path from there to `goal`.
    /// Otherwise the conditions of two branches might exclude each other. `fact` is `Some(true)` where it is sure.
    fn is_inevitable(&mut self, goal: Point, mut fact: impl FnMut(&mut Self, &State) -> Option<bool>) -> bool {
        let (graph, states) = (self.flow.graph, self.states);
        let mut after = |point: Point| {
            let state = self.flow.run(point, states[point.index()].clone()?, true)?;
            Some(fact(self, &state))
        };
        let facts = Vec::from_iter(graph.points().map(&mut after));
        let bound = self.paths().bound_for(goal, |point| facts[point.index()] == Some(None));
        graph.points().any(|it| {
            facts[it.index()] == Some(Some(true)) && graph[it].next.iter().any(|next| bound.contains(next.index()))
        })
    }

    fn paths(&self) -> Paths<'a> {
        Paths { graph: self.flow.graph, program: self.flow.types.engine.program }
    }
}

/// Whether its arguments may make two of its locks one, or tell more of a lock than its own code does.
fn may_alias(future: &Work) -> bool {
    let (mut paths, mut has_callback) = (Vec::<&Path>::new(), false);
    for arg in &future.args {
        arg.visit(false, &mut |value, _| {
            match value {
                Value::Object(object) => paths.extend(&object.path),
                Value::Work(_) => has_callback = true,
                _ => {}
            }
            true
        });
    }
    let overlap =
        |one: &Path, other: &Path| one.root == other.root && one.steps.iter().zip(&other.steps).all(|(a, b)| a == b);
    let is_telling = |path: &Path| matches!(path.root, Root::Static(_) | Root::Made { permits: Some(_), .. });
    has_callback
        || paths
            .iter()
            .enumerate()
            .any(|(nth, path)| is_telling(path) || paths[..nth].iter().any(|other| overlap(path, other)))
}

//! What each future of a body holds across its awaits.

use std::sync::Arc;

use opaque_solver::{Args, DefId, Gap, Kind, Node, Site, Symbol, Ty, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mir::{BitSet, Body, Local, Point, Role, SavedLocals};
use crate::{Engine, PANICKED};

/// By `async fn` body, async block or async closure.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Futures(FxHashMap<Node, Vec<Held>>);

/// A value that a future holds. Code that was not understood stands as an unknown type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Held {
    pub name: Option<Symbol>,
    pub ty: Ty,
    pub site: Site,
    pub await_site: Site,
}

impl Held {
    fn unknown(gap: Gap, future: Site) -> Held {
        Held { name: None, ty: gap.into(), site: future, await_site: future }
    }
}

impl Engine<'_> {
    pub fn held_types(&self, future: Site) -> Args {
        let mut seen = FxHashSet::default();
        self.held_by(future).iter().map(|held| held.ty).filter(|&ty| seen.insert(ty)).collect()
    }

    /// In terms of the parameters of the future's owner.
    pub(super) fn held_by(&self, future: Site) -> Vec<Held> {
        let futures = self.futures(future.owner);
        futures.0.get(&future.node).cloned().unwrap_or_else(|| vec![Held::unknown(Gap::new(PANICKED, future), future)])
    }

    pub(crate) fn find_futures(&self, owner: DefId) -> Arc<Futures> {
        Arc::new(self.guarded(|| self.futures_in_mir(owner)).unwrap_or_default())
    }

    fn futures_in_mir(&self, owner: DefId) -> Futures {
        let (mir, limit) = limits::observed(|| self.mir(owner));
        let site = |node: Node| Site { owner, node };
        let mut futures = Futures::default();
        for graph in &mir.bodies {
            let Some(Kind::Coroutine(future) | Kind::AsyncClosure(future)) = graph.closure.map(Ty::kind) else {
                continue;
            };
            let to_held = |(local, at): (Local, Point)| Held {
                name: graph.name(local),
                ty: graph[local].ty,
                site: site(graph[local].origin),
                await_site: site(graph[at].origin),
            };
            let saved = first_saved(graph).into_iter().filter(|it| graph[it.0].role != Role::Static);
            let mut held: Vec<Held> = saved.map(to_held).collect();
            let gap =
                graph.gap.filter(|&(_, may_await)| may_await || graph.awaits().next().is_some()).map(|(gap, _)| gap);
            if !self.is_whole(owner) {
                held = vec![Held::unknown(Gap::new("this function has a syntax error", future), future)];
            }
            if let Some(limit) = limit {
                held = vec![Held::unknown(limit, future)];
            }
            held.extend(gap.map(|gap| Held::unknown(gap, future)));
            futures.0.insert(future.node, held);
        }
        futures
    }
}

/// Each saved local, with the first await that saves it.
fn first_saved(graph: &Body) -> Vec<(Local, Point)> {
    let (locals, mut seen, mut found) = (SavedLocals::new(graph), BitSet::default(), Vec::new());
    for point in graph.awaits() {
        let new = locals.saved_at(point).difference(&seen);
        found.extend(new.iter().map(|bit| (locals.candidates()[bit], point)));
        seen.union(&new);
    }
    found.sort();
    found
}

//! What each future of a body holds across its awaits.

use std::sync::Arc;

use opaque_solver::{Args, DefId, Gap, Kind, Node, Site, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drops::Drops;
use super::steps::{Source, Steps};
use super::temporaries::extended;
use crate::tree::ExprKind;
use crate::{Engine, PANICKED};

/// By `async fn` body, async block or async closure.
#[derive(Default)]
pub(crate) struct Futures(FxHashMap<Node, Vec<Held>>);

/// The first value of its type that a future holds. Code that was not understood stands as an unknown type.
#[derive(Clone, Copy)]
pub(super) struct Held {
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
    pub(crate) fn held_types(&self, future: Site) -> Args {
        self.held_by(future).iter().map(|held| held.ty).collect()
    }

    /// In terms of the parameters of the future's owner.
    pub(super) fn held_by(&self, future: Site) -> Vec<Held> {
        let find = || Arc::new(self.guarded(|| self.futures_of(future.owner)).flatten().unwrap_or_default());
        let futures = self.answers().of_one_body.futures.get(future.owner, find);
        futures.0.get(&future.node).cloned().unwrap_or_else(|| vec![Held::unknown(Gap::new(PANICKED, future), future)])
    }

    fn futures_of(&self, owner: DefId) -> Option<Futures> {
        let (first, body) = (self.first_pass(owner)?, self.body(owner)?);
        let edition = self.program.edition(self.program.item(owner).krate);
        let source = Source { owner, body: &body, tree: &first.tree, edition, extended: extended(&body) };
        let site = |node: Node| Site { owner, node };
        let mut drops = Drops::new(self, owner);
        let mut futures = Futures::default();
        for expr in &first.tree.exprs {
            let (ExprKind::Closure { params, body: block, .. }, Kind::Coroutine(future) | Kind::AsyncClosure(future)) =
                (&expr.kind, expr.ty.kind())
            else {
                continue;
            };
            let params = if expr.origin == body.root { &first.tree.params } else { params };
            let steps = Steps::of_future(&source, params, *block);
            let mut types = FxHashSet::default();
            let mut held = Vec::new();
            for value in &steps.values {
                if !types.contains(&value.ty)
                    && let Some(at) = steps.flow.held_across(value.slot, || drops.has_destructor(value.ty))
                {
                    types.insert(value.ty);
                    let (site, await_site) = (site(steps.flow.origin(value.slot)), site(at.into()));
                    held.push(Held { name: value.name, ty: value.ty, site, await_site });
                }
            }
            let gap = steps.gap.filter(|&(_, may_await)| may_await || steps.flow.has_awaits()).map(|(gap, _)| gap);
            let half_typed = body.has_syntax_errors.then(|| Gap::new("this function has a syntax error", future));
            held.extend(gap.or(half_typed).map(|gap| Held::unknown(gap, future)));
            futures.0.insert(future.node, held);
        }
        Some(futures)
    }
}

//! A future that is made and dropped unpolled, where rustc's lint says nothing.

use opaque_solver::{DefId, Flags, ItemKind, Kind, Lang, OpaqueOrigin, PredicateKind, Site, Ty};

use super::holdings::Types;
use super::library::TypeRole;
use super::{Hang, OwnTypes};
use crate::Engine;
use crate::body::{Body, Expr};
use crate::tree::{ExprKind, ExprRef, PatKind, PatRef, Tree, TypedStatement};

struct Finder<'a> {
    types: Types<'a>,
    owner: DefId,
    tree: &'a Tree,
    body: &'a Body,
}

pub(super) fn in_item(engine: &Engine<'_>, owner: DefId) -> Vec<Hang> {
    let (Some(first), Some(body), own) = (engine.first_pass(owner), engine.body(owner), OwnTypes::default()) else {
        return Vec::new();
    };
    let mut finder = Finder { types: Types::new(engine, owner, &own), owner, tree: &first.tree, body: &body };
    let mut found = Vec::new();
    for (id, expr) in (0..).map(ExprRef).zip(&first.tree.exprs) {
        match &expr.kind {
            ExprKind::Block { statements, .. } => {
                found.extend(statements.iter().filter_map(|it| finder.in_statement(it)))
            }
            &ExprKind::Let { pat, value }
                if matches!(body[expr.origin], Expr::Destructure { .. }) && finder.is_ignored(pat) =>
            {
                found.extend(finder.discarded(value, true));
            }
            ExprKind::Call { .. } => found.extend(finder.swallowed(id)),
            _ => {}
        }
    }
    found
}

impl Finder<'_> {
    fn in_statement(&mut self, statement: &TypedStatement) -> Option<Hang> {
        match *statement {
            // With a type, it is there to be checked and not to be run.
            TypedStatement::Let { pat, written: None, value, .. } if self.is_ignored(pat) => {
                self.discarded(value?, true)
            }
            TypedStatement::Expr(value) => self.discarded(value, false),
            TypedStatement::Let { .. } => None,
        }
    }

    /// `_`, or a variable that is never used and whose name keeps rustc from saying so.
    fn is_ignored(&self, pat: PatRef) -> bool {
        match self.tree[pat].kind {
            PatKind::Wildcard => true,
            PatKind::Binding { local, subpattern: None, .. } => {
                self.body.locals[local.0 as usize].as_str().starts_with('_')
                    && !self.body.exprs.contains(&Expr::Local(local))
            }
            _ => false,
        }
    }

    /// rustc does warn of a statement whose value is a future, or a `Result`.
    fn discarded(&mut self, value: ExprRef, is_explicit: bool) -> Option<Hang> {
        let ty = Some(self.tree[value].ty).filter(|_| !self.tree.is_place(value))?;
        let future = if is_explicit && self.calls_boxed_async_fn(value) { ty } else { self.lazy_future_in(ty)? };
        let is_linted = matches!(self.types.role(ty), Some(TypeRole::Optional { variant: 0, .. }))
            || self.types.is_future(ty) && self.types.role(ty) != Some(TypeRole::Task);
        let (site, given_to) = match self.maker_among_arguments(value, future) {
            Some(made) => (made, Some(self.site(value))),
            None => (self.site(value), None),
        };
        (is_explicit || !is_linted).then_some(Hang::NeverAwaited { site, future, given_to })
    }

    /// A block or closure that gives a future, passed to a function that can neither poll that nor give it back.
    fn swallowed(&mut self, call: ExprRef) -> Option<Hang> {
        let (tree, program) = (self.tree, self.types.engine.program);
        let ExprKind::Call { callee, args, .. } = &tree[call].kind else { return None };
        let ExprKind::Item(item) = tree[*callee].kind else { return None };
        args.iter().enumerate().find_map(|(nth, &arg)| {
            let future = self.output_of_literal(arg).filter(|&it| self.is_lazy(it))?;
            let signature = (program.item(item.def).kind == ItemKind::Fn).then(|| program.signature(item.def))?;
            let param = Some(*signature.inputs.get(nth)?).filter(|it| it.param().is_some())?;
            let clauses = program.predicates(item.def);
            // The parameters that stand for what the argument gives.
            let is_named = |it: &&opaque_solver::Predicate| {
                matches!(it.kind, PredicateKind::Projection(_)) && it.self_ty() == param
            };
            let named =
                Vec::from_iter(clauses.iter().filter(is_named).filter_map(|it| it.args.last().copied()).chain([param]));
            let mentions = |ty: Ty| ty.find(Flags::TYPE_PARAM, |part| named.contains(&part).then_some(())).is_some();
            let others = signature.inputs.into_iter().enumerate().filter(|it| it.0 != nth).map(|it| it.1);
            let is_harmless = |def| {
                program.trait_flags(def).is_auto
                    || [Lang::Sized, Lang::MetaSized].iter().any(|&it| program.lang_item(it) == Some(def))
            };
            let may_use = clauses.iter().any(|it| {
                matches!(it.kind, PredicateKind::Trait(def) if !is_harmless(def))
                    && it.self_ty() != param
                    && it.args.into_iter().any(mentions)
            });
            let may_escape = others.chain([signature.output]).any(mentions) || may_use;
            (!may_escape).then(|| Hang::NeverAwaited {
                site: self.tail_of(arg),
                future,
                given_to: Some(self.site(call)),
            })
        })
    }

    /// The last expression of a block or closure that is an argument of the call, and gives `future`.
    fn maker_among_arguments(&self, call: ExprRef, future: Ty) -> Option<Site> {
        let ExprKind::Call { args, .. } = &self.tree[call].kind else { return None };
        args.iter().find(|&&arg| self.output_of_literal(arg) == Some(future)).map(|&arg| self.tail_of(arg))
    }

    fn output_of_literal(&self, arg: ExprRef) -> Option<Ty> {
        self.tree[arg].ty.closure_output().filter(|_| matches!(self.tree[arg].kind, ExprKind::Closure { .. }))
    }

    fn tail_of(&self, literal: ExprRef) -> Site {
        let ExprKind::Closure { body, .. } = self.tree[literal].kind else { return self.site(literal) };
        Site { owner: self.owner, node: self.body.tail_of(self.tree[body].origin).into() }
    }

    /// The type itself, or what a tuple, an `Option`, a collection or a task's handle has.
    fn lazy_future_in(&mut self, ty: Ty) -> Option<Ty> {
        let parts = match (self.types.role(ty), ty.kind()) {
            _ if self.is_lazy(ty) => return Some(ty),
            (Some(TypeRole::Optional { .. } | TypeRole::Collection | TypeRole::Task | TypeRole::Box), _)
            | (_, Kind::Tuple | Kind::Array) => ty.args(),
            _ => return None,
        };
        parts.into_iter().find_map(|part| self.lazy_future_in(part))
    }

    /// Whether nothing of it runs until it is polled. That is not so of a task's handle.
    fn is_lazy(&mut self, ty: Ty) -> bool {
        let program = self.types.engine.program;
        let opaque = ty.def().filter(|&it| ty.is_alias() && program.item(it).kind == ItemKind::Opaque);
        if opaque.is_some_and(|it| program.opaque(it).origin == OpaqueOrigin::AsyncFn) {
            return true;
        }
        let shown = if opaque.is_some() && !self.types.is_future(ty) { ty } else { self.types.reveal(ty) };
        matches!(shown.kind(), Kind::Coroutine(_)) || self.types.role(shown) == Some(TypeRole::Lazy)
    }

    /// One that a macro such as `#[async_trait]` has made return a box.
    fn calls_boxed_async_fn(&mut self, value: ExprRef) -> bool {
        let ExprKind::Call { callee, .. } = self.tree[value].kind else { return false };
        let (ty, program) = (self.tree[value].ty, self.types.engine.program);
        matches!(self.tree[callee].kind, ExprKind::Item(item) if ty.has(Flags::OBJECT) && program.is_written_async(item.def))
            && self.types.is_future(ty)
    }

    fn site(&self, expr: ExprRef) -> Site {
        Site { owner: self.owner, node: self.tree[expr].origin.into() }
    }
}

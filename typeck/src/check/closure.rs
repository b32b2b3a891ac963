//! Closures and async blocks. A closure takes its signature and kind from the bounds it is expected to meet.

use opaque_solver::{Args, ClosureKind, Flags, FnHeader, Kind, Lang, OpaqueOrigin, Predicate, PredicateKind, Ty};

use super::Checker;
use super::expectation::Expect;
use super::expr::Typed;
use crate::Culprit;
use crate::body::{Closure, Expr, ExprId};
use crate::tree::{ExprKind, ExprRef};

impl Checker<'_> {
    pub(super) fn check_closure(&mut self, closure: &Closure, expect: Expect, id: ExprId) -> Typed {
        let expected = self.hint(expect, id);
        let bounds = expected.map_or(Vec::new(), |ty| self.bounds_on(ty));
        let deduced = match expected {
            Some(ty) if matches!(ty.kind(), Kind::FnPtr(_)) => {
                Some(Ty::new(Kind::FnPtr(FnHeader::default()), ty.args()))
            }
            _ => bounds.iter().find_map(|&bound| self.signature_from(bound, closure.is_async)),
        };
        let written = self.written_type(closure.signature, id);
        let deduced = deduced.filter(|it| it.args().len() == written.args().len()).map(|it| self.normalize(it, id));
        // An expectation that the annotations contradict is dropped. The bound that it came from then fails.
        let merged = deduced.and_then(|deduced| {
            let [opened, annotations] = [deduced, written].map(|it| self.open_signature(it, id));
            self.try_unify(Ty::tuple(annotations), Ty::tuple(opened), id).ok()?;
            // An annotation may define an opaque that was expected, and the body then sees what was written.
            let seen = |(written, expected): (Ty, Ty)| if expected.has(Flags::OPAQUE) { written } else { expected };
            let (inputs, output) = opened.split_output();
            let inputs = annotations.into_iter().zip(inputs.iter().copied()).map(seen);
            Some((deduced, inputs.chain([output]).collect()))
        });
        let (signature, opened) = merged.unwrap_or_else(|| (written, self.open_signature(written, id)));
        let (inputs, output) = opened.split_output();
        if let Some(unknown) = expected.filter(|ty| ty.is_unknown()) {
            self.poison(Ty::tuple(inputs.iter().copied()), unknown);
        }
        self.note_expectation_from(deduced.and(expected).and_then(|ty| self.opaque_in(ty)), closure.body);
        let (first_expr, first_pat) = (self.tree.exprs.len(), self.tree.pats.len());
        let params = closure.params.iter().zip(inputs).map(|(&pat, &ty)| self.check_pat(pat, ty)).collect();
        let outer = std::mem::replace(&mut self.enclosing, (Some(id), closure.is_async));
        // The body of an async closure is an async block, whose value is not coerced to what the closure declares.
        let result = if closure.is_async { self.infcx.fresh_ty() } else { output };
        let body = self.check_returning(closure.body, result, closure.is_async.then(|| self.site(id)));
        self.enclosing = outer;
        if closure.is_async {
            self.note_expectation_from(Some(Culprit::Async(self.site(id))), closure.body);
            self.unify(result, output, closure.body);
        }
        if self.tree.names_outer_local(first_expr, first_pat) {
            self.capturing.insert(self.site(id));
        }

        let kind = bounds.iter().filter_map(|&bound| self.kind_from(bound, closure.is_async)).min();
        let lends = Args::from_iter(closure.is_async.then(|| self.infcx.fresh_ty()));
        let kind = kind.map_or_else(|| self.infcx.fresh_ty(), |kind| Ty::new(Kind::ClosureKind(kind), lends));
        let head = if closure.is_async { Kind::AsyncClosure(self.site(id)) } else { Kind::Closure(self.site(id)) };
        let args: Args = [kind, signature, self.infcx.fresh_ty()].into_iter().chain(self.owner_args).collect();
        (ExprKind::Closure { is_move: closure.is_move, params, body, captured: Vec::new() }, Ty::new(head, args))
    }

    fn open_signature(&mut self, signature: Ty, at: ExprId) -> Args {
        self.infcx.open(signature.args()).map(|ty| self.normalize(ty, at))
    }

    /// What a value of the expected type will have to implement.
    fn bounds_on(&self, expected: Ty) -> Vec<Predicate> {
        let cx = self.infcx.cx;
        let of_opaque = |opaque: Ty| {
            let bounds = cx.implied_bounds(opaque.kind());
            let own = bounds.iter().filter(|bound| bound.self_ty().kind() == opaque.kind());
            own.map(|bound| bound.subst(&opaque.args())).collect::<Vec<_>>()
        };
        match expected.kind() {
            Kind::Dyn => cx.object_bounds(expected),
            Kind::Opaque(_) => of_opaque(expected),
            Kind::Var(..) => {
                let pending = cx.elaborate(self.pending_on(expected).map(|goal| self.infcx.resolve_predicate(goal)));
                let own = pending.into_iter().filter(|bound| bound.self_ty() == expected);
                // An opaque's bounds were there before any call that asks the same of one lifetime only.
                self.infcx.opaques_hiding(expected).into_iter().flat_map(of_opaque).chain(own).collect()
            }
            _ => Vec::new(),
        }
    }

    fn signature_from(&mut self, bound: Predicate, is_async: bool) -> Option<Ty> {
        let cx = self.infcx.cx;
        let (PredicateKind::Projection(def), &[self_ty, inputs, output]) = (bound.kind, bound.args.as_slice()) else {
            return None;
        };
        let inputs = Some(self.infcx.shallow(inputs)).filter(|inputs| inputs.kind() == Kind::Tuple)?;
        let output = match (Some(def) == cx.associated_type(Lang::FnOnce, "Output"), is_async) {
            (true, false) => output,
            (true, true) => self.future_output(output).unwrap_or_else(|| self.infcx.fresh_ty()),
            (false, true) if Some(def) == cx.associated_type(Lang::AsyncFnOnce, "Output") => output,
            (false, _) => return None,
        };
        // A closure's type cannot be part of its own signature, as it would be through `-> Self::Output`.
        let mentions_self =
            |ty: Ty| self_ty.is_var() && ty.find(Flags::TYPE_VAR, |it| (it == self_ty).then_some(())).is_some();
        let output = if mentions_self(output) { self.infcx.fresh_ty() } else { output };
        (!mentions_self(inputs)).then(|| Ty::fn_ptr(FnHeader::default(), inputs.args(), output))
    }

    /// An `AsyncFn` bound says nothing of how a plain closure is called.
    fn kind_from(&self, bound: Predicate, is_async: bool) -> Option<ClosureKind> {
        let PredicateKind::Trait(def) = bound.kind else { return None };
        let (kind, is_of_async) = self.infcx.cx.lang_of(def)?.callable()?;
        (is_async || !is_of_async).then_some(kind)
    }

    /// What the bounds on `future` say that it resolves to.
    fn future_output(&self, future: Ty) -> Option<Ty> {
        let output = PredicateKind::Projection(self.infcx.cx.associated_type(Lang::Future, "Output")?);
        let bounds = self.bounds_on(self.infcx.shallow(future));
        bounds.into_iter().find(|bound| bound.kind == output).map(Predicate::term).filter(|ty| ty.binders_needed() == 0)
    }

    /// The written return type, if `declared` is the future of this `async fn`.
    pub(super) fn async_fn_output(&self, declared: Ty) -> Option<Ty> {
        let Kind::Opaque(def) = declared.kind() else { return None };
        let is_own = self.program.opaque(def).origin == OpaqueOrigin::AsyncFn
            && self.program.item(def).parent == Some(self.owner);
        is_own.then(|| self.future_output(declared)).flatten()
    }

    /// The future of an `async fn` holds every parameter, used or not.
    pub(super) fn check_async_fn(&mut self, inputs: Args, declared: Ty) -> ExprRef {
        let root = self.body.root;
        let output = self.async_fn_output(declared).map(|ty| self.normalize(ty, root));
        let block = if let Expr::Async { body, .. } = self.body[root] { body } else { root };
        let expected = self.open_return_type(declared);
        let (kind, future) = self.check_async_block(true, block, output, root);
        let held = self.normalize(Ty::new(Kind::Tuple, inputs), root);
        self.unify(future.args()[1], held, root);
        self.unify(future, expected, root);
        self.types.insert(root.into(), future);
        self.tree.add(kind, future, root)
    }

    pub(super) fn check_async_block(&mut self, is_move: bool, body: ExprId, output: Option<Ty>, id: ExprId) -> Typed {
        let future = output.is_none().then(|| self.site(id));
        let output = output.unwrap_or_else(|| self.infcx.fresh_ty());
        let outer = std::mem::replace(&mut self.enclosing, (future.map(|_| id), true));
        let body = self.check_returning(body, output, future);
        self.enclosing = outer;
        let args: Args = [output, self.infcx.fresh_ty()].into_iter().chain(self.owner_args).collect();
        (
            ExprKind::Closure { is_move, params: Vec::new(), body, captured: Vec::new() },
            Ty::new(Kind::Coroutine(self.site(id)), args),
        )
    }
}

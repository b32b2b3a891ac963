//! `.await`, and what may stand only inside async code or only outside it.

use opaque_solver::{Args, Kind, Lang, Node, Predicate, PredicateKind, Site, Ty};

use super::Checker;
use super::expectation::Expect;
use super::expr::Typed;
use crate::body::{Expr, ExprId};
use crate::failures::Failure;
use crate::tree::{CallVia, ExprKind};
use crate::{Culprit, ProblemKind};

impl Checker<'_> {
    pub(super) fn check_await(&mut self, operand: ExprId, at: ExprId) -> Typed {
        let operand = self.check(operand, Expect::Nothing);
        if let (closure, false) = self.enclosing {
            let kind = ProblemKind::AwaitOutsideAsync { closure: closure.map(|it| self.site(it)) };
            let unknown = self.report_misplaced(kind, self.site(at), at, "this `.await` is not in async code");
            return self.check_unknown(unknown, vec![operand], &[]);
        }
        let cx = self.infcx.cx;
        let items =
            (self.lang(Lang::IntoFutureMethod), self.lang(Lang::Future), cx.associated_type(Lang::Future, "Output"));
        let (Some(into_future), Some(future_trait), Some(output)) = items else {
            let unknown = self.gap("the standard library has no `IntoFuture`", at);
            return self.check_unknown(unknown, vec![operand], &[]);
        };
        let args = Args::from([self.ty(operand)]);
        let (callee, callee_ty) = self.use_item(into_future, args, Args::EMPTY, None, at);
        let callee = self.tree.add(callee, callee_ty, at);
        let future = self.normalize(self.program.signature(into_future).output.subst(&args), at);
        let call = ExprKind::Call { callee, args: vec![operand], via: CallVia::Signature };
        self.require(Predicate::implements(future_trait, [future]), at);
        (
            ExprKind::Await(self.tree.add(call, future, at)),
            self.normalize(Ty::new(Kind::Projection(output), [future]), at),
        )
    }

    /// A `break` or `continue` that has no loop around it in its closure or function.
    pub(super) fn report_stray_jump(&mut self, at: ExprId, reason: &str) -> Ty {
        match self.enclosing {
            (Some(block), true) => self.report_misplaced(ProblemKind::JumpOutOfAsync, self.site(block), at, reason),
            _ => self.gap(reason, at),
        }
    }

    /// An attribute macro that did not run may have been the one to put the code in its right place.
    fn report_misplaced(&mut self, kind: ProblemKind, culprit: Site, at: ExprId, reason: &str) -> Ty {
        let is_sure = self.program.missing_own_impls(self.program.item(self.owner).krate).is_none();
        self.report(self.site(at), Some(Culprit::Async(culprit)), Ty::unit(), is_sure.then_some(kind), reason)
    }

    pub(super) fn await_at(&self, site: Site) -> Option<Culprit> {
        let is_await = matches!(site.node, Node::Expr(id) if matches!(self.body[ExprId(id)], Expr::Await(_)));
        is_await.then_some(Culprit::Async(site))
    }

    /// The innermost type that a failed goal needed to be a future.
    pub(super) fn wanted_as_future(&self, failure: &Failure) -> Option<Ty> {
        failure.goals().rfind(|goal| self.is_future_trait(goal.kind)).map(Predicate::self_ty)
    }

    /// `Future` or `IntoFuture`.
    pub(super) fn is_future_trait(&self, kind: PredicateKind) -> bool {
        let into_future = self.lang(Lang::IntoFutureMethod).and_then(|it| self.program.item(it).parent);
        matches!(kind, PredicateKind::Trait(def) if [self.lang(Lang::Future), into_future].contains(&Some(def)))
    }
}

//! Closures and async code.
//!
//! rust-analyzer turns an `async fn` or an async closure into one that takes plain parameters and moves them, with
//! `let`s, into a coroutine. That is undone here.

use opaque_typeck::body::{Closure, Expr};
use ra_ap_hir_def::hir::{self, CaptureBy, ClosureKind, CoroutineKind, CoroutineSource};
use ra_ap_hir_expand::name::Name;
use ra_ap_syntax::{AstNode, ast};

use super::{BodyLowering, Origin, unknown};

impl<'a> BodyLowering<'a> {
    pub(super) fn closure(&mut self, id: hir::ExprId) -> Expr {
        self.supported_closure(id).unwrap_or_else(|| unknown("generators and coroutines are not supported", Vec::new()))
    }

    fn supported_closure(&mut self, id: hir::ExprId) -> Option<Expr> {
        let hir::Expr::Closure { args, arg_types, ret_type, body, closure_kind, capture_by } = &self.source[id] else {
            return None;
        };
        let is_move = *capture_by == CaptureBy::Value;
        let (params, body, is_async) = match *closure_kind {
            ClosureKind::Closure => (args.to_vec(), *body, false),
            ClosureKind::CoroutineClosure(CoroutineKind::Async) => {
                let (moves, body) = self.coroutine_parts(*body)?;
                (Some(self.moved_params(moves)).filter(|params| params.len() == args.len())?, body, true)
            }
            ClosureKind::Coroutine { kind: CoroutineKind::Async, source: CoroutineSource::Block } => {
                return Some(Expr::Async { is_move, body: self.expr(*body) });
            }
            ClosureKind::Coroutine { kind: CoroutineKind::Async, source: CoroutineSource::Fn } => {
                let (_, block) = self.coroutine_parts(id)?;
                if let (Some(own), Ok(_)) = (self.expr_origins.last_mut(), self.source_map.expr_syntax(block)) {
                    *own = Origin::Within(block.into());
                }
                return Some(Expr::Async { is_move: true, body: self.expr(block) });
            }
            _ => return None,
        };
        let signature = self.types.closure_signature(self.closure_binder(id), arg_types, *ret_type);
        Some(Expr::Closure(Closure { is_move, is_async, params: self.pats(&params), signature, body: self.expr(body) }))
    }

    /// The statements that move the parameters in, and the body as written.
    fn coroutine_parts(&self, coroutine: hir::ExprId) -> Option<(&'a [hir::Statement], hir::ExprId)> {
        let hir::Expr::Closure { body, .. } = self.source[coroutine] else { return None };
        let hir::Expr::Block { statements, tail, .. } = &self.source[body] else { return None };
        Some((statements, (*tail)?))
    }

    /// A pattern that is more than a name is bound in two steps with the same syntax. The second is as written.
    fn moved_params(&self, moves: &[hir::Statement]) -> Vec<hir::PatId> {
        let pattern = |statement: &hir::Statement| match *statement {
            hir::Statement::Let { pat, .. } => Some(pat),
            _ => None,
        };
        let mut params: Vec<_> = moves.iter().rev().filter_map(pattern).collect();
        params.dedup_by_key(|&mut pat| self.source_map.pat_syntax(pat).ok());
        params.reverse();
        params
    }

    /// The lifetimes of a `for<..>` before a closure, which only its syntax has.
    fn closure_binder(&self, id: hir::ExprId) -> Vec<Name> {
        let syntax = self.source_map.expr_syntax(id).ok().map(|source| source.to_node(self.db));
        let closure = syntax.and_then(|syntax| ast::ClosureExpr::cast(syntax.syntax().clone()));
        let declared = closure.and_then(|closure| closure.for_binder()?.generic_param_list());
        let lifetimes = declared.iter().flat_map(|list| list.lifetime_params()).filter_map(|param| param.lifetime());
        lifetimes.map(|lifetime| Name::new_lifetime(lifetime.text())).collect()
    }
}

//! Which of rustc's errors a failed goal is, and which expression it points at.

use opaque_solver::{ClosureKind, Flags, Kind, Node, Predicate, PredicateKind, Scalar, Site, Ty};

use super::Checker;
use crate::body::{Expr, ExprId, Path};
use crate::{ClosureFault, ProblemKind};

impl Checker<'_> {
    /// A callee's bound is laid on the one argument whose type it is about.
    pub(super) fn blamed_site(&self, site: Site, goal: Predicate) -> Site {
        let Node::Expr(id) = site.node else { return site };
        let args = match &self.body[ExprId(id)] {
            Expr::MethodCall { args, .. } => Some(args),
            _ => self.body.exprs.iter().find_map(|expr| match expr {
                Expr::Call { callee, args } if callee.0 == id => Some(args),
                _ => None,
            }),
        };
        let subject = self.infcx.resolve(goal.self_ty());
        let holds_subject = |arg: &&ExprId| {
            let ty = self.types.get(&(**arg).into()).map(|&ty| self.infcx.resolve(ty));
            ty.is_some_and(|ty| ty == subject || ty.args().contains(&subject))
        };
        match args.into_iter().flatten().filter(holds_subject).collect::<Vec<_>>()[..] {
            [&only] if site.owner == self.owner => self.site(only),
            _ => site,
        }
    }

    /// Why a closure or function lacks a trait of the `Fn` family, where rustc has a code for that.
    pub(super) fn closure_fault(&mut self, leaf: Predicate) -> Option<ClosureFault> {
        let PredicateKind::Trait(def) = leaf.kind else { return None };
        let (wanted, is_async) = self.infcx.cx.lang_of(def)?.callable()?;
        let (callee, inputs) = (leaf.self_ty(), *leaf.args.get(1)?);
        if matches!(callee.closure_parts().map(|it| it.kind.kind()), Some(Kind::ClosureKind(actual)) if actual > wanted)
        {
            return Some(ClosureFault::Kind);
        }
        let lends = callee.closure_parts().and_then(|it| it.kind.args().first().map(|lends| lends.kind()));
        if lends == Some(Kind::Const(Scalar::Bool(true))) && !is_async && wanted != ClosureKind::FnOnce {
            return Some(ClosureFault::Lends);
        }
        let arity = match callee.kind() {
            _ if inputs.kind() != Kind::Tuple => return None,
            Kind::FnDef(def) => self.program.signature(def).inputs.len(),
            _ => callee.closure_parts()?.signature.args().len().checked_sub(1)?,
        };
        if arity != inputs.args().len() {
            return Some(ClosureFault::ArgumentCount);
        }
        self.infcx.cx.rules.reports_closure_signature_mismatch().then_some(ClosureFault::Arguments)
    }

    /// Whether `goal` is what `Trait::name` asks of a `Self` that nothing gives.
    pub(super) fn lacks_self_type(&self, site: Site, goal: Predicate) -> bool {
        let Node::Expr(id) = site.node else { return false };
        matches!((&self.body[ExprId(id)], goal.kind), (Expr::Path(Path::Item { def, args }), PredicateKind::Trait(container))
            if self.program.item(*def).parent == Some(container) && args[0].kind() == Kind::Hole && goal.self_ty().is_general_var())
    }

    /// The problem, if two types differ only because a hidden type would have to contain itself.
    pub(super) fn containing_itself(&self, a: Ty, b: Ty) -> Option<ProblemKind> {
        let (var, ty) = if a.is_general_var() { (a, b) } else { (b, a) };
        let opaques = self.infcx.opaques_hiding(var);
        let opaque = *opaques.first().filter(|_| var.is_general_var())?;
        let found =
            ty.find(Flags::TYPE_VAR | Flags::OPAQUE, |part| (part == var || opaques.contains(&part)).then_some(part))?;
        let ty = ty.replace(Flags::TYPE_VAR, &mut |part| (part == var).then_some(opaque));
        Some(ProblemKind::WouldContainItself { ty, is_inferred: found == var })
    }
}

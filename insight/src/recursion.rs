//! The calls by which a hidden type comes to contain itself.

use opaque_solver::{DefId, Flags, Kind, Lang, Ty};
use opaque_typeck::body::{Expr, ExprId, Path};
use rustc_hash::FxHashSet;

use crate::body_view::BodyView;
use crate::terms::parts;

impl BodyView<'_, '_> {
    /// The calls and function paths that give an opaque of this body, or one that leads back to it.
    pub fn recursive_calls(&self) -> Vec<ExprId> {
        let own = self.cx.engine(self.owner).definable(self.owner);
        let leads_back = |&id: &ExprId| self.called(id).into_iter().any(|opaque| self.leads_to(opaque, &own));
        self.exprs().filter(leads_back).collect()
    }

    /// Whether a value goes straight into `Box::pin`.
    pub fn is_boxed(&self, id: ExprId) -> bool {
        let pointer = self.parent(id).and_then(|it| self.ty(it)?.args().first()?.def());
        pointer.is_some_and(|def| self.cx.is_lang(def, &[Lang::Box]))
    }

    /// Whether a call is of this very function, and no path through the body avoids it.
    pub fn always_recurses_at(&self, call: ExprId) -> bool {
        let is_direct = self.called(call).into_iter().any(|opaque| self.cx.owner(opaque) == self.owner);
        let branches = |id: ExprId| {
            matches!(self.body[id], Expr::If { .. } | Expr::Loop(_) | Expr::Logical { .. } | Expr::Closure(_))
                || matches!(self.body[id], Expr::Match { scrutinee, .. } if !self.is_within(call, scrutinee))
        };
        let may_leave_first = self.exprs().any(|id| id.0 < call.0 && matches!(self.body[id], Expr::Return(_)));
        let is_generic = !self.cx.program.generics(self.owner).params.iter().all(|param| param.is_lifetime());
        let has_same_arguments = || {
            let identity = |opaque| self.cx.identity(opaque).erase_regions();
            self.ty(call).is_some_and(|ty| ty.def().is_some_and(|def| ty.erase_regions() == identity(def)))
        };
        is_direct && !may_leave_first && !self.ancestors(call).any(branches) && (!is_generic || has_same_arguments())
    }

    /// The opaques in the signature of the function that `id` calls, or passes on by its path.
    fn called(&self, id: ExprId) -> Vec<DefId> {
        let is_callee =
            || self.parent(id).is_some_and(|it| matches!(self.body[it], Expr::Call { callee, .. } if callee == id));
        let own_opaques = |function: ExprId| match self.ty(function).map(Ty::kind) {
            Some(Kind::FnDef(def)) => self.cx.program.declared_opaques(def).to_vec(),
            _ => Vec::new(),
        };
        let returned_by = |name: &str| {
            let opaques = parts(self.ty(id).as_slice(), Flags::ALIAS).filter_map(|part| self.cx.as_opaque(part));
            opaques.filter(|&opaque| self.cx.name(self.cx.owner(opaque)) == name).collect::<Vec<_>>()
        };
        match &self.body[id] {
            // A trait's method gives the impl's opaque, which only the call's type tells.
            &Expr::Call { callee, .. } => match own_opaques(callee).first() {
                Some(&declared) if self.cx.is_in_trait(declared) => returned_by(&self.cx.name(self.cx.owner(declared))),
                _ => own_opaques(callee),
            },
            Expr::MethodCall { method, .. } => returned_by(method.name.as_str()),
            Expr::Path(Path::Item { .. } | Path::Member { .. }) if !is_callee() => own_opaques(id),
            _ => Vec::new(),
        }
    }

    fn leads_to(&self, start: DefId, goals: &[DefId]) -> bool {
        let krate = self.cx.program.item(self.owner).krate;
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(opaque) = pending.pop() {
            if goals.contains(&opaque) {
                return true;
            }
            // Another crate cannot name an opaque of this one.
            if self.cx.program.item(opaque).krate == krate && seen.insert(opaque) {
                for view in self.cx.defining_bodies(opaque).into_iter().filter_map(|body| self.cx.body_view(body)) {
                    pending.extend(view.exprs().flat_map(|id| view.called(id)));
                }
            }
        }
        false
    }
}

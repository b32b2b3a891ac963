//! The other places that a problem is about, whatever its words: a fault in a hidden type lies between the opaque, its
//! defining uses and their functions, and rustc puts it on one or another.

use opaque_solver::{DefId, Kind, Node, OpaqueOrigin, Site};
use opaque_typeck::{Problem, ProblemKind};

use crate::Remark;
use crate::analysis::Analysis;

/// How many defining uses one problem points at.
const MAX_USES: usize = 3;

impl Analysis<'_> {
    pub(super) fn related_places(&self, problem: &Problem, item: DefId) -> Vec<Remark> {
        match (&problem.kind, problem.culprit.opaque()) {
            (ProblemKind::AutoTraitCycle { in_defining_scope: false, .. }, Some(opaque)) => self.way_back(opaque, item),
            (ProblemKind::NotGeneralEnough { goal, .. }, _) => Vec::from_iter(self.callback_in(item, goal.self_ty())),
            (ProblemKind::UnfitClosure { goal, .. }, _) if let Kind::Closure(site) = goal.self_ty().kind() => {
                vec![Remark::new("this is the closure", self.head(site))]
            }
            (_, Some(opaque)) if self.is_about_the_definition(problem, opaque) => self.definition(problem, opaque),
            _ => Vec::new(),
        }
    }

    /// A problem stands at the call of a macro, which tells its expansions apart, but the line to change may be in
    /// the macro's rules.
    pub(super) fn written_by_macro(&self, problem: &Problem) -> Option<Remark> {
        self.source.locate(problem.site).filter(|place| place.is_generated)?;
        let written = self.source.locate_in_rules(problem.site)?;
        Some(Remark::new("the macro writes this code here", Some(written.into())))
    }

    fn is_about_the_definition(&self, problem: &Problem, opaque: DefId) -> bool {
        use ProblemKind::*;
        let Site { owner, node } = problem.site;
        let is_defined_here = || self.engine(owner).definable(owner).contains(&opaque);
        self.origin(opaque) != OpaqueOrigin::AsyncFn
            && match problem.kind {
                UnmetBound { .. } | UnfitClosure { .. } | Recursive if node == Node::Item => true,
                UnmetBound { .. } | UncapturedLifetime { .. } => self.is_of_alias(opaque) && is_defined_here(),
                Mismatch { .. } | ConflictingUses { .. } | ForeignParameter { .. } => is_defined_here(),
                ArgumentIsNoParameter { .. } | RepeatedArgument { .. } => true,
                _ => false,
            }
    }

    fn is_of_alias(&self, opaque: DefId) -> bool {
        matches!(self.origin(opaque), OpaqueOrigin::Alias | OpaqueOrigin::AssociatedType)
    }

    fn definition(&self, problem: &Problem, opaque: DefId) -> Vec<Remark> {
        let is_here = |site: &Site| problem.site.node == Node::Item || site.owner == problem.site.owner;
        let hidden = self.engine(opaque).hidden_type(opaque);
        let uses: Vec<Site> = hidden.uses.iter().map(|it| it.site).filter(is_here).take(MAX_USES).collect();
        let mut notes: Vec<Remark> =
            uses.iter().map(|&site| Remark::new("this defines the hidden type", self.head(site))).collect();
        let definer = Some(problem.site.owner).filter(|&it| !self.is_opaque(it)).or(uses.first().map(|it| it.owner));
        notes.extend(definer.filter(|_| self.is_of_alias(opaque)).map(|definer| {
            Remark::new(format!("`{}` is in the defining scope", self.member_name(definer)), self.item_span(definer))
        }));
        notes
    }

    /// Where the body behind `opaque` asks in turn about an opaque of `item`.
    fn way_back(&self, opaque: DefId, item: DefId) -> Vec<Remark> {
        let (engine, own) = (self.engine(item), self.engine(item).definable(item));
        let leaks =
            engine.definers(opaque).into_iter().flat_map(|body| engine.checked_body(body).leaks_relied_on.clone());
        let back = leaks.filter(|leak| own.contains(&leak.opaque)).take(1);
        back.flat_map(|leak| {
            let asks = format!("`{}` asks about {} here", self.member_name(leak.site.owner), self.title(leak.opaque));
            [Remark::new(asks, self.span(leak.site)), Remark::new("that is declared here", self.item_span(leak.opaque))]
        })
        .collect()
    }

    fn callback_in(&self, item: DefId, callback: opaque_solver::Ty) -> Option<Remark> {
        let view = self.body_view(item).filter(|_| matches!(callback.kind(), Kind::FnDef(_) | Kind::Closure(_)))?;
        let made = view.exprs().find(|&id| view.ty(id).is_some_and(|ty| ty.kind() == callback.kind()))?;
        Some(Remark::new("this fits the bound only for one lifetime at a time", self.head(view.site(made))))
    }
}

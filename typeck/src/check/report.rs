//! What becomes of a type error. One with a culprit is a problem; any other is only a gap, since this is no general
//! checker. Either way the types that depend on it become unknown.

use opaque_solver::{
    DefId, DefineOpaqueTypes, DefiningAnchor, Flags, Gap, InferCtxt, ItemKind, Kind, Mode, Node, Predicate,
    PredicateKind, Site, Ty, Verdict, limits,
};

use super::Checker;
use super::obligations::Obligation;
use crate::body::ExprId;
use crate::{Culprit, Operation, Problem, ProblemKind};

impl Checker<'_> {
    /// An opaque that `ty` names, or whose hidden type is a variable in it.
    pub(super) fn opaque_in(&self, ty: Ty) -> Option<DefId> {
        self.infcx.resolve(ty).find(Flags::ALIAS | Flags::TYPE_VAR | Flags::CLOSURE, |part| match part.kind() {
            Kind::Opaque(def) => Some(def),
            Kind::Projection(def) if self.program.item(def).kind == ItemKind::Opaque => Some(def),
            Kind::Var(..) | Kind::Coroutine(_) => self.infcx.opaques_hiding(part).first()?.def(),
            _ => None,
        })
    }

    pub(super) fn culprit_in(&self, ty: Ty) -> Option<Culprit> {
        self.opaque_in(ty).map(Culprit::Opaque).or_else(|| self.engine.culprit_in(self.infcx.resolve(ty)))
    }

    /// Records an error about `types`, and gives the unknown type that results. Without a `kind` it is no sure error.
    pub(super) fn report(
        &mut self,
        site: Site,
        culprit: Option<Culprit>,
        types: Ty,
        kind: Option<ProblemKind>,
        reason: &str,
    ) -> Ty {
        let types = self.infcx.resolve(types);
        // What looks like an error may come of the work that a limit cut short.
        let limit = limits::so_far().filter(|_| !matches!(kind, Some(ProblemKind::Overflow { .. })));
        let (kind, reason) = limit.map_or((kind, reason), |limit| (None, limit.reason.as_str()));
        let unknown = types.gap().map(Ty::from).unwrap_or_else(|| {
            let gap = Gap::new(reason, site);
            self.has_type_errors |= kind.is_some();
            let is_ambiguity =
                matches!(kind, Some(ProblemKind::UnknownType { .. } | ProblemKind::AmbiguousGoal { .. }));
            let named = || self.engine.named_culprit_in(types, self.owner).filter(|_| !is_ambiguity);
            let culprit = culprit.or(self.influence.at(site).map(Culprit::Opaque)).or_else(named);
            // The `dyn` type is the error, wherever it is written.
            if let Some((culprit, kind)) =
                culprit.zip(kind).filter(|_| self.engine.obstacle_in(types, self.owner).is_none())
            {
                self.problem(site, culprit, kind);
                self.reported.push(gap);
            }
            self.checked.gaps.push(gap);
            gap.into()
        });
        self.poison(types, unknown);
        unknown
    }

    pub(super) fn problem(&mut self, site: Site, culprit: impl Into<Culprit>, kind: ProblemKind) {
        let annotation_sites = match kind {
            ProblemKind::UnknownType { ty } => self.annotation_sites(ty),
            ProblemKind::AmbiguousGoal { goal } => self.annotation_sites(goal.as_tuple()),
            _ => Vec::new(),
        };
        self.add_problem(Problem { annotation_sites, ..Problem::new(site, culprit, kind) });
    }

    pub(super) fn add_problem(&mut self, new: Problem) {
        let is_repeat = |known: &Problem| known.site == new.site && known.culprit == new.culprit;
        if !self.body.has_syntax_errors && !self.problems.iter().any(is_repeat) {
            self.problems.push(new);
        }
    }

    pub(super) fn knows_its_surroundings(&self) -> bool {
        !self.body.has_unexpanded_macros && self.engine.knows_where_clauses(self.owner)
    }

    /// Whether an opaque's bounds are all understood, so that what they do not offer is not offered.
    fn knows_bounds(&self, culprit: Option<Culprit>) -> bool {
        culprit.and_then(Culprit::opaque).is_none_or(|def| {
            !self.program.item_bounds(def).iter().any(|it| matches!(it.kind, PredicateKind::Unknown(_)))
        })
    }

    pub(super) fn report_mismatch(&mut self, found: Ty, expected: Ty, at: Node) -> Ty {
        let (found, expected) = (self.infcx.resolve(found), self.infcx.resolve(expected));
        let types = Ty::tuple([expected, found]);
        let cause = if let Node::Expr(id) = at { self.expectation_causes.get(&ExprId(id)).copied() } else { None };
        let culprit = self.opaque_in(types).map(Culprit::Opaque).or(cause).or_else(|| self.culprit_in(types));
        let culprit = culprit.or_else(|| self.engine.named_culprit_in(first_difference(found, expected)?, self.owner));
        let outside_defining_scope = self.agree_if_definable(found, expected);
        let mismatch = ProblemKind::Mismatch { expected, found, outside_defining_scope };
        let kind = self.containing_itself(self.hidden_so_far(expected), found).unwrap_or(mismatch);
        self.report(self.site(at), culprit, types, Some(kind), "the types here do not match")
    }

    pub(super) fn report_missing_else(&mut self, found: Ty, at: ExprId) -> Ty {
        let found = self.infcx.resolve(found);
        let culprit = self.culprit_in(found).or(self.expectation_causes.get(&at).copied());
        self.report(self.site(at), culprit, found, Some(ProblemKind::MissingElse { found }), "an `else` is missing")
    }

    fn hidden_so_far(&self, ty: Ty) -> Ty {
        let mut entries = self.infcx.opaque_uses().iter();
        entries.rfind(|it| self.infcx.resolve(it.opaque) == ty).map_or(ty, |it| self.infcx.resolve(it.hidden))
    }

    /// Whether two types would agree if this body could define the aliases' opaques in them.
    fn agree_if_definable(&self, found: Ty, expected: Ty) -> bool {
        let types = Ty::tuple([found, expected]);
        let is_foreign_alias = |def| !self.definable.contains(&def) && crate::scope::is_alias(self.program, def);
        let Some(opaque) = types.find_opaque(is_foreign_alias) else { return false };
        let mut infcx = InferCtxt::new(self.infcx.cx, self.infcx.env(), Mode::new(DefiningAnchor::bind(&[opaque])));
        let types = types.replace(Flags::TYPE_VAR, &mut |part| part.is_var().then(|| infcx.fresh_ty()));
        infcx.equate(types.args()[0], types.args()[1], DefineOpaqueTypes::Yes).is_ok()
    }

    pub(super) fn report_unsupported(&mut self, operation: Operation, ty: Ty, at: impl Into<Node>) -> Ty {
        self.report_unsupported_in(None, operation, ty, at)
    }

    /// `around` is the culprit if `ty` has none.
    pub(super) fn report_unsupported_in(
        &mut self,
        around: Option<Culprit>,
        operation: Operation,
        ty: Ty,
        at: impl Into<Node>,
    ) -> Ty {
        let (ty, site) = (self.infcx.resolve(ty), self.site(at));
        let culprit = self.culprit_in(ty).or(around);
        // An abridged std may lack the method, or the impl of an operator for one of its own types.
        let is_method = matches!(operation, Operation::Method(_));
        let needs_no_impl = operation == Operation::Cast && matches!(ty.kind(), Kind::FnDef(_));
        let is_of_abridged = !needs_no_impl && self.engine.is_of_abridged_std(ty);
        let may_be_abridged = is_of_abridged || (is_method && self.engine.is_std_abridged());
        // A trait of any crate can add a method, or an operator for its own right-hand side. All else is up to the type's.
        let has_operand = matches!(operation, Operation::Binary | Operation::CompoundAssign | Operation::Index);
        let is_open = is_method || (has_operand && !ty.is_alias());
        let missing_impls = self.program.missing_impls(self.program.item(self.owner).krate);
        let missing_impls = missing_impls.filter(|_| is_open || self.engine.missing_impls_of_types(ty).is_some());
        let missing_impls = missing_impls.map(|anywhere| self.engine.missing_impls_of_types(ty).unwrap_or(anywhere));
        let is_sure =
            missing_impls.is_none() && self.knows_its_surroundings() && self.knows_bounds(culprit) && !may_be_abridged;
        let reason = match operation {
            Operation::Method(name) => format!("no method or associated item `{name}` was found"),
            Operation::AmbiguousMethod(name) => format!("several methods named `{name}` apply"),
            Operation::Field(name) => format!("no field `{name}` was found"),
            _ => "the operand's type does not support this operation".to_owned(),
        };
        let reason = missing_impls.map_or(reason.clone(), |gap| format!("{reason}, and {}", gap.reason.as_str()));
        self.report(site, culprit, ty, is_sure.then_some(ProblemKind::Unsupported { operation, ty }), &reason)
    }

    pub(super) fn report_unmet(&mut self, obligation: &Obligation) {
        let goal = self.infcx.resolve_predicate(obligation.goal);
        let failure = self.engine.failure(&mut self.infcx, goal);
        let leaf = failure.leaf();
        let normalized = self.infcx.probe(|infcx| infcx.normalize(leaf.as_tuple()));
        let opaque = obligation.bound_of.or_else(|| self.opaque_in(goal.as_tuple()));
        let culprit = (opaque.or_else(|| normalized.find_opaque(|_| true)).map(Culprit::Opaque))
            .or_else(|| self.culprit_in(goal.as_tuple()))
            .or_else(|| self.left_early_at(obligation.site));
        let (awaited, future) = (self.await_at(obligation.site), self.wanted_as_future(&failure));
        let culprit = culprit.or(awaited).or(future.map(|ty| Culprit::Type(self.owner, ty)));
        let kind = match leaf.kind {
            PredicateKind::AliasRelate | PredicateKind::NormalizesTo => {
                let (found, expected) = leaf.sides();
                Some(ProblemKind::Mismatch { expected, found, outside_defining_scope: false })
            }
            _ if self.engine.may_be_abridged(leaf) => None,
            _ if let Some(fault) = self.closure_fault(leaf) => Some(ProblemKind::UnfitClosure { goal: leaf, fault }),
            _ if failure.missing_impls.is_some() => None,
            _ if !(self.knows_bounds(culprit) && self.knows_its_surroundings()) => None,
            _ if goal.kind == PredicateKind::AliasRelate && obligation.cause.is_none() => {
                Some(ProblemKind::HiddenTypeUnfit { leaf })
            }
            _ if future == Some(leaf.self_ty()) && self.is_future_trait(leaf.kind) => {
                Some(ProblemKind::NotAFuture { ty: leaf.self_ty(), is_awaited: awaited.is_some() })
            }
            _ => Some(ProblemKind::UnmetBound { goal: failure.outermost_bound(), leaf }),
        };
        let site = self.blamed_site(obligation.site, goal);
        if let (PredicateKind::Trait(def), Some(_), Some(culprit)) = (leaf.kind, &kind, culprit)
            && self.program.trait_flags(def).is_auto
        {
            // The later pass follows it to the part that lacks the trait.
            let asked_at = obligation.site;
            return self.assumed.push(super::AssumedGoal { goal, site, asked_at, bound_of: culprit.opaque() });
        }
        let is_async_call = matches!(leaf.kind, PredicateKind::Trait(def)
            if self.infcx.cx.lang_of(def).and_then(|it| it.callable()).is_some_and(|(_, is_async)| is_async));
        let callback = is_async_call.then(|| Culprit::Type(self.owner, leaf.self_ty()));
        let culprit = culprit.or_else(|| self.opaque_made_at(obligation.site)).or(callback);
        let reason = match failure.missing_impls.filter(|_| kind.is_none()) {
            Some(gap) => format!("no impl for a bound here was found, and {}", gap.reason.as_str()),
            None => "a trait bound needed here does not hold".to_owned(),
        };
        self.report(site, culprit, goal.as_tuple(), kind, &reason);
    }

    /// The opaque of the function that is named here. It is a type only if that function's where-clauses hold.
    pub(super) fn opaque_made_at(&self, site: Site) -> Option<Culprit> {
        let function = *self.instantiated.get(&site.node)?;
        self.program.declared_opaques(function).first().copied().map(Culprit::Opaque)
    }

    pub(super) fn report_overflow(&mut self, obligation: &Obligation) {
        let goal = self.infcx.resolve_predicate(obligation.goal);
        let recursive = goal.as_tuple().find_opaque(|def| self.definable.contains(&def)).map(Culprit::Opaque);
        let kind = recursive.map(|_| ProblemKind::Overflow { goal });
        self.report(obligation.site, recursive, goal.as_tuple(), kind, limits::OVERFLOW);
    }

    /// `slot` is the part of a closure's type that could not take what the closure captures.
    pub(super) fn report_capture_of_itself(&mut self, closure: Ty, slot: Ty, at: ExprId) {
        let closure = self.infcx.resolve(closure);
        if let Some(opaque) = self.infcx.opaques_hiding(closure).first().filter(|_| self.infcx.shallow(slot).is_var()) {
            let kind = ProblemKind::WouldContainItself { ty: closure, is_inferred: false };
            self.report(
                self.site(at),
                opaque.def().map(Culprit::Opaque),
                slot,
                Some(kind),
                "the hidden type contains itself",
            );
        }
    }

    pub(super) fn report_related_siblings(&mut self, site: Site) {
        for (opaque, other) in self.infcx.take_related_siblings() {
            self.problem(site, opaque, ProblemKind::HiddenTypeIsSiblingOpaque { other });
        }
    }

    /// Whether the two sides of an `AliasRelate` can be one type. An unmet item bound is left for later.
    pub(super) fn may_relate(engine: &crate::Engine<'_>, infcx: &mut InferCtxt<'_>, goal: Predicate) -> bool {
        infcx.probe(|infcx| infcx.evaluate(goal).verdict) != Verdict::Fails
            || engine.failure(infcx, goal).leaf().is_bound()
    }
}

/// The outermost parts that keep two types apart, as a pair.
fn first_difference(a: Ty, b: Ty) -> Option<Ty> {
    match a.kind() == b.kind() {
        _ if a.is_var() || b.is_var() || a.is_region() => None,
        true => a.args().into_iter().zip(b.args()).find_map(|(a, b)| first_difference(a, b)),
        false => Some(Ty::tuple([a, b])),
    }
}

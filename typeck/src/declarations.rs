//! Declarations that are wrong because of an opaque in them, whatever it hides.

use opaque_solver::{
    DefId, DefiningAnchor, Flags, InferCtxt, ItemKind, Kind, Lang, Mode, Predicate, PredicateKind, Region, Site, Ty,
};

use crate::scope::is_alias;
use crate::{Culprit, Engine, Problem, ProblemKind};

impl Engine<'_> {
    pub(crate) fn faulty_declaration(&self, item: DefId) -> Option<Problem> {
        match self.program.item(item).kind {
            ItemKind::Fn => self
                .incomplete_use_bound(item)
                .or_else(|| self.unlisted_lifetime(item))
                .or_else(|| self.signature_unlike_trait(item))
                .or_else(|| self.return_unlike_trait(item))
                .or_else(|| self.captures_more_than_trait(item))
                .or_else(|| self.promise_in_a_cycle(item)),
            ItemKind::Impl => self.impl_for_opaque(item),
            _ => None,
        }
    }

    pub(crate) fn misuses(&self, item: DefId) -> impl Iterator<Item = Problem> {
        self.program.misused_impl_traits(item).into_iter().map(move |(node, misuse)| {
            Problem::new(Site { owner: item, node }, Culprit::Misplaced(item), ProblemKind::Misused(misuse))
        })
    }

    fn unlisted_lifetime(&self, item: DefId) -> Option<Problem> {
        self.program.declared_opaques(item).iter().find_map(|&opaque| {
            let captured = self.program.opaque(opaque).identity.args();
            let bounds = self.program.item_bounds(opaque);
            let bounded =
                |ty| std::iter::successors(Some(ty), |ty: &Ty| ty.args().first().copied().filter(|_| ty.is_alias()));
            let of_it = bounds.iter().filter(|bound| bounded(bound.self_ty()).any(|it| it.def() == Some(opaque)));
            let named = Ty::tuple(of_it.flat_map(|bound| bound.args.into_iter().skip(1)));
            // That of a trait's method is an associated type, which has all the lifetimes of the trait.
            let of_trait = self.program.item(item).parent.filter(|&it| self.program.item(it).kind == ItemKind::Trait);
            let inherited = of_trait.into_iter().flat_map(|it| self.program.generics(it).identity());
            let named = Ty::tuple([named].into_iter().chain(inherited));
            let lifetime = lifetime_in(named, &|it| !captured.contains(&it), &|ty| ty.is_alias())?;
            Some(Problem::new(Site::item(opaque), opaque, ProblemKind::UnlistedLifetime { lifetime }))
        })
    }

    /// Callers through the trait rely on what its `impl Trait` does not borrow.
    fn captures_more_than_trait(&self, method: DefId) -> Option<Problem> {
        let program = self.program;
        let (declared, impl_def) = self.declaration_of(method)?;
        let inherited = program.generics(impl_def).params.len();
        program.declared_opaques(declared.def).iter().find_map(|&promised| {
            let alias = self.as_seen_by_impl(promised, impl_def)?.0;
            let returned = self.normalized(alias, method).filter(|ty| ty.kind() != alias.kind())?;
            let outlives_static = |def: DefId| {
                let is_it = |bound: &Predicate| {
                    bound.kind == PredicateKind::Outlives
                        && bound.self_ty().def() == Some(def)
                        && bound.sides().1 == Region::Static.into()
                };
                self.cx().implied_bounds(Kind::Opaque(def)).iter().chain(&*program.item_bounds(def)).any(is_it)
            };
            let is_promised_static = outlives_static(promised);
            let allowed = program.opaque(promised).identity.subst(&alias.args()).args();
            let is_own = |lifetime: Ty| lifetime.param().is_some_and(|it| it.index as usize >= inherited);
            let has_where_clause = |lifetime: Ty| {
                self.env(method)
                    .clauses()
                    .iter()
                    .any(|it| it.kind == PredicateKind::Outlives && it.self_ty() == lifetime)
            };
            let is_excess =
                |it: Ty| is_own(it) && !has_where_clause(it) && (is_promised_static || !allowed.contains(&it));
            let is_covered = |ty: Ty| match ty.kind() {
                Kind::Opaque(def) => is_promised_static && outlives_static(def),
                _ => ty.is_alias(),
            };
            let lifetime = lifetime_in(returned, &is_excess, &is_covered)?;
            let own = returned.find_opaque(|def| program.item(def).parent == Some(method));
            let kind = ProblemKind::CapturesMoreThanTrait { lifetime, is_promised_static };
            Some(Problem::new(Site::item(own.unwrap_or(method)), own.unwrap_or(promised), kind))
        })
    }

    fn incomplete_use_bound(&self, item: DefId) -> Option<Problem> {
        self.program.declared_opaques(item).iter().find_map(|&opaque| {
            let kind = ProblemKind::UnlistedParameter { param: self.program.unlisted_parameter(opaque)? };
            Some(Problem::new(Site::item(opaque), opaque, kind))
        })
    }

    /// An impl may return any type where its trait has `impl Trait`, and nowhere else.
    fn return_unlike_trait(&self, method: DefId) -> Option<Problem> {
        let program = self.program;
        let (declared, impl_def) = self.declaration_of(method)?;
        let (own, promised) = (program.declared_opaques(method), program.declared_opaques(declared.def));
        let opaque = *own.first().or(promised.first())?;
        let [expected, found] = [declared.def, method].map(|def| program.signature(def).output);
        let expected = expected.subst(&self.trait_method_args(declared.def, impl_def)?.0);
        let named = || self.normalized(expected, method).filter(|ty| !ty.has(Flags::OPAQUE));
        let expected = promised.is_empty().then(named).flatten().unwrap_or(expected);
        let kind = ProblemKind::ReturnUnlikeTrait { expected, found, is_opaque_misplaced: !own.is_empty() };
        shapes_differ(expected, found, &own).then_some(Problem::new(Site::item(method), opaque, kind))
    }

    /// A call through the trait waits until the impl is known to keep the trait's promises. An auto trait that the
    /// impl leaves to leak is known only from this body.
    fn promise_in_a_cycle(&self, method: DefId) -> Option<Problem> {
        let program = self.program;
        let opaque = *program.declared_opaques(method).first()?;
        let promised = *program.declared_opaques(self.declaration_of(method)?.0.def).first()?;
        let declared = self.cx().implied_bounds(Kind::Opaque(opaque));
        let auto_trait = program.item_bounds(promised).iter().find_map(|bound| match bound.kind {
            PredicateKind::Trait(def)
                if program.trait_flags(def).is_auto && bound.self_ty().def() == Some(promised) =>
            {
                declared.iter().all(|own| own.kind != bound.kind).then_some(def)
            }
            _ => None,
        })?;
        // Only the old solver leaves the opaque itself as the type of a call.
        let checked = self.with_solver(opaque_solver::Solver::Old).checked_body(method);
        let calls = checked.types.iter().filter(|(_, ty)| ty.kind() == Kind::Opaque(opaque));
        let node = calls.map(|(&node, _)| node).max().filter(|_| self.is_whole(method))?;
        let goal = Predicate::implements(auto_trait, [program.opaque(opaque).identity]);
        let kind = ProblemKind::AutoTraitCycle { goal, in_defining_scope: false };
        Some(Problem::new(Site { owner: method, node }, opaque, kind))
    }

    /// An alias's opaque counts as a type of no crate, so only a trait of this one may be implemented for it.
    fn impl_for_opaque(&self, impl_def: DefId) -> Option<Problem> {
        let program = self.program;
        let (header, krate) = (program.impl_header(impl_def), program.item(impl_def).krate);
        let Kind::Opaque(opaque) = header.args[0].kind() else { return None };
        let is_ours = |def: DefId| program.item(def).krate == krate;
        let may_be_ours = |part: Ty| part.is_unknown() || (!part.is_alias() && part.def().is_some_and(is_ours));
        let has_own_argument = header.args.into_iter().any(|arg| any_part(arg, &may_be_ours));
        let is_allowed = header.trait_def.is_some_and(|def| is_ours(def) || has_own_argument);
        let is_inherent = header.trait_def.is_none() && !program.implements_a_trait(impl_def);
        let kind = ProblemKind::ImplForOpaque { trait_def: header.trait_def };
        let is_wrong = is_inherent || (header.trait_def.is_some() && !is_allowed);
        is_wrong.then_some(Problem::new(Site::item(impl_def), opaque, kind))
    }

    /// The where-clauses of the types in a signature hold for the opaques in it, and those of an alias for its arguments.
    pub(crate) fn ill_formed_signature(&self, function: DefId) -> Option<Problem> {
        let program = self.program;
        let (inputs, output) = self.body_signature(function);
        let types = Ty::tuple(inputs.into_iter().chain([output])).erase_regions();
        let declared = program.declared_opaques(function);
        let opaque = types.find_opaque(|_| true).or(declared.first().copied())?;
        let mut goals = self.requirements(types, Flags::OPAQUE);
        goals.extend(declared.iter().flat_map(|&it| self.requirements_of_bounds(it)));
        if output.is_alias() && self.program.has_body(function) {
            goals.extend(program.lang_item(Lang::Sized).map(|sized| Predicate::implements(sized, [output])));
        }
        let mut infcx = InferCtxt::new(self.cx(), self.env(function), Mode::new(DefiningAnchor::Error));
        let site = Site::item(if is_alias(program, opaque) { function } else { opaque });
        self.first_unmet(&mut infcx, goals, function, site, opaque)
    }

    /// What must hold for the types in an opaque's bounds. Those that name an opaque are checked with its hidden type.
    fn requirements_of_bounds(&self, opaque: DefId) -> Vec<Predicate> {
        let bounds = self.program.item_bounds(opaque);
        let written = bounds.iter().flat_map(|bound| bound.args.into_iter().skip(1));
        let plain = written.filter(|&ty| self.culprit_in(ty).is_none());
        self.requirements(Ty::tuple(plain).erase_regions(), Flags::TYPE_PARAM)
    }
}

/// The first lifetime parameter in `ty` that is `wanted`, outside the parts that are `passed_over`.
fn lifetime_in(ty: Ty, wanted: &dyn Fn(Ty) -> bool, passed_over: &dyn Fn(Ty) -> bool) -> Option<Ty> {
    match ty.kind() {
        Kind::Region(Region::Param(_)) => wanted(ty).then_some(ty),
        _ if passed_over(ty) => None,
        _ => ty.args().into_iter().find_map(|arg| lifetime_in(arg, wanted, passed_over)),
    }
}

pub(crate) fn any_part(ty: Ty, test: &impl Fn(Ty) -> bool) -> bool {
    test(ty) || ty.args().into_iter().any(|arg| any_part(arg, test))
}

/// Whether an impl's return type cannot be its trait's, whatever the associated types stand for.
fn shapes_differ(in_trait: Ty, in_impl: Ty, own_opaques: &[DefId]) -> bool {
    match (in_trait.kind(), in_impl.kind()) {
        (Kind::Projection(_) | Kind::Unknown(_) | Kind::Region(_) | Kind::Dyn | Kind::Const(_), _) => false,
        (_, Kind::Opaque(def)) => own_opaques.contains(&def),
        (_, Kind::Projection(_) | Kind::Unknown(_)) | (Kind::Opaque(_), _) => false,
        (left, right) => {
            let mut pairs = in_trait.args().into_iter().zip(in_impl.args());
            left != right || pairs.any(|(left, right)| shapes_differ(left, right, own_opaques))
        }
    }
}

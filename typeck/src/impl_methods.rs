//! An impl's method must have the signature of its trait's, and may ask no more of its callers.

mod lifetimes;

use opaque_solver::{
    DefId, DefiningAnchor, Env, Flags, InferCtxt, Kind, Lang, Mode, ParamKind, Predicate, PredicateKind, Region, Site,
    Ty, Verdict,
};

use crate::{Culprit, Engine, Problem, ProblemKind, Unlikeness};

impl Engine<'_> {
    /// `None` also if neither method has an opaque or returns a future, which leaves the error to rustc.
    pub(crate) fn signature_unlike_trait(&self, method: DefId) -> Option<Problem> {
        let (declared, _) = self.declaration_of(method)?;
        let opaque = |it| self.program.declared_opaques(it).first().copied().map(Culprit::from);
        let future = || self.named_culprit_in(self.program.signature(method).output, method);
        let culprit = opaque(method).or_else(|| opaque(declared.def)).or_else(future)?;
        Some(Problem::new(Site::item(method), culprit, ProblemKind::SignatureUnlikeTrait(self.unlikeness(method)?)))
    }

    pub(crate) fn unlikeness(&self, method: DefId) -> Option<Unlikeness> {
        let program = self.program;
        let (declared, impl_def) = self.declaration_of(method)?;
        let [in_trait, in_impl] = [declared.def, method].map(|it| program.signature(it));
        let is_understood = self.knows_where_clauses(method)
            && self.knows_where_clauses(declared.def)
            && !program.impl_header(impl_def).args.has(Flags::UNKNOWN)
            && [in_trait, in_impl].iter().all(|it| !it.inputs.has(Flags::UNKNOWN) && !it.output.has(Flags::UNKNOWN));
        if !is_understood || self.has_another_form(method) {
            return None;
        }
        let early_lifetimes = |def| {
            let generics = program.generics(def);
            generics.params[generics.parent_count..].iter().filter(|it| it.kind == ParamKind::Lifetime).count()
        };
        if early_lifetimes(declared.def) != early_lifetimes(method) {
            return Some(Unlikeness::Lifetimes);
        }
        let (args, _) = self.trait_method_args(declared.def, impl_def)?;
        let inherited = program.predicates(impl_def);
        let promised = Vec::from_iter(program.predicates(declared.def).iter().map(|it| it.subst(&args)));
        // That `Self` has the trait is known from the impl, which also tells its associated types.
        let own_trait = program.impl_header(impl_def).trait_def.map(PredicateKind::Trait);
        let is_the_impl = |it: &Predicate| Some(it.kind) == own_trait && it.args == program.impl_header(impl_def).args;
        let clauses = inherited.iter().copied().chain(promised.into_iter().filter(|it| !is_the_impl(it)));
        let env = Env::new(self.cx(), program.impl_scope(method), Vec::from_iter(clauses));
        let mut infcx = InferCtxt::new(self.cx(), env, Mode::new(DefiningAnchor::Error));
        let mut own = program.predicates(method).to_vec().into_iter().filter(|it| !inherited.contains(it));
        let stricter = own.find(|&clause| !self.follows(&mut infcx, clause));
        let has_opaques = [method, declared.def].iter().any(|&it| !program.declared_opaques(it).is_empty());
        let other_type = || {
            let mut inputs = in_trait.inputs.subst(&args).into_iter().zip(in_impl.inputs).enumerate();
            let input = inputs.find(|&(_, (expected, found))| differ(&mut infcx, expected, found));
            let (expected, found) = (in_trait.output.subst(&args), in_impl.output);
            let output =
                (!has_opaques && differ(&mut infcx, expected, found)).then_some(Unlikeness::Output { expected, found });
            input.map(|(index, (expected, found))| Unlikeness::Input { index, expected, found }).or(output)
        };
        let not_async = || {
            let is_plain =
                || program.declared_opaques(method).is_empty() && !self.may_be_future(in_impl.output, method);
            (self.is_async_fn(declared.def) && is_plain()).then_some(Unlikeness::NotAsync)
        };
        let other_lifetime = || self.unmet_outlives_of_method(method, declared.def, args);
        stricter.map(Unlikeness::Stricter).or_else(other_type).or_else(not_async).or_else(other_lifetime)
    }

    /// Whether a method differs from its trait's in `self`, `unsafe`, or the number of its parameters or types.
    pub(crate) fn has_another_form(&self, method: DefId) -> bool {
        let (program, Some((declared, impl_def))) = (self.program, self.declaration_of(method)) else { return false };
        let counts = |def| {
            let generics = program.generics(def);
            let types = generics.params[generics.parent_count..].iter().filter(|it| !it.is_lifetime());
            (program.signature(def).inputs.len(), types.count())
        };
        let is_unsafe = |def| program.signature(def).header.is_unsafe;
        counts(method) != counts(declared.def)
            || (is_unsafe(method) && !is_unsafe(declared.def))
            || program.members(impl_def).iter().any(|it| it.def == method && it.kind != declared.kind)
    }

    /// Of the clauses about lifetimes, only `T: 'static` is checked.
    pub(crate) fn follows(&self, infcx: &mut InferCtxt<'_>, clause: Predicate) -> bool {
        if clause.kind == PredicateKind::Outlives {
            let (longer, shorter) = clause.sides();
            let is_bounded = |it: &Predicate| it.kind == clause.kind && it.self_ty().has(Flags::TYPE_PARAM);
            let is_checked = matches!(longer.kind(), Kind::Param(_)) && shorter == Region::Static.into();
            let mut assumed = infcx.env().clauses().iter().filter(|it| is_bounded(it));
            return !is_checked || assumed.any(|it| self.outer_components(it.self_ty()).contains(&longer));
        }
        let goal = clause.map(Ty::erase_regions);
        infcx.probe(|infcx| infcx.evaluate(goal).verdict) != Verdict::Fails
            || self.failure(infcx, goal).missing_impls.is_some()
    }

    fn may_be_future(&self, ty: Ty, within: DefId) -> bool {
        let Some(future) = self.program.lang_item(Lang::Future) else { return true };
        let goal = Predicate::implements(future, [ty.erase_regions()]);
        let mut infcx = self.following_leaks(within);
        infcx.evaluate(goal).verdict != Verdict::Fails || self.failure(&mut infcx, goal).missing_impls.is_some()
    }
}

fn differ(infcx: &mut InferCtxt<'_>, expected: Ty, found: Ty) -> bool {
    let may_be_defined = Ty::tuple([expected, found]).has(Flags::OPAQUE);
    !may_be_defined
        && infcx.probe(|infcx| {
            let sides = [expected, found].map(|ty| infcx.normalize(ty.erase_regions()));
            infcx.equate_args(&sides[..1], &sides[1..]).and_then(|()| infcx.solve_goals()).is_err()
        })
}

//! An impl must be there only once, and give what its trait asks: members, supertraits, where-clauses, and the bounds
//! of its associated types.

use opaque_solver::{
    DefId, DefiningAnchor, Flags, Gap, Head, InferCtxt, ItemKind, Kind, Member, MemberKind, Mode, ParamKind, Predicate,
    PredicateKind, Site, Ty,
};
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::declarations::any_part;
use crate::engine::LEFT_TO_RUSTC;
use crate::regions::Outlives;

impl Engine<'_> {
    pub(crate) fn is_impl(&self, item: DefId) -> bool {
        self.program.item(item).kind == ItemKind::Impl
    }

    pub(crate) fn check_impl_header(&self, impl_def: DefId) -> Option<Gap> {
        let header = self.program.impl_header(impl_def);
        let is_understood = !header.args.has(Flags::UNKNOWN | Flags::OPAQUE)
            && header.trait_def.is_some() == self.program.implements_a_trait(impl_def)
            && self.knows_where_clauses(impl_def);
        let falls_short = |def| self.lacks_a_member(impl_def, def) || self.misses_a_bound(impl_def, def);
        let is_wrong = || self.repeats(impl_def) || header.trait_def.is_some_and(falls_short);
        (is_understood && !header.is_negative && is_wrong()).then(|| Gap::new(LEFT_TO_RUSTC, Site::item(impl_def)))
    }

    /// Whether the impl, or one of its members, is there twice. Impls that overlap only in part are not found.
    fn repeats(&self, impl_def: DefId) -> bool {
        let program = self.program;
        let (header, scope) = (program.impl_header(impl_def), program.impl_scope(impl_def));
        let Some(head) = Head::of(header.args[0]) else { return false };
        let all = match header.trait_def {
            Some(trait_def) => program.trait_impls(scope, trait_def, Some(head)),
            None => program.inherent_impls(scope, head),
        };
        let is_twin = |&other: &DefId| {
            other != impl_def
                && program.item(other).krate == program.item(impl_def).krate
                && program.impl_header(other) == header
                && program.predicates(other) == program.predicates(impl_def)
        };
        let twins = Vec::from_iter(all.iter().copied().filter(is_twin));
        let names =
            |it: DefId| program.members(it).to_vec().into_iter().map(|it| (it.name, it.kind == MemberKind::Type));
        let mut seen = FxHashSet::from_iter(twins.iter().copied().flat_map(names));
        (header.trait_def.is_some() && !twins.is_empty()) || names(impl_def).any(|name| !seen.insert(name))
    }

    /// A member with a where-clause on `Self` may be left out where that does not hold.
    fn lacks_a_member(&self, impl_def: DefId, trait_def: DefId) -> bool {
        let (program, own) = (self.program, self.program.members(impl_def));
        let (inherited, self_ty) = (program.predicates(trait_def), program.generics(trait_def).identity()[0]);
        let is_required = |member: &Member| {
            let has_default = match member.kind {
                MemberKind::Type => program.declared_type(member.def).is_some(),
                _ => program.has_body(member.def),
            };
            !has_default
                && program.predicates(member.def).iter().all(|it| inherited.contains(it) || it.self_ty() != self_ty)
        };
        let declared = program.members(trait_def);
        let mut missing = declared.iter().filter(|member| own.iter().all(|it| it.name != member.name));
        missing.any(is_required)
            && !program.is_abridged(program.item(trait_def).krate)
            && program.missing_own_impls(program.item(impl_def).krate).is_none()
    }

    fn misses_a_bound(&self, impl_def: DefId, trait_def: DefId) -> bool {
        let args = self.program.impl_header(impl_def).args;
        let mut infcx = InferCtxt::new(self.cx(), self.env(impl_def), Mode::new(DefiningAnchor::Error));
        self.asked_by(trait_def).into_iter().map(|it| it.subst(&args)).any(|clause| match clause.kind {
            PredicateKind::Outlives => self.has_unbounded_parameter(clause.self_ty(), impl_def),
            _ => !self.follows(&mut infcx, clause) && !self.may_be_abridged(clause),
        })
    }

    /// An associated type with parameters or where-clauses of its own is left out.
    fn asked_by(&self, trait_def: DefId) -> Vec<Predicate> {
        let program = self.program;
        let mut clauses = program.predicates(trait_def).to_vec();
        let is_plain = |def: &DefId| {
            program.generics(*def).params.len() == program.generics(trait_def).params.len()
                && program.predicates(*def).len() == clauses.len()
        };
        let members = program.members(trait_def);
        let types = members.iter().filter(|it| it.kind == MemberKind::Type).map(|it| it.def).filter(is_plain);
        let bounds = Vec::from_iter(types.flat_map(|def| program.item_bounds(def).to_vec()));
        clauses.retain(|it| *it != Predicate::implements(trait_def, program.generics(trait_def).identity()));
        clauses.extend(program.super_predicates(trait_def).iter().copied().chain(bounds));
        clauses
    }

    /// Whether `ty` holds a type parameter that nothing in the impl bounds by any lifetime.
    fn has_unbounded_parameter(&self, ty: Ty, impl_def: DefId) -> bool {
        let is_type = |part: &Ty| match part.kind() {
            Kind::Param(param) => self.program.generics(impl_def).params[param.index as usize].kind != ParamKind::Const,
            _ => false,
        };
        self.outer_components(ty).into_iter().filter(is_type).any(|param| {
            let given = self.outlives_given(impl_def, Ty::tuple(self.program.impl_header(impl_def).args));
            !given.iter().any(|&(longer, _): &Outlives| any_part(longer, &|it| it == param))
        })
    }
}

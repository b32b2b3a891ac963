//! An impl must be there only once, and give what its trait asks: members, supertraits, where-clauses, and the bounds
//! of its associated types. An impl of `Drop` must cover its whole type, and a derive needs its trait on each field.

use opaque_solver::{
    Args, DefId, Env, Flags, Head, Kind, Lang, Member, MemberKind, Predicate, PredicateKind, Region, Ty,
};
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::declarations::any_part;
use crate::regions::Outlives;

impl Engine<'_> {
    pub(crate) fn error_in_impl(&self, impl_def: DefId) -> bool {
        let header = self.program.impl_header(impl_def);
        let is_understood = !header.args.has(Flags::UNKNOWN | Flags::OPAQUE)
            && header.trait_def.is_some() == self.program.implements_a_trait(impl_def);
        let falls_short = |def| {
            self.lacks_a_member(impl_def, def)
                || self.misses_a_bound(impl_def, def)
                || (Some(def) == self.program.lang_item(Lang::Drop) && self.is_narrower_than_its_type(impl_def))
        };
        is_understood && !header.is_negative && (self.repeats(impl_def) || header.trait_def.is_some_and(falls_short))
    }

    pub(crate) fn error_in_derive(&self, derive: DefId) -> bool {
        let header = self.program.impl_header(derive);
        let (Some(trait_def), Some(adt)) = (header.trait_def, header.args[0].def()) else { return false };
        let lacks_it = |ty: Ty| {
            let goal = Predicate::implements(trait_def, Args::from_iter(header.args.into_iter().map(|_| ty)));
            !ty.has(Flags::OPAQUE) && self.surely_fails(goal, self.env(derive))
        };
        self.program.adt(adt).fields().any(|field| lacks_it(field.ty)) || self.misses_a_bound(derive, trait_def)
    }

    fn is_narrower_than_its_type(&self, impl_def: DefId) -> bool {
        let (program, ty) = (self.program, self.program.impl_header(impl_def).args[0]);
        let Kind::Adt(adt) = ty.kind() else { return false };
        let is_parameter = |arg: &Ty| matches!(arg.kind(), Kind::Param(_) | Kind::Region(Region::Param(_)));
        let distinct = FxHashSet::from_iter(ty.args().into_iter().filter(is_parameter));
        let given = Vec::from_iter(program.predicates(adt).iter().map(|it| it.subst(&ty.args())));
        let env = Env::new(self.cx(), program.impl_scope(impl_def), given);
        let asks_more = || program.predicates(impl_def).iter().any(|&clause| self.surely_fails(clause, env));
        // One more parameter can only be a name for an associated type.
        let is_comparable = self.knows_where_clauses(adt) && program.generics(impl_def).params.len() == distinct.len();
        distinct.len() < ty.args().len() || (is_comparable && asks_more())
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
        self.asked_by(trait_def).into_iter().map(|it| it.subst(&args)).any(|clause| match clause.kind {
            PredicateKind::Outlives => self.has_unbounded_parameter(clause.self_ty(), impl_def),
            _ => self.surely_fails(clause, self.env(impl_def)),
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
        let generics = self.program.generics(impl_def);
        let given = self.outlives_given(impl_def, Ty::tuple(self.program.impl_header(impl_def).args));
        let is_bounded = |param| given.iter().any(|&(longer, _): &Outlives| any_part(longer, &|it| it == param));
        self.outer_components(ty).into_iter().any(|part| generics.has_type_parameter(part) && !is_bounded(part))
    }
}

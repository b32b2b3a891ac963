//! The types and bounds that an item declares must meet the where-clauses of what they name. Lifetimes are left out.

use opaque_solver::{DefId, DefiningAnchor, Env, Flags, InferCtxt, ItemKind, Kind, Mode, Predicate, PredicateKind, Ty};
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::scope::is_alias;

impl Engine<'_> {
    /// Whether rustc rejects what an item declares, outside its body and its members.
    pub(crate) fn error_in_declaration(&self, item: DefId) -> bool {
        let by_kind = || match self.program.item(item).kind {
            ItemKind::Fn => self.has_another_form(item) || self.unlikeness(item).is_some(),
            ItemKind::Impl => self.error_in_impl(item),
            ItemKind::Adt => self.program.derives_over_fields(item).into_iter().any(|it| self.error_in_derive(it)),
            _ => false,
        };
        self.knows_where_clauses(item) && self.problems(item).is_empty() && (self.is_ill_formed(item) || by_kind())
    }

    fn is_ill_formed(&self, item: DefId) -> bool {
        let (program, env) = (self.program, self.env(item));
        let inherited = program.item(item).parent.map(|parent| program.predicates(parent)).unwrap_or_default();
        let (mut types, mut goals, mut seen) = (self.declared_types(item), Vec::new(), FxHashSet::default());
        for clause in program.predicates(item).iter().filter(|it| !inherited.contains(it)) {
            types.extend(clause.args);
            if let PredicateKind::Trait(def) = clause.kind {
                goals.extend(self.where_clauses_for(def, clause.as_tuple()));
            }
        }
        while let Some(ty) = types.pop() {
            if seen.insert(ty) {
                goals.extend(self.own_requirements(ty));
                types.extend(ty.args());
            }
        }
        goals.into_iter().any(|goal| !goal.args.has(Flags::OPAQUE) && self.surely_fails(goal, env))
    }

    /// A free alias is checked only where it is used.
    fn declared_types(&self, item: DefId) -> Vec<Ty> {
        let program = self.program;
        match program.item(item).kind {
            ItemKind::Fn | ItemKind::Const | ItemKind::Static => {
                let (inputs, output) = self.body_signature(item);
                inputs.into_iter().chain([output]).collect()
            }
            ItemKind::Adt => program.adt(item).fields().map(|it| it.ty).collect(),
            ItemKind::Impl => program.impl_header(item).args.to_vec(),
            ItemKind::TypeAlias if program.item(item).parent.is_some() => Vec::from_iter(program.declared_type(item)),
            _ => Vec::new(),
        }
    }

    /// What must hold for the parts of `ty` that have `flags` to be types at all.
    pub(crate) fn requirements(&self, ty: Ty, flags: Flags) -> Vec<Predicate> {
        let mut goals = Vec::new();
        ty.visit(flags, |part| goals.extend(self.own_requirements(part)));
        goals
    }

    fn own_requirements(&self, ty: Ty) -> Vec<Predicate> {
        match ty.kind() {
            Kind::Opaque(def) if is_alias(self.program, def) => self.where_clauses_for(def, ty),
            Kind::Adt(def) | Kind::Projection(def) => self.where_clauses_for(def, ty),
            _ => Vec::new(),
        }
    }

    /// Those of `def`, for the arguments of `applied`. None if it names a lifetime of a binder around it.
    fn where_clauses_for(&self, def: DefId, applied: Ty) -> Vec<Predicate> {
        if applied.binders_needed() > 0 {
            return Vec::new();
        }
        let clauses = self.program.predicates(def);
        let bounds = clauses.iter().filter(|clause| clause.kind != PredicateKind::Outlives);
        bounds.map(|clause| clause.subst(&applied.args())).collect()
    }

    /// Whether `clause` fails, and no impl that is out of sight could make it hold.
    pub(crate) fn surely_fails(&self, clause: Predicate, env: Env) -> bool {
        let mut infcx = InferCtxt::new(self.cx(), env, Mode::new(DefiningAnchor::Error));
        !self.follows(&mut infcx, clause) && !self.may_be_abridged(clause)
    }
}

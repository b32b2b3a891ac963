//! What the existence of a type implies about lifetimes, and what it takes for a type to outlive one.

use std::sync::Arc;

use opaque_solver::{DefId, Flags, ItemKind, Kind, PredicateKind, Ty};

use crate::Engine;
use crate::memoized::memoized_method;

/// A type or lifetime, and a lifetime that it outlives.
pub(crate) type Outlives = (Ty, Ty);

const TRACKED: Flags = Flags::KNOWN_REGION;

impl Engine<'_> {
    /// What a body may take for granted: its where-clauses, and that the types of its signature and impl exist.
    pub(crate) fn assumed_outlives(&self, owner: DefId) -> Vec<Outlives> {
        let program = self.program;
        let (inputs, output) = self.body_signature(owner);
        let container = program.item(owner).parent.filter(|&it| program.item(it).kind == ItemKind::Impl);
        let header = container.into_iter().flat_map(|it| program.impl_header(it).args);
        self.outlives_given(owner, Ty::tuple(inputs.into_iter().chain([output]).chain(header)))
    }

    /// What follows from an item's where-clauses, and from the existence of the types in `written`.
    pub(crate) fn outlives_given(&self, item: DefId, written: Ty) -> Vec<Outlives> {
        let types = Ty::tuple([written].into_iter().chain(self.normalized(written, item)));
        let mut clauses = self.env(item).clauses().to_vec();
        types.visit(Flags::PARAM, |part| {
            if let Kind::Adt(def) | Kind::Projection(def) = part.kind() {
                clauses.extend(self.program.predicates(def).iter().map(|clause| clause.subst(&part.args())));
            }
        });
        let clauses = clauses.into_iter().filter(|clause| clause.kind == PredicateKind::Outlives);
        clauses.map(|clause| clause.sides()).chain(self.implied_outlives(types)).collect()
    }

    pub(crate) fn implied_outlives(&self, ty: Ty) -> Vec<Outlives> {
        let mut found = Vec::new();
        self.collect_implied(ty, TRACKED, &mut found);
        found
    }

    fn collect_implied(&self, ty: Ty, wanted: Flags, found: &mut Vec<Outlives>) {
        if !ty.has(wanted) || matches!(ty.kind(), Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_)) {
            return;
        }
        let args = ty.args();
        match ty.kind() {
            Kind::Ref(_) if ty.binders_needed() == 0 => found.extend(ty.pointee().map(|it| it.0).zip(ty.lifetime())),
            Kind::Adt(def) if ty.binders_needed() == 0 && args.iter().any(|arg| arg.is_region()) => {
                let declared = self.outlives_of_adt(def);
                found.extend(declared.iter().map(|&(longer, shorter)| (longer.subst(&args), shorter.subst(&args))));
            }
            _ => {}
        }
        args.into_iter().for_each(|arg| self.collect_implied(arg, wanted, found));
    }

    /// Types hold each other in cycles, which are solved to a fixed point.
    fn outlives_of_adt(&self, def: DefId) -> Arc<[Outlives]> {
        memoized_method!(
            self.outlives_of_adt,
            [cycle_initial = |_, _, _| Default::default()],
            |engine, def: DefId| -> Arc<[Outlives]> { engine.find_outlives_of_adt(def) }
        )
    }

    /// A struct or enum requires what it declares, and what the types of its fields do.
    fn find_outlives_of_adt(&self, def: DefId) -> Arc<[Outlives]> {
        let clauses = self.program.predicates(def);
        let declared = clauses.iter().filter(|clause| clause.kind == PredicateKind::Outlives);
        let mut found: Vec<Outlives> = declared.map(|clause| clause.sides()).collect();
        for field in self.program.adt(def).fields() {
            self.collect_implied(field.ty, Flags::REGION_PARAM, &mut found);
        }

        let mut pairs = Vec::new();
        for (longer, shorter) in found.into_iter().filter(|(_, shorter)| shorter.has(Flags::REGION_PARAM)) {
            self.components(longer, &mut |part| {
                if part != shorter && !pairs.contains(&(part, shorter)) {
                    pairs.push((part, shorter));
                }
            });
        }
        // In the order of the parameters, so that it is the same wherever a cycle is entered.
        let params = self.program.generics(def).identity();
        pairs.sort_by_key(|&(longer, shorter)| [longer, shorter].map(|side| params.iter().position(|&it| it == side)));
        pairs.into()
    }

    /// The lifetimes and parameters that must outlive whatever `ty` does. An associated type gives none: there may
    /// be several ways for it to, so none is a constraint.
    pub(crate) fn components(&self, ty: Ty, found: &mut impl FnMut(Ty)) {
        for part in self.outer_components(ty) {
            let is_opaque = part.is_alias() && self.culprit_of(part).is_some();
            match (part.kind(), &self.lifetime_bounds(part)[..]) {
                (_, []) if is_opaque => part.args().into_iter().for_each(|arg| self.components(arg, found)),
                (_, &[only]) if is_opaque => self.components(only, found),
                (Kind::Opaque(_) | Kind::Projection(_), _) => {}
                _ => found(part),
            }
        }
    }

    /// The lifetimes, parameters and aliases that a value of the type holds, without looking inside the aliases.
    pub(crate) fn outer_components(&self, ty: Ty) -> Vec<Ty> {
        let (mut found, mut pending) = (Vec::new(), vec![ty]);
        while let Some(ty) = pending.pop() {
            let args = ty.args();
            match ty.kind() {
                _ if !ty.has(TRACKED | Flags::TYPE_PARAM) => {}
                Kind::Param(_) | Kind::Region(_) | Kind::Var(..) | Kind::Projection(_) | Kind::Opaque(_) => {
                    found.push(ty)
                }
                Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_) => pending.extend(ty.captures()),
                Kind::FnDef(_) => pending.extend(args.iter().rev().filter(|arg| !arg.is_region())),
                _ => pending.extend(args.iter().rev()),
            }
        }
        found
    }
}

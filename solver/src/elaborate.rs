//! What a bound implies: supertraits, and the bounds of aliases and `dyn` types.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Context, Flags, Gap, ItemKind, Kind, Param, Predicate, PredicateKind, Symbol, Ty, limits};

/// Supertraits that mention themselves with ever larger arguments are an error, but may be half typed.
const MAX_IMPLIED_CLAUSES: usize = 4096;

impl Context<'_> {
    /// `clauses`, each followed by what it implies.
    pub fn elaborate(self, clauses: impl IntoIterator<Item = Predicate>) -> Vec<Predicate> {
        let mut pending: Vec<Predicate> = clauses.into_iter().collect();
        pending.reverse();
        let mut seen = FxHashSet::default();
        let mut implied = Vec::new();
        while let Some(clause) = pending.pop() {
            if implied.len() >= MAX_IMPLIED_CLAUSES {
                limits::reached(Gap::new(
                    &format!("a bound here implies more than {MAX_IMPLIED_CLAUSES} others"),
                    None,
                ));
                break;
            }
            if !seen.insert(clause) {
                continue;
            }
            implied.push(clause);
            if let PredicateKind::Trait(def) = clause.kind {
                let supers = self.program.super_predicates(def);
                pending.extend(supers.iter().rev().map(|bound| bound.subst_merging_binders(clause.args)));
            }
        }
        implied
    }

    /// All that the bounds of a projection or opaque imply, in terms of its own parameters.
    pub fn implied_bounds(self, alias: Kind) -> Arc<[Predicate]> {
        self.cache.bounds.get(self, &alias).unwrap_or_else(|| {
            let elaborate = |cx: Context<'_>| Arc::<[Predicate]>::from(cx.elaborate(cx.declared_bounds(alias)));
            let ((bounds, facts), limit) = limits::observed(|| self.reading(elaborate));
            if limit.is_none() {
                self.cache.bounds.insert(alias, bounds.clone(), facts);
            }
            bounds
        })
    }

    fn declared_bounds(self, alias: Kind) -> Vec<Predicate> {
        match alias {
            Kind::Projection(def) => self.program.item_bounds(def).to_vec(),
            Kind::Opaque(def) => {
                let owner = self.program.item(def).parent;
                let bounds = self.program.item_bounds(def);
                bounds.iter().map(|bound| bound.map(|ty| self.with_default_body_opaques(ty, owner))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Turns the `impl Trait`s of a trait method from associated types into the opaques of its default body.
    pub fn with_default_body_opaques(self, ty: Ty, method: Option<crate::DefId>) -> Ty {
        ty.replace(Flags::PROJECTION, &mut |part| {
            let Kind::Projection(def) = part.kind() else { return None };
            let item = self.program.item(def);
            (item.kind == ItemKind::Opaque && item.parent == method)
                .then(|| self.program.opaque(def).identity.subst(&part.args()))
        })
    }

    /// The item bounds of `alias`, said of the type that stands behind it.
    pub fn bounds_for_hidden_type(self, alias: Ty, hidden: Ty) -> Vec<Predicate> {
        // The alias becomes one more parameter first, since its arguments may hold other uses of it.
        let slot = Ty::from(Kind::Param(Param { index: alias.args().len() as u32, name: Symbol::new("Self") }));
        let args: Vec<Ty> = alias.args().into_iter().chain([hidden]).collect();
        let keeps_name = self.rules.keeps_alias_in_its_own_bounds()
            && matches!(alias.kind(), Kind::Opaque(def) if self.program.opaque(def).origin == crate::OpaqueOrigin::Alias);
        // Inside another type, only its name can have put it there.
        let to_slot = |ty: Ty| match keeps_name && !ty.is_alias() {
            true => ty,
            false => ty.replace(Flags::ALIAS, &mut |part| (part.kind() == alias.kind()).then_some(slot)),
        };
        self.declared_bounds(alias.kind()).into_iter().map(|bound| bound.map(to_slot).subst(&args)).collect()
    }

    /// What a `dyn` type is known to implement. Its own projections come before those its supertraits imply.
    pub fn object_bounds(self, object: Ty) -> Vec<Predicate> {
        self.elaborate(object.args().into_iter().filter_map(|bound| Predicate::from_dyn_bound(bound, object)))
    }
}

//! Finds the lifetimes in written types, elided ones too, before anything is lowered.
//!
//! An elided lifetime is named by the place where it is missing. Binders and parameter lists then declare it like
//! any other, and lowering looks it up like any other.

use std::mem;

use opaque_solver::Symbol;
use ra_ap_hir_def::GenericDefId;
use ra_ap_hir_def::expr_store::ExpressionStore;
use ra_ap_hir_def::expr_store::path::{GenericArg, GenericArgs, GenericArgsParentheses, Path};
use ra_ap_hir_def::hir::generics::{GenericParams, WherePredicate};
use ra_ap_hir_def::resolver::{Resolver, TypeNs};
use ra_ap_hir_def::type_ref::{LifetimeRef, LifetimeRefId, RefType, TypeBound, TypeRef, TypeRefId};
use ra_ap_hir_expand::name::Name;

use crate::db::Db;
use crate::lowered::Lifetime;
use crate::types::imports::resolve_type;

use super::symbol;

impl Lifetime {
    pub(crate) fn written(store: &ExpressionStore, id: LifetimeRefId) -> Lifetime {
        match &store[id] {
            LifetimeRef::Static => Lifetime::Static,
            LifetimeRef::Named(name) => Lifetime::Named(name.clone()),
            LifetimeRef::Placeholder | LifetimeRef::Param(_) | LifetimeRef::Error => Lifetime::Placeholder(id),
        }
    }

    pub(super) fn of_reference(store: &ExpressionStore, id: TypeRefId, reference: &RefType) -> Lifetime {
        reference.lifetime.map_or(Lifetime::Omitted(id, 0), |lifetime| Lifetime::written(store, lifetime))
    }

    pub(crate) fn is_elided(&self) -> bool {
        matches!(self, Lifetime::Placeholder(_) | Lifetime::Omitted(..))
    }

    pub(crate) fn name(&self) -> Symbol {
        match self {
            Lifetime::Static => Symbol::new("'static"),
            Lifetime::Named(name) => symbol(name),
            Lifetime::Placeholder(_) | Lifetime::Omitted(..) => Symbol::new("'_"),
        }
    }
}

/// The lifetimes that some types use and do not bind themselves, in source order.
pub(crate) struct Census(Vec<Use>);

struct Use {
    lifetime: Lifetime,
    context: Context,
    is_of_reference: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    /// In a fn pointer or `Fn(..)`, which has its own elision.
    in_function: bool,
    /// In the arguments of an associated type, which the type does not determine.
    in_projection: bool,
}

impl Census {
    pub(crate) fn of_types(
        db: &dyn Db,
        resolver: &Resolver<'_>,
        store: &ExpressionStore,
        types: &[TypeRefId],
    ) -> Census {
        let mut walk = Walk::new(db, resolver, store);
        types.iter().for_each(|&ty| walk.ty(ty));
        Census(walk.uses)
    }

    pub(crate) fn of_clauses(
        db: &dyn Db,
        resolver: &Resolver<'_>,
        store: &ExpressionStore,
        clauses: &[WherePredicate],
    ) -> Census {
        let mut walk = Walk::new(db, resolver, store);
        for clause in clauses {
            match clause {
                WherePredicate::TypeBound { lifetimes, target, bound } => {
                    walk.binding(lifetimes.as_deref().unwrap_or_default(), |walk| {
                        walk.ty(*target);
                        walk.bound(bound);
                    });
                }
                &WherePredicate::Lifetime { target, bound } => {
                    walk.written(target);
                    walk.written(bound);
                }
            }
        }
        Census(walk.uses)
    }

    /// Each becomes a fresh parameter.
    pub(crate) fn elided(&self) -> impl Iterator<Item = Lifetime> {
        self.0.iter().map(|found| found.lifetime.clone()).filter(Lifetime::is_elided)
    }

    pub(crate) fn mentions(&self, lifetime: &Lifetime) -> bool {
        self.0.iter().any(|found| found.lifetime == *lifetime)
    }

    /// Whether knowing the types tells the lifetime.
    pub(crate) fn constrains(&self, lifetime: &Lifetime) -> bool {
        self.0.iter().any(|found| found.lifetime == *lifetime && !found.context.in_projection)
    }

    /// For inputs, the one lifetime that an elided one in the output can mean.
    pub(crate) fn output_lifetime(&self) -> Option<Lifetime> {
        let mut lifetimes = self.0.iter().filter(|found| !found.context.in_function).map(|found| &found.lifetime);
        let first = lifetimes.next()?;
        lifetimes.all(|other| other == first).then(|| first.clone())
    }

    /// For the type of `self`, the lifetime for which it is borrowed.
    pub(crate) fn receiver_lifetime(&self) -> Option<Lifetime> {
        self.0.iter().find(|found| found.is_of_reference).map(|found| found.lifetime.clone())
    }
}

struct Walk<'a> {
    db: &'a dyn Db,
    resolver: &'a Resolver<'a>,
    store: &'a ExpressionStore,
    uses: Vec<Use>,
    bound: Vec<Name>,
    context: Context,
}

impl<'a> Walk<'a> {
    fn new(db: &'a dyn Db, resolver: &'a Resolver<'a>, store: &'a ExpressionStore) -> Self {
        Walk { db, resolver, store, uses: Vec::new(), bound: Vec::new(), context: Context::default() }
    }

    fn ty(&mut self, id: TypeRefId) {
        match &self.store[id] {
            TypeRef::Tuple(elements) => elements.iter().for_each(|&element| self.ty(element)),
            TypeRef::Path(path) => self.path(id, path),
            &(TypeRef::RawPtr(inner, _) | TypeRef::Slice(inner) | TypeRef::PatternType(inner, _)) => self.ty(inner),
            TypeRef::Array(array) => self.ty(array.ty),
            TypeRef::Reference(reference) => {
                self.record(Lifetime::of_reference(self.store, id, reference), true);
                self.ty(reference.ty);
            }
            TypeRef::Fn(function) => self.within(Context { in_function: true, ..self.context }, |walk| {
                walk.binding(function.binder.as_deref().unwrap_or_default(), |walk| {
                    function.params.iter().for_each(|&(_, ty)| walk.ty(ty));
                });
            }),
            TypeRef::ImplTrait(bounds) | TypeRef::DynTrait(bounds) => bounds.iter().for_each(|bound| self.bound(bound)),
            TypeRef::Never | TypeRef::Placeholder | TypeRef::TypeParam(_) | TypeRef::Error => {}
        }
    }

    fn path(&mut self, id: TypeRefId, path: &Path) {
        let segments = path.segments();
        let resolved = path.type_anchor().is_none().then(|| resolve_type(self.db, self.resolver, path));
        let (named, unresolved) = resolved.flatten().map_or((None, None), |(named, rest)| (Some(named), rest));
        let is_projection = path.type_anchor().is_some() || unresolved.is_some();

        let declaration: Option<GenericDefId> = match named {
            Some(TypeNs::AdtId(adt)) => Some(adt.into()),
            Some(TypeNs::TypeAliasId(alias)) => Some(alias.into()),
            Some(TypeNs::TraitId(trait_id)) => Some(trait_id.into()),
            _ => None,
        };
        let written =
            segments.take(unresolved.unwrap_or(segments.len())).last().and_then(|last| last.args_and_bindings);
        let names_lifetimes =
            written.is_some_and(|written| written.args.iter().any(|arg| matches!(arg, GenericArg::Lifetime(_))));

        self.within(Context { in_projection: self.context.in_projection || is_projection, ..self.context }, |walk| {
            if let Some(declaration) = declaration.filter(|_| !names_lifetimes) {
                for nth in 0..GenericParams::of(walk.db, declaration).iter_lt().count() {
                    walk.record(Lifetime::Omitted(id, nth), false);
                }
            }
            path.type_anchor().into_iter().for_each(|anchor| walk.ty(anchor));
            segments.iter().filter_map(|segment| segment.args_and_bindings).for_each(|args| walk.args(args));
        });
    }

    fn args(&mut self, args: &GenericArgs) {
        let in_function = self.context.in_function || args.parenthesized == GenericArgsParentheses::ParenSugar;
        self.within(Context { in_function, ..self.context }, |walk| {
            for arg in &args.args {
                match *arg {
                    GenericArg::Type(ty) => walk.ty(ty),
                    GenericArg::Lifetime(lifetime) => walk.written(lifetime),
                    GenericArg::Const(_) => {}
                }
            }
            for binding in &args.bindings {
                binding.args.iter().for_each(|args| walk.args(args));
                binding.type_ref.into_iter().for_each(|ty| walk.ty(ty));
                binding.bounds.iter().for_each(|bound| walk.bound(bound));
            }
        });
    }

    fn bound(&mut self, bound: &TypeBound) {
        match bound {
            TypeBound::Path(path, _) => self.ty(path.type_ref()),
            TypeBound::ForLifetime(names, path) => self.binding(names, |walk| walk.ty(path.type_ref())),
            &TypeBound::Lifetime(lifetime) => self.written(lifetime),
            TypeBound::Use(_) | TypeBound::Error => {}
        }
    }

    fn written(&mut self, lifetime: LifetimeRefId) {
        self.record(Lifetime::written(self.store, lifetime), false);
    }

    fn record(&mut self, lifetime: Lifetime, is_of_reference: bool) {
        let is_free = match &lifetime {
            Lifetime::Static => true,
            Lifetime::Named(name) => !self.bound.contains(name),
            Lifetime::Placeholder(_) | Lifetime::Omitted(..) => !self.context.in_function,
        };
        if is_free {
            self.uses.push(Use { lifetime, context: self.context, is_of_reference });
        }
    }

    fn within(&mut self, context: Context, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.context, context);
        walk(self);
        self.context = outer;
    }

    fn binding(&mut self, names: &[Name], walk: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        self.bound.extend_from_slice(names);
        walk(self);
        self.bound.truncate(outer);
    }
}

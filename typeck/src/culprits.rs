//! What makes an error ours: an opaque, an async block or an async closure takes part in it.

use opaque_solver::{
    DefId, Flags, Head, ItemKind, Kind, Lang, OpaqueOrigin, ParamKind, Predicate, PredicateKind, Site, Ty,
};

use crate::{Culprit, Engine};

impl Engine<'_> {
    pub fn is_async_fn(&self, item: DefId) -> bool {
        let opaques = self.program.declared_opaques(item);
        opaques.first().is_some_and(|&opaque| self.program.opaque(opaque).origin == OpaqueOrigin::AsyncFn)
    }

    pub fn is_async_fn_body(&self, site: Site) -> bool {
        self.is_async_fn(site.owner) && self.body(site.owner).is_some_and(|body| site.node == body.root.into())
    }

    /// What `ty` itself is. The body of an `async fn` is none: an error in it would be one without `async` too.
    pub(crate) fn culprit_of(&self, ty: Ty) -> Option<Culprit> {
        match ty.kind() {
            Kind::Opaque(def) => Some(def.into()),
            Kind::Projection(def) if self.program.item(def).kind == ItemKind::Opaque => Some(def.into()),
            Kind::Coroutine(site) | Kind::AsyncClosure(site) if !self.is_async_fn_body(site) => {
                Some(Culprit::Async(site))
            }
            _ => None,
        }
    }

    /// A future that has a name, or else a parameter that is written `impl Trait`.
    pub(crate) fn named_culprit_in(&self, ty: Ty, item: DefId) -> Option<Culprit> {
        let generics = self.program.generics(item);
        let is_synthetic = |part: &Ty| match part.kind() {
            Kind::Param(param) => {
                generics.params.get(param.index as usize).is_some_and(|it| it.kind == ParamKind::Synthetic)
            }
            _ => false,
        };
        let named = self.future_in(ty, item).or_else(|| self.future_struct_in(ty, item));
        Some(Culprit::Type(item, named.or_else(|| find_in_value(ty, &|part| is_synthetic(&part)))?))
    }

    /// A struct or enum such as a task's handle, which is a future whether or not it holds one.
    fn future_struct_in(&self, ty: Ty, item: DefId) -> Option<Ty> {
        let (program, future) = (self.program, self.program.lang_item(Lang::Future)?);
        let is_for_it = |&def: &DefId| {
            program.impl_header(def).args[0].kind() == ty.kind()
                && program.predicates(def).iter().all(|clause| clause.kind != PredicateKind::Trait(future))
        };
        let impls = || program.trait_impls(program.impl_scope(item), future, Head::of(ty));
        let inside = || ty.args().into_iter().find_map(|arg| self.future_struct_in(arg, item));
        match ty.kind() {
            Kind::Adt(_) if impls().iter().any(is_for_it) => Some(ty),
            Kind::Tuple | Kind::Ref(_) => inside(),
            _ => None,
        }
    }

    /// A `dyn Future`, or a parameter or associated type that is declared to be one.
    pub(crate) fn future_in(&self, ty: Ty, item: DefId) -> Option<Ty> {
        let future = self.program.lang_item(Lang::Future)?;
        let says_so = |bound: &Predicate, part: Ty| {
            bound.kind == PredicateKind::Trait(future) && bound.self_ty().kind() == part.kind()
        };
        find_in_value(ty, &|part| match part.kind() {
            Kind::Dyn => part.args().get(1).and_then(|principal| principal.def()) == Some(future),
            Kind::Projection(_) if self.cx().implied_bounds(part.kind()).iter().any(|it| says_so(it, part)) => true,
            Kind::Param(_) | Kind::Projection(_) => self.env(item).clauses().iter().any(|it| says_so(it, part)),
            _ => false,
        })
    }

    /// The outermost one in `ty`, or in what a function in it returns.
    pub fn culprit_in(&self, ty: Ty) -> Option<Culprit> {
        let returned = |part: Ty| match part.kind() {
            Kind::FnDef(def) => self.program.declared_opaques(def).first().map(|&opaque| opaque.into()),
            _ => None,
        };
        ty.find(Flags::ALIAS | Flags::CLOSURE | Flags::FN_ITEM, |part| self.culprit_of(part).or_else(|| returned(part)))
    }
}

/// A closure's type also lists all the parameters of its owner, which it need have nothing to do with.
fn find_in_value(ty: Ty, is_wanted: &dyn Fn(Ty) -> bool) -> Option<Ty> {
    match ty.captures() {
        _ if !ty.has(Flags::TYPE_PARAM | Flags::OBJECT) => None,
        Some(captures) => find_in_value(captures, is_wanted),
        None if is_wanted(ty) => Some(ty),
        None => ty.args().into_iter().find_map(|arg| find_in_value(arg, is_wanted)),
    }
}

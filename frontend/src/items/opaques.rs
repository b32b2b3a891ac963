//! Opaque types: where they are written, their bounds, and what they capture.

use std::sync::Arc;

use opaque_solver::{
    Args, DefId, Flags, Gap, Kind, Lang, Opaque, OpaqueOrigin, Predicate, PredicateKind, Program, Region, Ty,
};
use opaque_typeck::SourceProgram;
use ra_ap_hir_def::GenericDefId;
use ra_ap_hir_def::expr_store::{ExpressionStore, StoreVisitor};
use ra_ap_hir_def::hir::ExprId;
use ra_ap_hir_def::hir::generics::GenericParams;
use ra_ap_hir_def::signatures::{FunctionSignature, TypeAliasSignature};
use ra_ap_hir_def::type_ref::{TypeBound, TypeRef, TypeRefId, UseArgRef};
use ra_ap_hir_expand::InFile;
use ra_ap_syntax::{AstNode, ast};

use crate::Snapshot;
use crate::def::Def;
use crate::snapshot::year;
use crate::types::{Lifetime, Lowering};

impl<'a> Snapshot<'a> {
    pub(crate) fn find_declared_opaques(&self, id: DefId) -> Arc<[DefId]> {
        let (Def::Fn(_) | Def::Alias(_)) = self.def(id) else { return Arc::default() };
        let owner = self.def(id).generic_owner(self.db);
        (0..self.written_opaques(owner).len()).map(|nth| self.id(Def::Opaque(owner, nth))).collect()
    }

    /// In source order. rust-analyzer has already put an `impl Future` around the return type of an `async fn`.
    fn written_opaques(&self, owner: GenericDefId) -> Vec<TypeRefId> {
        let root = match owner {
            GenericDefId::FunctionId(id) => FunctionSignature::of(self.db, id).ret_type,
            GenericDefId::TypeAliasId(id) => TypeAliasSignature::of(self.db, id).ty,
            _ => None,
        };
        let mut search = OpaqueSearch { store: GenericParams::with_store(self.db, owner).1, found: Vec::new() };
        root.into_iter().for_each(|root| search.on_type(root));
        search.found
    }

    pub(crate) fn opaque_written_at(&self, owner: GenericDefId, written: TypeRefId) -> Option<DefId> {
        let nth = self.written_opaques(owner).iter().position(|&found| found == written)?;
        Some(self.id(Def::Opaque(owner, nth)))
    }

    fn written_opaque(&self, id: DefId) -> (GenericDefId, TypeRefId) {
        let Def::Opaque(owner, nth) = self.def(id) else { unreachable!("{id:?} is no opaque type") };
        (owner, self.written_opaques(owner)[nth])
    }

    fn written_bounds(&self, id: DefId) -> &'a [TypeBound] {
        let (owner, written) = self.written_opaque(id);
        match &GenericParams::with_store(self.db, owner).1[written] {
            TypeRef::ImplTrait(bounds) => bounds,
            _ => &[],
        }
    }

    /// `None` for the future of an `async fn`.
    pub(crate) fn opaque_node(&self, id: DefId) -> Option<InFile<ast::ImplTraitType>> {
        let (owner, written) = self.written_opaque(id);
        let source = GenericParams::with_source_map(self.db, owner).2.type_syntax(written).ok()?;
        Some(source.with_value(ast::ImplTraitType::cast(source.to_node(self.db).syntax().clone())?))
    }

    /// The type that stands for an opaque in its parent's signature.
    pub(crate) fn opaque_as_named(&self, id: DefId) -> Ty {
        match (self.origin(id), self.container_of_opaque(id)) {
            (OpaqueOrigin::Return | OpaqueOrigin::AsyncFn, Some(Def::Trait(_))) => {
                Ty::new(Kind::Projection(id), self.params(id).identity)
            }
            _ => self.opaque(id).identity,
        }
    }

    fn container_of_opaque(&self, id: DefId) -> Option<Def> {
        Def::from(self.def(id).generic_owner(self.db)).container(self.db)
    }

    fn origin(&self, id: DefId) -> OpaqueOrigin {
        match self.def(id) {
            Def::Opaque(GenericDefId::FunctionId(id), 0) if FunctionSignature::of(self.db, id).is_async() => {
                OpaqueOrigin::AsyncFn
            }
            Def::Opaque(GenericDefId::FunctionId(_), _) => OpaqueOrigin::Return,
            _ if self.container_of_opaque(id).is_some() => OpaqueOrigin::AssociatedType,
            _ => OpaqueOrigin::Alias,
        }
    }

    pub(crate) fn opaque_bounds(&self, id: DefId, self_ty: Ty) -> Vec<Predicate> {
        let mut lowering = Lowering::signature(self, self.def(id).generic_owner(self.db)).in_output();
        lowering.site.owner = id;
        if self.origin(id) != OpaqueOrigin::AsyncFn {
            return lowering.alias_bounds(self_ty, self.written_bounds(id));
        }
        // The path `::core::future::Future` that rust-analyzer wrote does not resolve in every crate.
        let mut future_bounds = || {
            let (path, _) = self.written_bounds(id).first()?.as_path(lowering.store)?;
            let output = lowering.ty(path.segments().last()?.args_and_bindings?.bindings.first()?.type_ref?);
            let future = self.lang_item(Lang::Future)?;
            let output_def = self.members(future).iter().find(|member| member.name.as_str() == "Output")?.def;
            let projection = Predicate::projects_to(output_def, &[self_ty], output);
            Some(vec![Predicate::implements(future, [self_ty]), projection, self.sized(self_ty)?])
        };
        future_bounds().unwrap_or_else(|| {
            let gap = Gap::new("the standard library has no `Future`", lowering.site);
            vec![Predicate::new(PredicateKind::Unknown(gap), [self_ty])]
        })
    }

    pub(crate) fn lower_opaque(&self, id: DefId) -> Opaque {
        let captured = self.precise_captures(id).unwrap_or_else(|| self.implicit_captures(id, self.opaque_edition(id)));
        let argument = |(index, param): (u32, Ty)| {
            if param.is_region() && !captured.contains(&index) { Region::Static.into() } else { param }
        };
        let args: Args = (0..).zip(self.params(id).identity).map(argument).collect();
        Opaque { origin: self.origin(id), identity: Ty::new(Kind::Opaque(id), args) }
    }

    /// A macro's `impl` keyword has the edition of the crate that defines the macro.
    fn opaque_edition(&self, id: DefId) -> u16 {
        let made_by_macro = self.opaque_node(id).filter(|node| node.file_id.is_macro()).and_then(|node| {
            let keyword = node.value.impl_token()?.text_range();
            Some(year(node.file_id.span_map(self.db).span_for_range(keyword).ctx.edition(self.db)))
        });
        made_by_macro.unwrap_or_else(|| self.edition(self.crate_of(id)))
    }

    fn use_bound(&self, id: DefId) -> Option<&'a [UseArgRef]> {
        self.written_bounds(id).iter().find_map(|bound| match bound {
            TypeBound::Use(listed) => Some(&**listed),
            _ => None,
        })
    }

    pub(crate) fn find_unlisted_parameter(&self, id: DefId) -> Option<Ty> {
        let listed = self.use_bound(id)?;
        let is_listed = |name: &str| listed.iter().any(|arg| matches!(arg, UseArgRef::Name(it) if it.as_str() == name));
        let mut params = self.params(id).identity.into_iter();
        params.find(|param| matches!(param.kind(), Kind::Param(it) if !is_listed(it.name.as_str())))
    }

    /// The lifetimes listed by `use<..>`.
    fn precise_captures(&self, id: DefId) -> Option<Vec<u32>> {
        let listed = self.use_bound(id)?;
        let lowering = Lowering::signature(self, self.def(id).generic_owner(self.db)).in_output();
        let regions = listed.iter().filter_map(|arg| match *arg {
            UseArgRef::Lifetime(lifetime) => Some(lowering.region(&Lifetime::written(lowering.store, lifetime))),
            UseArgRef::Name(_) => None,
        });
        Some(lifetime_params_in(regions))
    }

    /// The indices of the lifetime parameters that an opaque would capture in an edition, if it had no `use<..>`.
    pub fn implicit_captures(&self, opaque: DefId, edition: u16) -> Vec<u32> {
        let is_of_trait = match self.container_of_opaque(opaque) {
            Some(Def::Impl(impl_id)) => self.impl_header(self.id(impl_id)).trait_def.is_some(),
            container => container.is_some(),
        };
        if edition >= 2024 || is_of_trait || self.origin(opaque) != OpaqueOrigin::Return {
            return lifetime_params_in(self.params(opaque).identity);
        }
        lifetime_params_in(self.opaque_bounds(opaque, Ty::unit()).into_iter().flat_map(|bound| bound.args))
    }
}

fn lifetime_params_in(types: impl IntoIterator<Item = Ty>) -> Vec<u32> {
    let mut indices = Vec::new();
    for ty in types {
        ty.visit(Flags::REGION_PARAM, |part| {
            if let Kind::Region(Region::Param(param)) = part.kind() {
                indices.push(param.index);
            }
        });
    }
    indices.sort_unstable();
    indices.dedup();
    indices
}

struct OpaqueSearch<'a> {
    store: &'a ExpressionStore,
    found: Vec<TypeRefId>,
}

impl StoreVisitor for OpaqueSearch<'_> {
    fn on_type(&mut self, ty: TypeRefId) {
        if let TypeRef::ImplTrait(_) = self.store[ty] {
            self.found.push(ty);
        }
        self.store.visit_type_ref_children(ty, self);
    }

    fn on_anon_const_expr(&mut self, _: ExprId) {}
}

//! Opaque types: where they are written, their bounds, and what they capture.

use std::sync::Arc;

use opaque_solver::{Args, DefId, Flags, Gap, Kind, Lang, Opaque, OpaqueOrigin, Predicate, PredicateKind, Region, Ty};
use ra_ap_hir_def::GenericDefId;
use ra_ap_hir_def::expr_store::{ExpressionStore, StoreVisitor};
use ra_ap_hir_def::hir::ExprId;
use ra_ap_hir_def::hir::generics::GenericParams;
use ra_ap_hir_def::signatures::{FunctionSignature, TypeAliasSignature};
use ra_ap_hir_def::type_ref::{TypeBound, TypeRef, TypeRefId, UseArgRef};
use ra_ap_hir_expand::InFile;
use ra_ap_syntax::{AstNode, ast};

use crate::db::{Db, DefKey};
use crate::def::{Def, year};
use crate::items::generics::params;
use crate::items::predicates::sized;
use crate::types::{Lifetime, Lowering};

#[salsa::tracked(returns(clone))]
pub(crate) fn declared_opaques(db: &dyn Db, key: DefKey<'_>) -> Arc<[DefId]> {
    let id = key.id();
    let (Def::Fn(_) | Def::Alias(_)) = db.def(id) else { return Arc::default() };
    let owner = db.def(id).generic_owner(db);
    (0..written_opaques(db, owner).len()).map(|nth| db.id(Def::Opaque(owner, nth))).collect()
}

/// In source order. rust-analyzer has already put an `impl Future` around the return type of an `async fn`.
fn written_opaques(db: &dyn Db, owner: GenericDefId) -> Vec<TypeRefId> {
    let root = match owner {
        GenericDefId::FunctionId(id) => FunctionSignature::of(db, id).ret_type,
        GenericDefId::TypeAliasId(id) => TypeAliasSignature::of(db, id).ty,
        _ => None,
    };
    let mut search = OpaqueSearch { store: GenericParams::with_store(db, owner).1, found: Vec::new() };
    root.into_iter().for_each(|root| search.on_type(root));
    search.found
}

pub(crate) fn opaque_written_at(db: &dyn Db, owner: GenericDefId, written: TypeRefId) -> Option<DefId> {
    let nth = written_opaques(db, owner).iter().position(|&found| found == written)?;
    Some(db.id(Def::Opaque(owner, nth)))
}

fn written_opaque(db: &dyn Db, id: DefId) -> (GenericDefId, TypeRefId) {
    let Def::Opaque(owner, nth) = db.def(id) else { unreachable!("{id:?} is no opaque type") };
    (owner, written_opaques(db, owner)[nth])
}

fn written_bounds(db: &dyn Db, id: DefId) -> &[TypeBound] {
    let (owner, written) = written_opaque(db, id);
    match &GenericParams::with_store(db, owner).1[written] {
        TypeRef::ImplTrait(bounds) => bounds,
        _ => &[],
    }
}

/// `None` for the future of an `async fn`.
pub(crate) fn opaque_node(db: &dyn Db, id: DefId) -> Option<InFile<ast::ImplTraitType>> {
    let (owner, written) = written_opaque(db, id);
    let source = GenericParams::with_source_map(db, owner).2.type_syntax(written).ok()?;
    Some(source.with_value(ast::ImplTraitType::cast(source.to_node(db).syntax().clone())?))
}

/// The type that stands for an opaque in its parent's signature.
pub(crate) fn opaque_as_named(db: &dyn Db, id: DefId) -> Ty {
    match (origin(db, id), container_of_opaque(db, id)) {
        (OpaqueOrigin::Return | OpaqueOrigin::AsyncFn, Some(Def::Trait(_))) => {
            Ty::new(Kind::Projection(id), db.opaque(id).identity.args())
        }
        _ => db.opaque(id).identity,
    }
}

fn container_of_opaque(db: &dyn Db, id: DefId) -> Option<Def> {
    Def::from(db.def(id).generic_owner(db)).container(db)
}

fn origin(db: &dyn Db, id: DefId) -> OpaqueOrigin {
    match db.def(id) {
        Def::Opaque(GenericDefId::FunctionId(id), 0) if FunctionSignature::of(db, id).is_async() => {
            OpaqueOrigin::AsyncFn
        }
        Def::Opaque(GenericDefId::FunctionId(_), _) => OpaqueOrigin::Return,
        _ if container_of_opaque(db, id).is_some() => OpaqueOrigin::AssociatedType,
        _ => OpaqueOrigin::Alias,
    }
}

pub(crate) fn opaque_bounds(db: &dyn Db, id: DefId, self_ty: Ty) -> Vec<Predicate> {
    let mut lowering = Lowering::signature(db, db.def(id).generic_owner(db)).in_output();
    lowering.site.owner = id;
    if origin(db, id) != OpaqueOrigin::AsyncFn {
        return lowering.alias_bounds(self_ty, written_bounds(db, id));
    }
    // The path `::core::future::Future` that rust-analyzer wrote does not resolve in every crate.
    let mut future_bounds = || {
        let (path, _) = written_bounds(db, id).first()?.as_path(lowering.store)?;
        let output = lowering.ty(path.segments().last()?.args_and_bindings?.bindings.first()?.type_ref?);
        let future = db.lang_item(Lang::Future)?;
        let output_def = db.members(future).iter().find(|member| member.name.as_str() == "Output")?.def;
        let projection = Predicate::projects_to(output_def, &[self_ty], output);
        Some(vec![Predicate::implements(future, [self_ty]), projection, sized(db, self_ty)?])
    };
    future_bounds().unwrap_or_else(|| {
        let gap = Gap::new("the standard library has no `Future`", lowering.site);
        vec![Predicate::new(PredicateKind::Unknown(gap), [self_ty])]
    })
}

#[salsa::tracked(returns(copy), cycle_initial = capturing_all)]
pub(crate) fn opaque(db: &dyn Db, key: DefKey<'_>) -> Opaque {
    let id = key.id();
    let captured = precise_captures(db, id).unwrap_or_else(|| implicit_captures(db, id, opaque_edition(db, id)));
    let argument = |(index, param): (u32, Ty)| {
        if param.is_region() && !captured.contains(&index) { Region::Static.into() } else { param }
    };
    let args: Args = (0..).zip(params(db, id).identity).map(argument).collect();
    Opaque { origin: origin(db, id), identity: Ty::new(Kind::Opaque(id), args) }
}

fn capturing_all(db: &dyn Db, _: salsa::Id, key: DefKey<'_>) -> Opaque {
    Opaque { origin: origin(db, key.id()), identity: Ty::new(Kind::Opaque(key.id()), params(db, key.id()).identity) }
}

/// A macro's `impl` keyword has the edition of the crate that defines the macro.
fn opaque_edition(db: &dyn Db, id: DefId) -> u16 {
    let made_by_macro = opaque_node(db, id).filter(|node| node.file_id.is_macro()).and_then(|node| {
        let keyword = node.value.impl_token()?.text_range();
        Some(year(node.file_id.span_map(db).span_for_range(keyword).ctx.edition(db)))
    });
    made_by_macro.unwrap_or_else(|| db.edition(db.crate_of(id)))
}

fn use_bound(db: &dyn Db, id: DefId) -> Option<&[UseArgRef]> {
    written_bounds(db, id).iter().find_map(|bound| match bound {
        TypeBound::Use(listed) => Some(&**listed),
        _ => None,
    })
}

pub(crate) fn unlisted_parameter(db: &dyn Db, id: DefId) -> Option<Ty> {
    let listed = use_bound(db, id)?;
    let is_listed = |name: &str| listed.iter().any(|arg| matches!(arg, UseArgRef::Name(it) if it.as_str() == name));
    let mut params = params(db, id).identity.into_iter();
    params.find(|param| matches!(param.kind(), Kind::Param(it) if !is_listed(it.name.as_str())))
}

/// The lifetimes listed by `use<..>`.
fn precise_captures(db: &dyn Db, id: DefId) -> Option<Vec<u32>> {
    let listed = use_bound(db, id)?;
    let lowering = Lowering::signature(db, db.def(id).generic_owner(db)).in_output();
    let regions = listed.iter().filter_map(|arg| match *arg {
        UseArgRef::Lifetime(lifetime) => Some(lowering.region(&Lifetime::written(lowering.store, lifetime))),
        UseArgRef::Name(_) => None,
    });
    Some(lifetime_params_in(regions))
}

/// The indices of the lifetime parameters that an opaque would capture in an edition, if it had no `use<..>`.
pub(crate) fn implicit_captures(db: &dyn Db, opaque: DefId, edition: u16) -> Vec<u32> {
    let is_of_trait = match container_of_opaque(db, opaque) {
        Some(Def::Impl(impl_id)) => db.impl_header(db.id(impl_id)).trait_def.is_some(),
        container => container.is_some(),
    };
    if edition >= 2024 || is_of_trait || origin(db, opaque) != OpaqueOrigin::Return {
        return lifetime_params_in(params(db, opaque).identity);
    }
    lifetime_params_in(opaque_bounds(db, opaque, Ty::unit()).into_iter().flat_map(|bound| bound.args))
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

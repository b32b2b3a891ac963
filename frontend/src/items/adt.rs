//! Structs, enums and unions: their fields, and the impls that built-in derives give them.

use std::sync::Arc;

use opaque_solver::{
    Adt, AdtKind, DefId, Field, Flags, ImplHeader, Kind, Lang, ParamKind, Predicate, Shape, Ty, Variant,
};
use opaque_typeck::memoized;
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::builtin_derive::BuiltinDeriveImplTrait;
use ra_ap_hir_def::item_tree::FieldsShape;
use ra_ap_hir_def::{AdtId, BuiltinDeriveImplId, FieldId, VariantId};
use rustc_hash::FxHashMap;

use crate::db::{Db, DefKey};
use crate::def::Def;
use crate::items::generics::params;
use crate::items::library::library;
use crate::items::undecided::adt_unless_undecided;
use crate::types::{Lowering, Omitted, TypePosition, symbol};

pub(crate) fn adt_identity(db: &dyn Db, adt: DefId) -> Ty {
    Ty::new(Kind::Adt(adt), params(db, adt).identity)
}

#[salsa::tracked(returns(clone))]
pub(crate) fn adt(db: &dyn Db, key: DefKey<'_>) -> Arc<Adt> {
    Arc::new(adt_unless_undecided(db, key.id(), written_adt(db, key.id())))
}

fn written_adt(db: &dyn Db, id: DefId) -> Adt {
    let Def::Adt(adt) = db.def(id) else { unreachable!("{id:?} is no struct, enum or union") };
    let kind = match adt {
        AdtId::StructId(_) => AdtKind::Struct,
        AdtId::UnionId(_) => AdtKind::Union,
        AdtId::EnumId(_) => AdtKind::Enum,
    };
    Adt {
        kind,
        variants: variants_of(db, adt).into_iter().map(|variant| lower_variant(db, adt, variant)).collect(),
        is_fundamental: AttrFlags::query(db, adt.into()).contains(AttrFlags::FUNDAMENTAL),
        is_packed: AttrFlags::repr(db, adt).is_some_and(|repr| repr.pack.is_some()),
    }
}

pub(crate) fn variants_of(db: &dyn Db, adt: AdtId) -> Vec<VariantId> {
    match adt {
        AdtId::EnumId(id) => id.enum_variants(db).variants.values().map(|&(id, _)| id.into()).collect(),
        _ => VariantId::from_non_enum(adt).into_iter().collect(),
    }
}

fn lower_variant(db: &dyn Db, adt: AdtId, variant: VariantId) -> Variant {
    let declared = variant.fields(db);
    let mut lowering = Lowering::new(db, adt.into(), &declared.store, TypePosition::Fields);
    let fields = declared.fields().iter().map(|(local_id, field)| {
        let def = db.id(FieldId { parent: variant, local_id });
        lowering.site.owner = def;
        Field { def, name: symbol(&field.name), ty: lowering.ty(field.type_ref) }
    });
    let shape = match declared.shape {
        FieldsShape::Record => Shape::Record,
        FieldsShape::Tuple => Shape::Tuple,
        FieldsShape::Unit => Shape::Unit,
    };
    let def = db.id(variant);
    Variant { def, name: db.item(def).name, shape, fields: fields.collect() }
}

pub(super) fn field_types(db: &dyn Db, adt: DefId) -> Vec<Ty> {
    db.adt(adt).fields().map(|field| field.ty).collect()
}

/// The built-in derives of a type that ask their trait of each field.
pub(crate) fn derives_over_fields(db: &dyn Db, adt: DefId) -> Vec<DefId> {
    let module = db.def(adt).module(db);
    let by_type = memoized!(derives_of_module, [returns(ref)], |db: &dyn Db, module: ModuleId| -> FxHashMap<DefId, Vec<DefId>> {
        let mut by_type = FxHashMap::<_, Vec<_>>::default();
        for derive in module.def_map(db)[module].scope.builtin_derive_impls().filter(|&it| !picks_a_variant(db, it)) {
            by_type.entry(db.id(derive.loc(db).adt)).or_default().push(db.id(Def::Derive(derive)));
        }
        by_type
    });
    by_type.get(&adt).cloned().unwrap_or_default()
}

fn picks_a_variant(db: &dyn Db, derive: BuiltinDeriveImplId) -> bool {
    matches!((derive.loc(db).adt, derive.loc(db).trait_), (AdtId::EnumId(_), BuiltinDeriveImplTrait::Default))
}

pub(super) fn derived_trait(db: &dyn Db, derive: BuiltinDeriveImplId) -> Option<DefId> {
    match derive.loc(db).trait_ {
        // These have a second, larger type as the trait's argument, which no stable code can ask for.
        BuiltinDeriveImplTrait::CoerceUnsized | BuiltinDeriveImplTrait::DispatchFromDyn => None,
        derived => Some(db.id(derived.get_id(library(db))?)),
    }
}

pub(super) fn derived_header(db: &dyn Db, derive: BuiltinDeriveImplId) -> ImplHeader {
    let self_ty = adt_identity(db, db.id(derive.loc(db).adt));
    let trait_def = derived_trait(db, derive);
    let args = trait_def.map_or([self_ty].into(), |trait_def| derived_bound(db, derive, trait_def, self_ty).args);
    ImplHeader { trait_def, args, is_negative: false }
}

fn derived_bound(db: &dyn Db, derive: BuiltinDeriveImplId, trait_def: DefId, self_ty: Ty) -> Predicate {
    let mut lowering = Lowering::signature(db, derive.loc(db).adt.into());
    Predicate::implements(trait_def, lowering.generic_args(trait_def, &[self_ty], None, Omitted::Defaults))
}

/// A derive asks for its trait on each type parameter, and on each `T::Name` in the fields.
pub(super) fn derived_predicates(db: &dyn Db, derive: BuiltinDeriveImplId) -> Arc<[Predicate]> {
    let loc = derive.loc(db);
    let adt = db.id(loc.adt);
    let Some(trait_def) = derived_trait(db, derive).filter(|_| !picks_a_variant(db, derive)) else {
        return db.predicates(adt);
    };
    let params = params(db, adt);
    let declared = params.generics.params.iter().zip(params.identity);
    let mut bounded: Vec<_> = declared.filter(|(it, _)| it.kind == ParamKind::Type).map(|(_, ty)| ty).collect();
    for field in if bounded.is_empty() { Vec::new() } else { field_types(db, adt) } {
        field.visit(Flags::PROJECTION, |part| {
            let is_of_param = matches!(part.kind(), Kind::Projection(_)) && bounded.contains(&part.args()[0]);
            if is_of_param && part.binders_needed() == 0 && !bounded.contains(&part) {
                bounded.push(part);
            }
        });
    }
    let copies_fields = matches!(loc.adt, AdtId::UnionId(_)) && loc.trait_ == BuiltinDeriveImplTrait::Clone;
    let traits = [Some(trait_def), db.lang_item(Lang::Copy).filter(|_| copies_fields)];
    let bounds = traits.into_iter().flatten().flat_map(|def| bounded.iter().map(move |&ty| (def, ty)));
    let bounds = bounds.map(|(def, ty)| derived_bound(db, derive, def, ty));
    db.predicates(adt).iter().copied().chain(bounds).collect()
}

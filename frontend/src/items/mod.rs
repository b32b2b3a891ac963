//! Lowers items: their names, members, types and signatures.

pub(crate) mod adt;
pub(crate) mod attributes;
pub(crate) mod defining;
pub(crate) mod escaping;
pub(crate) mod generics;
pub(crate) mod impl_traits;
pub(crate) mod impls;
pub(crate) mod library;
pub(crate) mod missing;
pub(crate) mod misuse;
pub(crate) mod nested;
pub(crate) mod opaques;
pub(crate) mod predicates;
pub(crate) mod representation;
pub(crate) mod scopes;
pub(crate) mod undecided;
pub(crate) mod variance;
pub(crate) mod walk;

use std::sync::Arc;

use opaque_solver::{
    Args, DefId, FnHeader, Gap, ImplHeader, Item, ItemKind, Member, MemberKind, Signature, Site, Symbol, TraitFlags, Ty,
};
use ra_ap_hir_def::signatures::{
    self, ConstSignature, EnumSignature, FnFlags, FunctionSignature, ImplSignature, StaticSignature, StructSignature,
    TraitSignature, TypeAliasSignature, UnionSignature,
};
use ra_ap_hir_def::{AdtId, AssocItemId, FunctionId, ImplId, ItemContainerId, VariantId};
use ra_ap_hir_expand::name::Name;

pub(crate) use self::misuse::impl_traits_in;
use crate::db::{Db, DefKey, settled};
use crate::def::Def;
use crate::items::adt::{adt_identity, derived_header};
use crate::items::undecided::{signature_unless_undecided, unless_undecided};
use crate::types::{Elision, Lifetime, Lowering, fn_header, symbol};

#[salsa::tracked(returns(copy))]
pub(crate) fn item(db: &dyn Db, key: DefKey<'_>) -> Item {
    let id = key.id();
    let def = db.def(id);
    let (kind, name) = match def {
        Def::Adt(adt) => (ItemKind::Adt, Some(adt_name(db, adt))),
        Def::Variant(VariantId::EnumVariantId(variant)) => (ItemKind::Variant, Some(&variant.loc(db).name)),
        Def::Variant(variant) => (ItemKind::Variant, Some(adt_name(db, variant.adt_id(db)))),
        Def::Field(field) => (ItemKind::Field, Some(&field.parent.fields(db).fields()[field.local_id].name)),
        Def::Trait(id) => (ItemKind::Trait, Some(&TraitSignature::of(db, id).name)),
        Def::Impl(_) | Def::Derive(_) => (ItemKind::Impl, None),
        Def::Fn(id) => (ItemKind::Fn, Some(&FunctionSignature::of(db, id).name)),
        Def::Const(id) => (ItemKind::Const, ConstSignature::of(db, id).name.as_ref()),
        Def::Static(id) => (ItemKind::Static, Some(&StaticSignature::of(db, id).name)),
        Def::Alias(id) => (ItemKind::TypeAlias, Some(&TypeAliasSignature::of(db, id).name)),
        Def::Opaque(..) => (ItemKind::Opaque, None),
    };
    let parent = match def {
        Def::Variant(variant) => Some(variant.adt_id(db).into()),
        Def::Field(field) => Some(field.parent.into()),
        Def::Opaque(owner, _) => Some(owner.into()),
        _ => def.container(db),
    };
    let name = name.map_or_else(|| Symbol::new(if kind == ItemKind::Const { "_" } else { "" }), symbol);
    Item { kind, name, parent: parent.map(|parent| db.id(parent)), krate: db.crate_of(id) }
}

fn adt_name(db: &dyn Db, adt: AdtId) -> &Name {
    match adt {
        AdtId::StructId(id) => &StructSignature::of(db, id).name,
        AdtId::UnionId(id) => &UnionSignature::of(db, id).name,
        AdtId::EnumId(id) => &EnumSignature::of(db, id).name,
    }
}

pub(crate) fn declared_members(db: &dyn Db, container: Def) -> &[(Name, AssocItemId)] {
    match container {
        Def::Trait(id) => &id.trait_items(db).items,
        Def::Impl(id) => &id.impl_items(db).items,
        _ => &[],
    }
}

#[salsa::tracked(returns(clone))]
pub(crate) fn members(db: &dyn Db, key: DefKey<'_>) -> Arc<[Member]> {
    let container = key.id();
    let lower = |(name, member): &(Name, AssocItemId)| {
        let kind = match *member {
            AssocItemId::FunctionId(id) if takes_self(db, id) => MemberKind::Method,
            AssocItemId::FunctionId(_) => MemberKind::Function,
            AssocItemId::ConstId(_) => MemberKind::Const,
            AssocItemId::TypeAliasId(_) => MemberKind::Type,
        };
        Member { def: db.id(*member), name: symbol(name), kind }
    };
    declared_members(db, db.def(container)).iter().map(lower).collect()
}

/// Reads the syntax, so that listing the members of a large trait does not lower all their signatures.
fn takes_self(db: &dyn Db, function: FunctionId) -> bool {
    function.loc(db).id.to_node(db).param_list().is_some_and(|params| params.self_param().is_some())
}

#[salsa::tracked(returns(copy))]
pub(crate) fn trait_flags(db: &dyn Db, key: DefKey<'_>) -> TraitFlags {
    let id = key.id();
    let Def::Trait(trait_id) = db.def(id) else { return TraitFlags::default() };
    let flags = TraitSignature::of(db, trait_id).flags;
    TraitFlags {
        is_auto: flags.contains(signatures::TraitFlags::AUTO),
        is_fundamental: flags.contains(signatures::TraitFlags::FUNDAMENTAL),
        skips_array_receiver: flags.contains(signatures::TraitFlags::SKIP_ARRAY_DURING_METHOD_DISPATCH),
        skips_boxed_slice_receiver: flags.contains(signatures::TraitFlags::SKIP_BOXED_SLICE_DURING_METHOD_DISPATCH),
    }
}

#[salsa::tracked(returns(copy), cycle_initial = header_in_a_cycle, cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new))]
pub(crate) fn impl_header(db: &dyn Db, key: DefKey<'_>) -> ImplHeader {
    let id = key.id();
    let impl_id = match db.def(id) {
        Def::Impl(impl_id) => impl_id,
        Def::Derive(derive) => return derived_header(db, derive),
        other => unreachable!("{other:?} is no impl"),
    };
    let signature = ImplSignature::of(db, impl_id);
    let self_ty = self_type(db, impl_id);
    let mut lowering = Lowering::signature(db, impl_id.into());
    let trait_ref = signature.target_trait.and_then(|target| {
        let trait_def = db.id(lowering.trait_at(target.path)?);
        Some((trait_def, lowering.trait_args(trait_def, self_ty, target.path)))
    });
    ImplHeader {
        trait_def: trait_ref.map(|(trait_def, _)| trait_def),
        args: trait_ref.map_or_else(|| Args::new(&[self_ty]), |(_, args)| args),
        is_negative: signature.is_negative(),
    }
}

fn header_in_a_cycle(_: &dyn Db, _: salsa::Id, key: DefKey<'_>) -> ImplHeader {
    ImplHeader { trait_def: None, args: Args::new(&[in_a_cycle(key)]), is_negative: false }
}

/// Stands for an item that cannot be lowered without its own result.
fn in_a_cycle(key: DefKey<'_>) -> Ty {
    Gap::new("a type is defined in terms of itself", Site::item(key.id())).into()
}

/// A query of its own, since the trait's arguments may name it.
pub(crate) fn self_type(db: &dyn Db, impl_id: ImplId) -> Ty {
    db.declared_type(db.id(impl_id)).expect("an impl has a self type")
}

#[salsa::tracked(returns(copy), cycle_initial = |_, _, key| Some(in_a_cycle(key)), cycle_fn = unrolled_once)]
pub(crate) fn declared_type(db: &dyn Db, key: DefKey<'_>) -> Option<Ty> {
    Some(unless_undecided(db, key.id(), written_type(db, key.id())?))
}

/// Each round would wrap `type A = Vec<A>` in one more `Vec`.
fn unrolled_once(
    _: &dyn Db,
    cycle: &salsa::Cycle<'_>,
    last: &Option<Ty>,
    new: Option<Ty>,
    _: DefKey<'_>,
) -> Option<Ty> {
    last.filter(|ty| !ty.is_unknown() && ty.gap().is_some()).or_else(|| settled(cycle, last, new))
}

fn written_type(db: &dyn Db, id: DefId) -> Option<Ty> {
    let def = db.def(id);
    let written = match def {
        Def::Const(id) => ConstSignature::of(db, id).type_ref,
        Def::Static(id) => StaticSignature::of(db, id).type_ref,
        Def::Alias(id) => TypeAliasSignature::of(db, id).ty?,
        Def::Impl(id) => ImplSignature::of(db, id).self_ty,
        _ => return None,
    };
    let mut lowering = Lowering::signature(db, def.generic_owner(db));
    if let Def::Const(_) | Def::Static(_) = def {
        lowering.elision = Elision::Like(Lifetime::Static);
    }
    Some(lowering.ty(written))
}

#[salsa::tracked(returns(copy))]
pub(crate) fn signature(db: &dyn Db, key: DefKey<'_>) -> Signature {
    signature_unless_undecided(db, key.id(), written_signature(db, key.id()))
}

fn written_signature(db: &dyn Db, id: DefId) -> Signature {
    match db.def(id) {
        Def::Fn(function) => function_signature(db, function),
        Def::Variant(variant) => {
            let adt = db.id(variant.adt_id(db));
            let variants = &db.adt(adt).variants;
            let fields = variants.iter().filter(|variant| variant.def == id).flat_map(|variant| &variant.fields);
            let inputs = fields.map(|field| field.ty).collect();
            Signature { header: FnHeader::default(), inputs, output: adt_identity(db, adt) }
        }
        other => unreachable!("{other:?} cannot be called"),
    }
}

fn function_signature(db: &dyn Db, function: FunctionId) -> Signature {
    let signature = FunctionSignature::of(db, function);
    let is_foreign = matches!(function.loc(db).container, ItemContainerId::ExternBlockId(_));
    let is_unsafe = signature.is_unsafe() || (is_foreign && !signature.flags.contains(FnFlags::EXPLICIT_SAFE));
    let mut lowering = Lowering::signature(db, function.into());
    let inputs = signature.params.iter().map(|&input| lowering.ty(input)).collect();
    let output = signature.ret_type.map_or_else(Ty::unit, |output| lowering.in_output().ty(output));
    Signature { header: fn_header(is_unsafe, signature.is_varargs(), signature.abi), inputs, output }
}

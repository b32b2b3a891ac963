//! Lowers items: their names, members, types and signatures.

mod adt;
mod attributes;
mod defining;
mod escaping;
mod generics;
mod impls;
mod library;
mod missing;
mod misuse;
mod opaques;
mod predicates;
mod representation;
mod scopes;
mod undecided;
mod walk;

use std::sync::Arc;

use opaque_solver::{
    Args, DefId, FnHeader, ImplHeader, Item, ItemKind, Member, MemberKind, Program, Signature, Symbol, TraitFlags, Ty,
};
use ra_ap_hir_def::signatures::{
    self, ConstSignature, EnumSignature, FnFlags, FunctionSignature, ImplSignature, StaticSignature, StructSignature,
    TraitSignature, TypeAliasSignature, UnionSignature,
};
use ra_ap_hir_def::{AdtId, AssocItemId, FunctionId, ImplId, ItemContainerId, VariantId};
use ra_ap_hir_expand::name::Name;

pub(crate) use self::misuse::impl_traits_in;
use crate::Snapshot;
use crate::def::Def;
use crate::types::{Elision, Lifetime, Lowering, fn_header, symbol};

impl Snapshot<'_> {
    pub(crate) fn lower_item(&self, id: DefId) -> Item {
        let db = self.db;
        let def = self.def(id);
        let (kind, name) = match def {
            Def::Adt(adt) => (ItemKind::Adt, Some(self.adt_name(adt))),
            Def::Variant(VariantId::EnumVariantId(variant)) => (ItemKind::Variant, Some(&variant.loc(db).name)),
            Def::Variant(variant) => (ItemKind::Variant, Some(self.adt_name(variant.adt_id(db)))),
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
        Item { kind, name, parent: parent.map(|parent| self.id(parent)), krate: self.crate_of(id) }
    }

    fn adt_name(&self, adt: AdtId) -> &Name {
        match adt {
            AdtId::StructId(id) => &StructSignature::of(self.db, id).name,
            AdtId::UnionId(id) => &UnionSignature::of(self.db, id).name,
            AdtId::EnumId(id) => &EnumSignature::of(self.db, id).name,
        }
    }

    pub(crate) fn declared_members(&self, container: Def) -> &[(Name, AssocItemId)] {
        match container {
            Def::Trait(id) => &id.trait_items(self.db).items,
            Def::Impl(id) => &id.impl_items(self.db).items,
            _ => &[],
        }
    }

    pub(crate) fn lower_members(&self, container: DefId) -> Arc<[Member]> {
        let lower = |(name, member): &(Name, AssocItemId)| {
            let kind = match *member {
                AssocItemId::FunctionId(id) if self.takes_self(id) => MemberKind::Method,
                AssocItemId::FunctionId(_) => MemberKind::Function,
                AssocItemId::ConstId(_) => MemberKind::Const,
                AssocItemId::TypeAliasId(_) => MemberKind::Type,
            };
            Member { def: self.id(*member), name: symbol(name), kind }
        };
        self.declared_members(self.def(container)).iter().map(lower).collect()
    }

    /// Reads the syntax, so that listing the members of a large trait does not lower all their signatures.
    fn takes_self(&self, function: FunctionId) -> bool {
        function.loc(self.db).id.to_node(self.db).param_list().is_some_and(|params| params.self_param().is_some())
    }

    pub(crate) fn lower_trait_flags(&self, id: DefId) -> TraitFlags {
        let Def::Trait(trait_id) = self.def(id) else { return TraitFlags::default() };
        let flags = TraitSignature::of(self.db, trait_id).flags;
        TraitFlags {
            is_auto: flags.contains(signatures::TraitFlags::AUTO),
            is_fundamental: flags.contains(signatures::TraitFlags::FUNDAMENTAL),
            skips_array_receiver: flags.contains(signatures::TraitFlags::SKIP_ARRAY_DURING_METHOD_DISPATCH),
            skips_boxed_slice_receiver: flags.contains(signatures::TraitFlags::SKIP_BOXED_SLICE_DURING_METHOD_DISPATCH),
        }
    }

    pub(crate) fn lower_impl_header(&self, id: DefId) -> ImplHeader {
        let impl_id = match self.def(id) {
            Def::Impl(impl_id) => impl_id,
            Def::Derive(derive) => return self.derived_header(derive),
            other => unreachable!("{other:?} is no impl"),
        };
        let signature = ImplSignature::of(self.db, impl_id);
        let self_ty = self.self_type(impl_id);
        let mut lowering = Lowering::signature(self, impl_id.into());
        let trait_ref = signature.target_trait.and_then(|target| {
            let trait_def = self.id(lowering.trait_at(target.path)?);
            Some((trait_def, lowering.trait_args(trait_def, self_ty, target.path)))
        });
        ImplHeader {
            trait_def: trait_ref.map(|(trait_def, _)| trait_def),
            args: trait_ref.map_or_else(|| Args::new(&[self_ty]), |(_, args)| args),
            is_negative: signature.is_negative(),
        }
    }

    /// Apart from the header, since the trait's arguments may name it.
    pub(crate) fn self_type(&self, impl_id: ImplId) -> Ty {
        self.declared_type(self.id(impl_id)).expect("an impl has a self type")
    }

    pub(crate) fn lower_declared_type(&self, id: DefId) -> Option<Ty> {
        let def = self.def(id);
        let written = match def {
            Def::Const(id) => ConstSignature::of(self.db, id).type_ref,
            Def::Static(id) => StaticSignature::of(self.db, id).type_ref,
            Def::Alias(id) => TypeAliasSignature::of(self.db, id).ty?,
            Def::Impl(id) => ImplSignature::of(self.db, id).self_ty,
            _ => return None,
        };
        let mut lowering = Lowering::signature(self, def.generic_owner(self.db));
        if let Def::Const(_) | Def::Static(_) = def {
            lowering.elision = Elision::Like(Lifetime::Static);
        }
        Some(lowering.ty(written))
    }

    pub(crate) fn lower_signature(&self, id: DefId) -> Signature {
        match self.def(id) {
            Def::Fn(function) => self.function_signature(function),
            Def::Variant(variant) => {
                let adt = self.id(variant.adt_id(self.db));
                let variants = &self.adt(adt).variants;
                let fields = variants.iter().filter(|variant| variant.def == id).flat_map(|variant| &variant.fields);
                let inputs = fields.map(|field| field.ty).collect();
                Signature { header: FnHeader::default(), inputs, output: self.adt_identity(adt) }
            }
            other => unreachable!("{other:?} cannot be called"),
        }
    }

    fn function_signature(&self, function: FunctionId) -> Signature {
        let signature = FunctionSignature::of(self.db, function);
        let is_foreign = matches!(function.loc(self.db).container, ItemContainerId::ExternBlockId(_));
        let is_unsafe = signature.is_unsafe() || (is_foreign && !signature.flags.contains(FnFlags::EXPLICIT_SAFE));
        let mut lowering = Lowering::signature(self, function.into());
        let inputs = signature.params.iter().map(|&input| lowering.ty(input)).collect();
        let output = signature.ret_type.map_or_else(Ty::unit, |output| lowering.in_output().ty(output));
        Signature { header: fn_header(is_unsafe, signature.is_varargs(), signature.abi), inputs, output }
    }
}

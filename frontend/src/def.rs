//! What a [`DefId`](opaque_solver::DefId) stands for in rust-analyzer's database.

use ra_ap_base_db::SourceDatabase;
use ra_ap_hir_def::{
    AdtId, AssocItemId, BuiltinDeriveImplId, ConstId, DefWithBodyId, FieldId, FunctionId, GenericDefId, HasModule,
    ImplId, ItemContainerId, ModuleDefId, ModuleId, StaticId, TraitId, TypeAliasId, VariantId,
};
use ra_ap_hir_expand::{AstId, ErasedAstId, InFile};
use ra_ap_span::{AstIdNode, Edition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Def {
    Adt(AdtId),
    Variant(VariantId),
    Field(FieldId),
    Trait(TraitId),
    Impl(ImplId),
    Derive(BuiltinDeriveImplId),
    Fn(FunctionId),
    Const(ConstId),
    Static(StaticId),
    Alias(TypeAliasId),
    /// A function or alias, and the opaque's place among those in its signature.
    Opaque(GenericDefId, usize),
}

impl Def {
    /// The item whose generic parameters are in scope.
    pub(crate) fn generic_owner(self, db: &dyn SourceDatabase) -> GenericDefId {
        match self {
            Def::Adt(id) => id.into(),
            Def::Variant(id) => id.adt_id(db).into(),
            Def::Field(id) => id.parent.adt_id(db).into(),
            Def::Trait(id) => id.into(),
            Def::Impl(id) => id.into(),
            Def::Derive(id) => id.loc(db).adt.into(),
            Def::Fn(id) => id.into(),
            Def::Const(id) => id.into(),
            Def::Static(id) => id.into(),
            Def::Alias(id) => id.into(),
            Def::Opaque(owner, _) => owner,
        }
    }

    pub(crate) fn module(self, db: &dyn SourceDatabase) -> ModuleId {
        self.generic_owner(db).module(db)
    }

    /// The trait or impl of a member.
    pub(crate) fn container(self, db: &dyn SourceDatabase) -> Option<Def> {
        let container = match self {
            Def::Fn(id) => id.loc(db).container,
            Def::Const(id) => id.loc(db).container,
            Def::Alias(id) => id.loc(db).container,
            _ => return None,
        };
        match container {
            ItemContainerId::ImplId(id) => Some(Def::Impl(id)),
            ItemContainerId::TraitId(id) => Some(Def::Trait(id)),
            ItemContainerId::ExternBlockId(_) | ItemContainerId::ModuleId(_) => None,
        }
    }

    pub(crate) fn as_body_owner(self) -> Option<DefWithBodyId> {
        match self {
            Def::Fn(id) => Some(id.into()),
            Def::Const(id) => Some(id.into()),
            Def::Static(id) => Some(id.into()),
            _ => None,
        }
    }

    pub(crate) fn as_member(self) -> Option<AssocItemId> {
        match self {
            Def::Fn(id) => Some(id.into()),
            Def::Const(id) => Some(id.into()),
            Def::Alias(id) => Some(id.into()),
            _ => None,
        }
    }

    pub(crate) fn from_declaration(declaration: ModuleDefId) -> Option<Def> {
        match declaration {
            ModuleDefId::FunctionId(id) => Some(id.into()),
            ModuleDefId::AdtId(id) => Some(id.into()),
            ModuleDefId::ConstId(id) => Some(id.into()),
            ModuleDefId::StaticId(id) => Some(id.into()),
            ModuleDefId::TraitId(id) => Some(id.into()),
            ModuleDefId::TypeAliasId(id) => Some(id.into()),
            _ => None,
        }
    }

    /// The syntax of the item or variant that this is, or is written in.
    pub(crate) fn ast_id(self, db: &dyn SourceDatabase) -> ErasedAstId {
        if let Def::Variant(VariantId::EnumVariantId(id)) = self {
            return id.loc(db).id.erase();
        }
        match self.generic_owner(db) {
            GenericDefId::AdtId(AdtId::StructId(id)) => id.loc(db).id.erase(),
            GenericDefId::AdtId(AdtId::EnumId(id)) => id.loc(db).id.erase(),
            GenericDefId::AdtId(AdtId::UnionId(id)) => id.loc(db).id.erase(),
            GenericDefId::ConstId(id) => id.loc(db).id.erase(),
            GenericDefId::FunctionId(id) => id.loc(db).id.erase(),
            GenericDefId::ImplId(id) => id.loc(db).id.erase(),
            GenericDefId::StaticId(id) => id.loc(db).id.erase(),
            GenericDefId::TraitId(id) => id.loc(db).id.erase(),
            GenericDefId::TypeAliasId(id) => id.loc(db).id.erase(),
        }
    }
}

pub(crate) fn ast_id_of<N: AstIdNode>(db: &dyn SourceDatabase, node: InFile<&N>) -> AstId<N> {
    node.with_value(node.file_id.ast_id_map(db).ast_id(node.value))
}

pub(crate) fn year(edition: Edition) -> u16 {
    match edition {
        Edition::Edition2015 => 2015,
        Edition::Edition2018 => 2018,
        Edition::Edition2021 => 2021,
        Edition::Edition2024 => 2024,
    }
}

macro_rules! wraps {
    ($($variant:ident($id:ty)),*) => {$(
        impl From<$id> for Def {
            fn from(id: $id) -> Def {
                Def::$variant(id)
            }
        }
    )*};
}
wraps! {
    Adt(AdtId), Variant(VariantId), Field(FieldId), Trait(TraitId), Impl(ImplId), Derive(BuiltinDeriveImplId),
    Fn(FunctionId), Const(ConstId), Static(StaticId), Alias(TypeAliasId)
}

impl From<GenericDefId> for Def {
    fn from(id: GenericDefId) -> Def {
        match id {
            GenericDefId::AdtId(id) => id.into(),
            GenericDefId::ConstId(id) => id.into(),
            GenericDefId::FunctionId(id) => id.into(),
            GenericDefId::ImplId(id) => id.into(),
            GenericDefId::StaticId(id) => id.into(),
            GenericDefId::TraitId(id) => id.into(),
            GenericDefId::TypeAliasId(id) => id.into(),
        }
    }
}

impl From<DefWithBodyId> for Def {
    fn from(id: DefWithBodyId) -> Def {
        match id {
            DefWithBodyId::FunctionId(id) => id.into(),
            DefWithBodyId::ConstId(id) => id.into(),
            DefWithBodyId::StaticId(id) => id.into(),
            DefWithBodyId::VariantId(id) => VariantId::from(id).into(),
        }
    }
}

impl From<AssocItemId> for Def {
    fn from(id: AssocItemId) -> Def {
        GenericDefId::from(id).into()
    }
}

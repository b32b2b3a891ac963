//! An item's generic parameters, in the order that [`Generics`] sets out, and their defaults.

use std::sync::Arc;

use opaque_solver::{Args, DefId, GenericParam, Generics, ParamKind, Symbol, Ty};
use opaque_typeck::memoized;
use ra_ap_hir_def::expr_store::ExpressionStore;
use ra_ap_hir_def::hir::generics::{GenericParams, LocalTypeOrConstParamId, TypeOrConstParamData};
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::signatures::{FunctionSignature, ImplSignature};
use ra_ap_hir_def::type_ref::{TypeRef, TypeRefId};
use ra_ap_hir_def::{ConstParamId, FunctionId, GenericDefId, ImplId};
use ra_ap_syntax::AstNode;

use crate::db::{Db, settled};
use crate::def::Def;
use crate::lowered::Params;
use crate::source::on_one_line;
use crate::types::{Census, Lifetime, Lowering, symbol};

/// The lifetimes that an item declares, whether it writes them or not.
#[derive(Default)]
struct OwnLifetimes {
    early: Vec<Lifetime>,
    late: Vec<Lifetime>,
    output: Option<Lifetime>,
}

impl Params {
    pub(crate) fn index_of(&self, own: LocalTypeOrConstParamId) -> u32 {
        self.indices[own.into_raw().into_u32() as usize]
    }

    pub(crate) fn lifetime_index(&self, lifetime: &Lifetime) -> Option<usize> {
        self.lifetimes.iter().rfind(|(declared, _)| declared == lifetime).map(|&(_, index)| index)
    }

    /// The parameter that one of the item's where-clauses is about.
    pub(crate) fn subject(&self, store: &ExpressionStore, target: TypeRefId) -> Option<u32> {
        match &store[target] {
            TypeRef::TypeParam(param) => Some(self.index_of(param.local_id())),
            TypeRef::Path(path) if path.type_anchor().is_none() => {
                let name = path.mod_path()?.as_ident()?.as_str();
                self.generics.params.iter().rposition(|param| param.name.as_str() == name).map(|index| index as u32)
            }
            _ => None,
        }
    }

    fn add_lifetimes(&mut self, params: &mut Vec<GenericParam>, lifetimes: Vec<Lifetime>, kind: ParamKind) {
        for lifetime in lifetimes {
            params.push(GenericParam { name: lifetime.name(), kind });
            self.lifetimes.push((lifetime, params.len() - 1));
        }
    }
}

pub(crate) fn params(db: &dyn Db, id: DefId) -> &Params {
    params_of(db, db.def(id).generic_owner(db))
}

#[salsa::tracked(returns(ref))]
fn params_of(db: &dyn Db, owner: GenericDefId) -> Params {
    let declared = GenericParams::of(db, owner);
    let named = declared.iter_lt().map(|(_, param)| Lifetime::Named(param.name.clone())).collect();
    let own = match owner {
        GenericDefId::FunctionId(function) => function_lifetimes(db, function, named),
        GenericDefId::ImplId(impl_id) => impl_lifetimes(db, impl_id, named),
        _ => OwnLifetimes { early: named, ..OwnLifetimes::default() },
    };
    let parent = Def::from(owner).container(db).map(|container| params(db, db.id(container)));
    let mut list = parent.as_ref().map_or_else(Vec::new, |parent| parent.generics.params.clone());
    let parent_count = list.len();
    let inherited = parent.iter().flat_map(|parent| &parent.lifetimes).filter(|(it, _)| !it.is_elided());
    let mut params = Params {
        generics: Arc::default(),
        identity: Args::EMPTY,
        output_lifetime: own.output,
        lifetimes: inherited.cloned().collect(),
        indices: Vec::new(),
    };

    let mut others = declared.iter_type_or_consts().peekable();
    if others.next_if(|(_, param)| param.is_trait_self()).is_some() {
        params.indices.push(0);
        list.push(GenericParam { name: Symbol::new("Self"), kind: ParamKind::Type });
    }
    params.add_lifetimes(&mut list, own.early, ParamKind::Lifetime);
    for (local, param) in others {
        params.indices.push(list.len() as u32);
        list.push(match (param.name(), param.const_param()) {
            (Some(name), Some(_)) => GenericParam { name: symbol(name), kind: ParamKind::Const },
            (Some(name), None) => GenericParam { name: symbol(name), kind: ParamKind::Type },
            (None, _) => GenericParam { name: synthetic_name(db, owner, local), kind: ParamKind::Synthetic },
        });
    }
    params.add_lifetimes(&mut list, own.late, ParamKind::LateLifetime);

    let generics = Generics { params: list, parent_count };
    Params { identity: generics.identity(), generics: Arc::new(generics), ..params }
}

/// A lifetime is early bound if a clause mentions it, or if the output does and the inputs do not determine it.
fn function_lifetimes(db: &dyn Db, function: FunctionId, named: Vec<Lifetime>) -> OwnLifetimes {
    let signature = FunctionSignature::of(db, function);
    let resolver = function.resolver(db);
    let census = |types: &[TypeRefId]| Census::of_types(db, &resolver, &signature.store, types);
    let clauses = signature.generic_params.where_predicates();
    let clauses = Census::of_clauses(db, &resolver, &signature.store, clauses);
    let (inputs, output) = (census(&signature.params), census(signature.ret_type.as_slice()));

    let is_early = |it: &Lifetime| clauses.mentions(it) || (output.mentions(it) && !inputs.constrains(it));
    let (mut early, mut late): (Vec<_>, Vec<_>) = named.into_iter().partition(is_early);
    early.extend(clauses.elided());
    late.extend(inputs.elided());

    let (receiver, others) = signature.params.split_at(usize::from(signature.has_self_param()));
    let output = census(receiver).receiver_lifetime().or_else(|| census(others).output_lifetime());
    OwnLifetimes { early, late, output }
}

fn impl_lifetimes(db: &dyn Db, impl_id: ImplId, mut early: Vec<Lifetime>) -> OwnLifetimes {
    let signature = ImplSignature::of(db, impl_id);
    let trait_path = signature.target_trait.map(|target| target.path.type_ref());
    let header: Vec<_> = trait_path.into_iter().chain([signature.self_ty]).collect();
    early.extend(Census::of_types(db, &impl_id.resolver(db), &signature.store, &header).elided());
    OwnLifetimes { early, ..OwnLifetimes::default() }
}

fn synthetic_name(db: &dyn Db, owner: GenericDefId, local: LocalTypeOrConstParamId) -> Symbol {
    let (_, store, source_map) = GenericParams::with_source_map(db, owner);
    let written = store.types.iter().find_map(|(id, ty)| match ty {
        TypeRef::TypeParam(param) if param.local_id() == local => source_map.type_syntax(id).ok(),
        _ => None,
    });
    Symbol::new(&written.map_or_else(|| "impl _".to_owned(), |it| on_one_line(it.to_node(db).syntax())))
}

pub(crate) fn default_argument(db: &dyn Db, id: DefId, index: usize) -> Option<Ty> {
    memoized!(
        default_argument,
        [returns(copy), cycle_initial = |_, _, _| None, cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new)],
        |db: &dyn Db, id: DefId, index: usize| -> Option<Ty> {
            let owner = db.def(id).generic_owner(db);
            let params = params(db, id);
            let mut declared = GenericParams::of(db, owner).iter_type_or_consts();
            let (_, param) = declared.find(|&(local, _)| params.index_of(local) as usize == index)?;
            let mut lowering = Lowering::signature(db, owner);
            match param {
                TypeOrConstParamData::TypeParamData(param) => Some(lowering.ty(param.default?)),
                TypeOrConstParamData::ConstParamData(param) => Some(lowering.constant(param.default?.expr)),
            }
        }
    )
}

pub(crate) fn const_param_type(db: &dyn Db, param: ConstParamId) -> Option<Ty> {
    let declared = GenericParams::of(db, param.parent())[param.local_id()].const_param()?;
    Some(Lowering::signature(db, param.parent()).ty(declared.ty))
}

//! Lowers written types, bounds and generic arguments.

mod associated;
mod bounds;
mod consts;
pub(crate) mod imports;
mod interpreter;
mod lifetimes;
mod objects;
mod paths;

use std::mem;

use opaque_solver::{DefId, FloatTy, FnHeader, Gap, IntTy, Kind, Mutability, Region, Site, Symbol, Ty};
use ra_ap_hir_def::builtin_type::{BuiltinFloat, BuiltinInt, BuiltinType, BuiltinUint};
use ra_ap_hir_def::expr_store::ExpressionStore;
use ra_ap_hir_def::hir::generics::GenericParams;
use ra_ap_hir_def::resolver::{HasResolver, Resolver};
use ra_ap_hir_def::rustc_abi::ExternAbi;
use ra_ap_hir_def::type_ref::{self, FnType, TypeRef, TypeRefId};
use ra_ap_hir_def::{GenericDefId, TypeOrConstParamId};
use ra_ap_hir_expand::name::Name;

pub(crate) use lifetimes::Census;
pub(crate) use paths::Omitted;

use crate::db::Db;
use crate::items::generics::params;
use crate::items::opaques::{opaque_as_named, opaque_written_at};
pub(crate) use crate::lowered::Lifetime;
use crate::lowered::Params;

/// The state of lowering the types of one signature, field list or body.
pub(crate) struct Lowering<'a> {
    pub db: &'a dyn Db,
    pub store: &'a ExpressionStore,
    pub resolver: Resolver<'a>,
    /// Where an unknown type is reported.
    pub site: Site,
    pub elision: Elision,
    owner: GenericDefId,
    params: &'a Params,
    place: TypePosition,
    /// The lifetimes of each enclosing binder, the innermost last.
    binders: Vec<Vec<Lifetime>>,
    /// The default lifetime of a `dyn`, set by the reference or generic type around it.
    object_lifetime: Option<Ty>,
    numbered_holes: i128,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypePosition {
    Signature,
    Fields,
    Body,
}

/// What an elided lifetime means when it is no fresh parameter.
#[derive(Clone)]
pub(crate) enum Elision {
    Forbidden,
    Inferred,
    Like(Lifetime),
}

impl<'a> Lowering<'a> {
    pub(crate) fn signature(db: &'a dyn Db, owner: GenericDefId) -> Self {
        Lowering::new(db, owner, GenericParams::with_store(db, owner).1, TypePosition::Signature)
    }

    pub(crate) fn new(db: &'a dyn Db, owner: GenericDefId, store: &'a ExpressionStore, place: TypePosition) -> Self {
        let id = db.id(owner);
        Lowering {
            db,
            store,
            resolver: owner.resolver(db),
            site: Site::item(id),
            elision: if place == TypePosition::Body { Elision::Inferred } else { Elision::Forbidden },
            owner,
            params: params(db, id),
            place,
            binders: Vec::new(),
            object_lifetime: None,
            numbered_holes: 0,
        }
    }

    /// For the return type of the function.
    pub(crate) fn in_output(mut self) -> Self {
        self.elision = self.params.output_lifetime.clone().map_or(Elision::Forbidden, Elision::Like);
        self
    }

    pub(crate) fn ty(&mut self, id: TypeRefId) -> Ty {
        match &self.store[id] {
            TypeRef::Never => Kind::Never.into(),
            TypeRef::Placeholder => self.hole(),
            TypeRef::Tuple(elements) => Ty::tuple(elements.iter().map(|&element| self.ty(element))),
            TypeRef::Path(path) => self.path_ty(path, path.segments().len(), Omitted::InType(id)),
            &TypeRef::RawPtr(pointee, written) => Ty::new(Kind::Ptr(mutability(written)), [self.ty(pointee)]),
            TypeRef::Reference(reference) => {
                let region = self.region(&Lifetime::of_reference(self.store, id, reference));
                let pointee = self.with_object_lifetime(Some(region), |this| this.ty(reference.ty));
                Ty::reference(region, pointee, mutability(reference.mutability))
            }
            TypeRef::Array(array) => Ty::new(Kind::Array, [self.ty(array.ty), self.constant(array.len.expr)]),
            &TypeRef::Slice(element) => Ty::new(Kind::Slice, [self.ty(element)]),
            TypeRef::Fn(function) => self.fn_pointer(function),
            TypeRef::ImplTrait(_) => match opaque_written_at(self.db, self.owner, id) {
                Some(opaque) if self.place == TypePosition::Signature => opaque_as_named(self.db, opaque),
                _ => self.unknown("`impl Trait` is not allowed here"),
            },
            TypeRef::DynTrait(bounds) => self.object(bounds),
            &TypeRef::TypeParam(param) => self.param(param.into()),
            &TypeRef::PatternType(base, _) => self.ty(base),
            TypeRef::Error => self.unknown("a type is missing, or not allowed here"),
        }
    }

    fn fn_pointer(&mut self, function: &FnType) -> Ty {
        let (params, output) = function.split_params_and_ret();
        let inputs: Vec<_> = params.iter().map(|&(_, ty)| ty).collect();
        let census = self.census(&inputs);
        let named = function.binder.iter().flatten().cloned().map(Lifetime::Named);
        self.under_binder(named.chain(census.elided()), |this| {
            let inputs: Vec<_> = inputs.iter().map(|&input| this.ty(input)).collect();
            let output = this.with_elision(census.output_lifetime(), |this| this.ty(output));
            Ty::fn_ptr(fn_header(function.is_unsafe, function.is_varargs, function.abi), inputs, output)
        })
    }

    /// A closure's annotations. Unlike a function's, its return type's elided lifetimes are inferred.
    pub(crate) fn closure_signature(
        &mut self,
        binder: Vec<Name>,
        inputs: &[Option<TypeRefId>],
        output: Option<TypeRefId>,
    ) -> Ty {
        let census = self.census(&Vec::from_iter(inputs.iter().flatten().copied()));
        self.under_binder(binder.into_iter().map(Lifetime::Named).chain(census.elided()), |this| {
            let mut annotation = |ty: Option<TypeRefId>| ty.map_or(Kind::Hole.into(), |ty| this.ty(ty));
            let inputs: Vec<_> = inputs.iter().map(|&input| annotation(input)).collect();
            Ty::fn_ptr(FnHeader::default(), inputs, annotation(output))
        })
    }

    fn param(&self, id: TypeOrConstParamId) -> Ty {
        let params = params(self.db, self.db.id(id.parent));
        params.identity[params.index_of(id.local_id) as usize]
    }

    pub(crate) fn region(&self, lifetime: &Lifetime) -> Ty {
        self.declared_region(lifetime).unwrap_or_else(|| match lifetime {
            Lifetime::Named(name) => self.unknown(&format!("the lifetime `{}` is not declared", name.as_str())),
            _ => self.elided_region(),
        })
    }

    fn elided_region(&self) -> Ty {
        let region = match &self.elision {
            Elision::Forbidden => None,
            Elision::Inferred => Some(Ty::erased()),
            Elision::Like(lifetime) => self.declared_region(lifetime),
        };
        region.unwrap_or_else(|| self.unknown("a lifetime is missing"))
    }

    fn declared_region(&self, lifetime: &Lifetime) -> Option<Ty> {
        for (depth, binder) in (0..).zip(self.binders.iter().rev()) {
            if let Some(index) = binder.iter().rposition(|bound| bound == lifetime) {
                return Some(Region::Bound { depth, index: index as u32, name: lifetime.name() }.into());
            }
        }
        match lifetime {
            Lifetime::Static => Some(Region::Static.into()),
            // An elided lifetime is told by its place in the signature, which means nothing in another store.
            _ if lifetime.is_elided() && self.place != TypePosition::Signature => None,
            _ => Some(self.params.identity[self.params.lifetime_index(lifetime)?]),
        }
    }

    fn census(&self, types: &[TypeRefId]) -> Census {
        Census::of_types(self.db, &self.resolver, self.store, types)
    }

    pub(crate) fn under_binder<T>(
        &mut self,
        lifetimes: impl IntoIterator<Item = Lifetime>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.binders.push(lifetimes.into_iter().collect());
        let lowered = self.with_object_lifetime(None, lower);
        self.binders.pop();
        lowered
    }

    fn with_elision<T>(&mut self, like: Option<Lifetime>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.elision, like.map_or(Elision::Forbidden, Elision::Like));
        let lowered = lower(self);
        self.elision = outer;
        lowered
    }

    fn with_object_lifetime<T>(&mut self, region: Option<Ty>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.object_lifetime, region);
        let lowered = lower(self);
        self.object_lifetime = outer;
        lowered
    }

    fn hole(&self) -> Ty {
        if self.place == TypePosition::Body {
            Kind::Hole.into()
        } else {
            self.unknown("`_` is not allowed in a signature")
        }
    }

    fn owner_id(&self) -> DefId {
        self.db.id(self.owner)
    }

    fn gap(&self, reason: &str) -> Gap {
        Gap::new(reason, self.site)
    }

    pub(crate) fn unknown(&self, reason: &str) -> Ty {
        self.gap(reason).into()
    }
}

pub(crate) fn symbol(name: &Name) -> Symbol {
    Symbol::new(name.as_str())
}

pub(crate) fn mutability(written: type_ref::Mutability) -> Mutability {
    if written.is_mut() { Mutability::Mut } else { Mutability::Shared }
}

pub(crate) fn fn_header(is_unsafe: bool, is_variadic: bool, abi: ExternAbi) -> FnHeader {
    FnHeader { is_unsafe, is_variadic, abi: (abi != ExternAbi::Rust).then(|| Symbol::new(abi.as_str())) }
}

fn primitive(builtin: BuiltinType) -> Kind {
    match builtin {
        BuiltinType::Char => Kind::Char,
        BuiltinType::Bool => Kind::Bool,
        BuiltinType::Str => Kind::Str,
        BuiltinType::Int(int) => Kind::Int(signed(int)),
        BuiltinType::Uint(int) => Kind::Int(unsigned(int)),
        BuiltinType::Float(width) => Kind::Float(float(width)),
    }
}

pub(crate) fn signed(int: BuiltinInt) -> IntTy {
    match int {
        BuiltinInt::I8 => IntTy::I8,
        BuiltinInt::I16 => IntTy::I16,
        BuiltinInt::I32 => IntTy::I32,
        BuiltinInt::I64 => IntTy::I64,
        BuiltinInt::I128 => IntTy::I128,
        BuiltinInt::Isize => IntTy::Isize,
    }
}

pub(crate) fn unsigned(int: BuiltinUint) -> IntTy {
    match int {
        BuiltinUint::U8 => IntTy::U8,
        BuiltinUint::U16 => IntTy::U16,
        BuiltinUint::U32 => IntTy::U32,
        BuiltinUint::U64 => IntTy::U64,
        BuiltinUint::U128 => IntTy::U128,
        BuiltinUint::Usize => IntTy::Usize,
    }
}

pub(crate) fn float(width: BuiltinFloat) -> FloatTy {
    match width {
        BuiltinFloat::F16 => FloatTy::F16,
        BuiltinFloat::F32 => FloatTy::F32,
        BuiltinFloat::F64 => FloatTy::F64,
        BuiltinFloat::F128 => FloatTy::F128,
    }
}

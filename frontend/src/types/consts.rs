//! Constants in types: parameters, named constants and expressions.
//!
//! [`super::interpreter`] is far quicker to start than rust-analyzer's, which is asked only for the value of a named
//! constant that needs more.

use opaque_solver::{DefId, Head, Kind, MemberKind, Node, Scalar, Site, Ty};
use ra_ap_cfg::{CfgAtom, CfgExpr};
use ra_ap_hir_def::expr_store::path::{GenericArg, Path};
use ra_ap_hir_def::expr_store::{Body, HygieneId};
use ra_ap_hir_def::hir::{Expr, ExprId};
use ra_ap_hir_def::resolver::{ResolveValueResult, TypeNs, ValueNs};
use ra_ap_hir_def::type_ref::{TypeRef, TypeRefId};
use ra_ap_hir_def::{ConstId, HasModule};
use ra_ap_hir_ty::db::HirDatabase;
use ra_ap_hir_ty::next_solver::{DbInterner, GenericArgs};

use super::{Lowering, Omitted, TypePosition, symbol};
use crate::db::{Db, settled};
use crate::def::Def;
use crate::items::declared_members;
use crate::items::undecided::undecided;

impl Lowering<'_> {
    pub(crate) fn constant(&mut self, expr: ExprId) -> Ty {
        match &self.store[expr] {
            Expr::Underscore => self.hole(),
            Expr::Path(path) => self.constant_path(path),
            Expr::Block { statements, tail: Some(tail), .. } if statements.is_empty() => self.constant(*tail),
            _ => {
                let site = Site { owner: self.owner_id(), node: Node::Expr(expr.into_raw().into()) };
                // A signature's would have to equal the same text in an impl.
                let stands_alone = self.place == TypePosition::Body || matches!(self.db.def(site.owner), Def::Alias(_));
                let value = self.evaluate(expr).or(stands_alone.then_some(Scalar::Unevaluated(site)));
                self.scalar(value)
            }
        }
    }

    /// In `Buffer<N>` the parser cannot tell that `N` is no type.
    pub(super) fn constant_written_as_type(&mut self, ty: TypeRefId) -> Ty {
        match &self.store[ty] {
            TypeRef::Placeholder => self.hole(),
            TypeRef::Path(path) => self.constant_path(path),
            _ => self.unknown("a type stands where a constant is needed"),
        }
    }

    pub(super) fn names_a_constant(&self, ty: TypeRefId) -> bool {
        let TypeRef::Path(path @ Path::BarePath(_)) = &self.store[ty] else { return false };
        self.resolver.resolve_path_in_type_ns(self.db, path).is_none() && self.value_at(path).is_some()
    }

    fn constant_path(&mut self, path: &Path) -> Ty {
        match self.value_at(path) {
            Some(ResolveValueResult::ValueNs(ValueNs::GenericParam(param))) => self.param(param.into()),
            Some(ResolveValueResult::ValueNs(ValueNs::ConstId(constant))) => {
                let unevaluated = Scalar::Unevaluated(Site::item(self.db.id(Def::Const(constant))));
                Kind::Const(const_value(self.db, constant).unwrap_or(unevaluated)).into()
            }
            None if path.type_anchor().is_none() => self.unresolved(path),
            _ => {
                let value = self.evaluate_path(path);
                self.scalar(value)
            }
        }
    }

    pub(super) fn value_at(&self, path: &Path) -> Option<ResolveValueResult> {
        if path.type_anchor().is_some() {
            return None;
        }
        self.resolver.resolve_path_in_value_ns(self.db, path, HygieneId::ROOT)
    }

    fn scalar(&self, value: Option<Scalar>) -> Ty {
        value.map_or_else(|| self.unknown(Scalar::UNEVALUATED), |value| Kind::Const(value).into())
    }

    pub(crate) fn evaluate(&mut self, expr: ExprId) -> Option<Scalar> {
        super::interpreter::evaluate(self, expr)
    }

    pub(super) fn discriminant(&self, expr: ExprId) -> Option<Scalar> {
        let Expr::Path(path) = &self.store[expr] else { return None };
        let ResolveValueResult::ValueNs(ValueNs::EnumVariantId(variant)) = self.value_at(path)? else { return None };
        self.db.const_eval_discriminant(variant).ok().map(Scalar::Int)
    }

    pub(super) fn evaluate_path(&mut self, path: &Path) -> Option<Scalar> {
        let db = self.db;
        let segments = path.segments();
        let (self_ty, traits) = match self.value_at(path) {
            Some(ResolveValueResult::ValueNs(ValueNs::ConstId(constant))) => return const_value(db, constant),
            Some(ResolveValueResult::ValueNs(_)) => return None,
            Some(ResolveValueResult::Partial(TypeNs::TraitId(id), _)) => {
                let written = segments.get(segments.len().checked_sub(2)?)?.args_and_bindings;
                (self.qualified_trait_args(db.id(id), written, Omitted::InExpression)[0], vec![id])
            }
            _ => (
                self.path_ty(path, segments.len().checked_sub(1)?, Omitted::InExpression),
                Vec::from_iter(self.resolver.traits_in_scope(db)),
            ),
        };
        let name = segments.last()?.name;
        if let Some(limit) = self.limit_of_integer(self_ty, name.as_str()) {
            return Some(Scalar::Int(limit));
        }
        let (scope, head) = (db.impl_scope(self.owner_id()), Head::of(self_ty)?);
        let inherent = db.inherent_impls(scope, head);
        let enclosing = self.resolver.impl_def().map(|impl_id| db.id(impl_id));
        let offering = traits.into_iter().filter(|&id| declared_members(db, id.into()).iter().any(|it| it.0 == *name));
        let of_traits = offering.flat_map(|id| db.trait_impls(scope, db.id(id), Some(head)).to_vec());
        let name = symbol(name);
        let member = inherent.iter().copied().chain(enclosing).chain(of_traits).find_map(|candidate| {
            let members = db.members(candidate);
            let found = members.iter().find(|member| member.name == name && member.kind == MemberKind::Const)?;
            differ_in_lifetimes_at_most(db.impl_header(candidate).args[0], self_ty).then_some(found.def)
        })?;
        let Def::Const(constant) = db.def(member) else { return None };
        const_value(db, constant)
    }

    /// std computes these with `!`, whose result depends on a type that is not inferred here.
    fn limit_of_integer(&self, ty: Ty, name: &str) -> Option<i128> {
        let Kind::Int(int) = ty.kind() else { return None };
        let greatest = i128::try_from(u128::MAX >> (128 - self.bits(ty)? + u32::from(int.is_signed()))).ok()?;
        match name {
            "MAX" => Some(greatest),
            "MIN" => Some(if int.is_signed() { -greatest - 1 } else { 0 }),
            "BITS" => self.bits(ty).map(i128::from),
            _ => None,
        }
    }

    /// `size_of::<T>()` of a number, which std's own signatures use.
    pub(super) fn size_of_call(&mut self, callee: ExprId) -> Option<i128> {
        let Expr::Path(path) = &self.store[callee] else { return None };
        let ResolveValueResult::ValueNs(ValueNs::FunctionId(function)) = self.value_at(path)? else { return None };
        let item = self.db.item(self.db.id(function));
        if item.name.as_str() != "size_of" || !self.db.is_std(item.krate) {
            return None;
        }
        let &[GenericArg::Type(ty)] = &*path.segments().last()?.args_and_bindings?.args else { return None };
        let ty = self.ty(ty);
        Some(i128::from(self.bits(ty)? / 8))
    }

    fn bits(&self, number: Ty) -> Option<u32> {
        use opaque_solver::FloatTy::*;
        use opaque_solver::IntTy::*;
        match number.kind() {
            Kind::Int(I8 | U8) | Kind::Bool => Some(8),
            Kind::Int(I16 | U16) | Kind::Float(F16) => Some(16),
            Kind::Int(I32 | U32) | Kind::Float(F32) | Kind::Char => Some(32),
            Kind::Int(I64 | U64) | Kind::Float(F64) => Some(64),
            Kind::Int(I128 | U128) | Kind::Float(F128) => Some(128),
            Kind::Int(Isize | Usize) => [64, 32, 16].into_iter().find(|&bits| {
                let intern = ra_ap_intern::Symbol::intern;
                let width = CfgAtom::KeyValue { key: intern("target_pointer_width"), value: intern(&bits.to_string()) };
                let db = self.db;
                self.owner.krate(db).cfg_options(db).check(&CfgExpr::Atom(width)) == Some(true)
            }),
            _ => None,
        }
    }

    /// The value after an `as` cast to an integer type.
    pub(super) fn wrapped(&self, value: i128, target: Ty) -> Option<i128> {
        let Kind::Int(int) = target.kind() else { return None };
        if (0..128).contains(&value) {
            return Some(value);
        }
        let spare = 128 - self.bits(target)?;
        Some(if int.is_signed() { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 })
    }
}

#[salsa::tracked(returns(copy), cycle_initial = |_, _, _| None, cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new))]
fn const_value(db: &dyn Db, constant: ConstId) -> Option<Scalar> {
    let id = db.id(constant);
    let is_in_trait = matches!(Def::Const(constant).container(db), Some(Def::Trait(_)));
    if is_in_trait || undecided(db, id, true).is_some() {
        return None;
    }
    let body = Body::of(db, constant.into());
    let mut lowering = Lowering::new(db, constant.into(), &body.store, TypePosition::Body);
    lowering.evaluate(body.root_expr()).or_else(|| interpret(db, id, constant))
}

fn interpret(db: &dyn Db, id: DefId, constant: ConstId) -> Option<Scalar> {
    if !db.generics(id).params.is_empty() {
        return None;
    }
    let value =
        db.loaded().const_eval(constant, GenericArgs::empty(DbInterner::new_no_crate(db.loaded())), None).ok()?;
    let bytes = &value.memory;
    let spare = 16_usize.checked_sub(bytes.len()).filter(|&spare| spare < 16)? * 8;
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    match db.declared_type(id)?.kind() {
        Kind::Bool => Some(Scalar::Bool(bits != 0)),
        Kind::Char => char::from_u32(bits as u32).map(Scalar::Char),
        Kind::Int(int) if int.is_signed() => Some(Scalar::Int((bits as i128) << spare >> spare)),
        Kind::Int(_) => Some(Scalar::Int(bits as i128)),
        _ => None,
    }
}

/// An omitted lifetime is a hole or an error here, so whatever stands in its place agrees.
fn differ_in_lifetimes_at_most(declared: Ty, written: Ty) -> bool {
    let mut pairs = declared.args().into_iter().zip(written.args());
    declared.is_region()
        || (declared.kind() == written.kind()
            && pairs.all(|(declared, written)| differ_in_lifetimes_at_most(declared, written)))
}

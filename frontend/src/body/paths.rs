//! Paths in expressions and patterns.

use opaque_solver::{Args, DefId, Kind, ParamKind, Ty};
use opaque_typeck::body::{self, Expr, MemberName, VariantPath};
use ra_ap_hir_def::expr_store::HygieneId;
use ra_ap_hir_def::expr_store::path::{GenericArg, GenericArgs, Path};
use ra_ap_hir_def::resolver::{ResolveValueResult, TypeNs, ValueNs};
use ra_ap_hir_def::{AdtId, AssocItemId, EnumVariantId, TraitId, hir};
use ra_ap_hir_expand::name::Name;

use super::{BodyLowering, unknown};
use crate::def::Def;
use crate::items::generics::const_param_type;
use crate::items::{declared_members, self_type};
use crate::types::imports::resolve_type;
use crate::types::{Omitted, symbol};

impl BodyLowering<'_> {
    /// Intrinsics such as `_mm_slli_epi16(x, 4)` take their const arguments last among the others. Those go to the path.
    pub(super) fn without_legacy_constants(&mut self, callee: body::ExprId, args: &[hir::ExprId]) -> Vec<hir::ExprId> {
        let db = self.db;
        let Expr::Path(body::Path::Item { def, args: generic }) = self.body[callee] else { return args.to_vec() };
        let is_legacy = !generic.is_empty()
            && matches!(db.def(def), Def::Fn(_))
            && db.is_std(db.crate_of(def))
            && db.generics(def).params.iter().all(|param| param.kind == ParamKind::Const)
            && args.len() == db.signature(def).inputs.len() + generic.len();
        if !is_legacy {
            return args.to_vec();
        }
        let (values, constants) = args.split_at(args.len() - generic.len());
        let args = constants.iter().map(|&constant| self.types.constant(constant)).collect();
        self.body.exprs[callee.0 as usize] = Expr::Path(body::Path::Item { def, args });
        values.to_vec()
    }

    pub(super) fn value_path(&mut self, path: &Path, hygiene: HygieneId) -> Expr {
        let lowered = match path.type_anchor() {
            Some(_) => self.member_path(path, None).map(Expr::Path),
            None => match self.types.resolver.resolve_path_in_value_ns(self.db, path, hygiene) {
                Some(ResolveValueResult::ValueNs(value)) => self.resolved_value(path, value),
                Some(ResolveValueResult::Partial(named, resolved)) => {
                    let retried = resolve_type(self.db, &self.types.resolver, path);
                    let named = retried.filter(|&(_, rest)| rest == Some(resolved)).map_or(named, |(named, _)| named);
                    self.member_path(path, Some((named, resolved))).map(Expr::Path)
                }
                None => None,
            },
        };
        lowered.unwrap_or_else(|| unknown(&self.types.why_unresolved(path), Vec::new()))
    }

    fn resolved_value(&mut self, path: &Path, value: ValueNs) -> Option<Expr> {
        let db = self.db;
        Some(Expr::Path(match value {
            ValueNs::LocalBinding(binding) => return Some(Expr::Local(self.local(binding))),
            ValueNs::FunctionId(id) if self.has_surplus_arguments(id.into(), path) => {
                return Some(unknown("this path gives more arguments than its function takes", Vec::new()));
            }
            ValueNs::FunctionId(id) => self.item_path(id.into(), path),
            ValueNs::ConstId(id) => self.item_path(id.into(), path),
            ValueNs::StaticId(id) => self.item_path(id.into(), path),
            ValueNs::GenericParam(param) => body::Path::ConstParam(const_param_type(db, param)?),
            ValueNs::EnumVariantId(variant) => body::Path::Constructor(self.enum_variant(variant, path)),
            ValueNs::ImplSelf(id) => body::Path::Constructor(VariantPath { ty: self_type(db, id), variant: None }),
            ValueNs::StructId(id) => {
                let ty = self.adt(db.id(AdtId::from(id)), written_args(path, 1));
                body::Path::Constructor(VariantPath { ty, variant: None })
            }
        }))
    }

    /// Neither a late-bound lifetime nor the type of an `impl Trait` can be given.
    fn has_surplus_arguments(&self, function: Def, path: &Path) -> bool {
        let Some(written) = written_args(path, 1) else { return false };
        let generics = self.db.generics(self.db.id(function));
        let own = generics.early()[generics.parent_count..].iter().filter(|it| it.kind != ParamKind::Synthetic);
        [true, false].into_iter().any(|of_lifetimes| {
            let given = written.args.iter().filter(|it| matches!(it, GenericArg::Lifetime(_)) == of_lifetimes);
            given.count() > own.clone().filter(|it| it.is_lifetime() == of_lifetimes).count()
        })
    }

    fn item_path(&mut self, def: Def, path: &Path) -> body::Path {
        let parent_args = match def.container(self.db).map(|it| (it, self.db.id(it))) {
            Some((Def::Trait(_), id)) => {
                self.types.qualified_trait_args(id, written_args(path, 2), Omitted::InExpression)
            }
            Some((_, id)) => self.types.generic_args(id, &[], None, Omitted::InExpression),
            None => Args::EMPTY,
        };
        let def = self.db.id(def);
        let args = self.types.generic_args(def, &parent_args, written_args(path, 1), Omitted::InExpression);
        body::Path::Item { def, args }
    }

    /// A path whose last segment is looked up in a trait or a type. `start` is what its first segments name.
    fn member_path(&mut self, path: &Path, start: Option<(TypeNs, usize)>) -> Option<body::Path> {
        let segments = path.segments();
        let last = segments.last().filter(|last| !last.name.is_missing())?;
        let length = segments.len() - 1;
        let self_ty = match start {
            Some((TypeNs::TraitId(trait_id), resolved)) if resolved == length => {
                if let Some(member) = self.trait_value(trait_id, last.name) {
                    return Some(self.item_path(member.into(), path));
                }
                if written_args(path, 2).is_some_and(|written| written.has_self_type) {
                    return None;
                }
                self.types.resolved_path_ty(path, TypeNs::TraitId(trait_id), resolved, length, Omitted::InExpression)
            }
            Some((named, resolved)) => {
                self.types.resolved_path_ty(path, named, resolved, length, Omitted::InExpression)
            }
            None => self.types.path_ty(path, length, Omitted::InExpression),
        };
        Some(body::Path::Member { self_ty, name: self.member_name(last.name, last.args_and_bindings) })
    }

    fn trait_value(&self, trait_id: TraitId, name: &Name) -> Option<AssocItemId> {
        let members = declared_members(self.db, trait_id.into()).iter();
        let values = members.filter(|(_, member)| !matches!(member, AssocItemId::TypeAliasId(_)));
        values.into_iter().find(|(declared, _)| declared == name).map(|&(_, member)| member)
    }

    pub(super) fn member_name(&mut self, name: &Name, written: Option<&GenericArgs>) -> MemberName {
        MemberName { name: symbol(name), args: self.types.turbofish(written), scope: self.scope }
    }

    /// The path of a tuple struct pattern, which is in the value namespace.
    pub(super) fn constructor_path(&mut self, path: &Path) -> VariantPath {
        match self.value_path(path, HygieneId::ROOT) {
            Expr::Path(body::Path::Constructor(constructor)) => constructor,
            Expr::Path(body::Path::Member { self_ty, name }) => VariantPath { ty: self_ty, variant: Some(name.name) },
            _ => VariantPath { ty: self.types.unresolved(path), variant: None },
        }
    }

    /// The path of a struct expression or pattern, which is in the type namespace.
    pub(super) fn variant_path(&mut self, path: &Path) -> VariantPath {
        let segments = path.segments();
        let resolved = resolve_type(self.db, &self.types.resolver, path);
        let is_member = match resolved.filter(|_| path.type_anchor().is_none()) {
            Some((TypeNs::EnumVariantId(variant), None)) => return self.enum_variant(variant, path),
            Some((TypeNs::TraitId(_), Some(resolved))) => resolved + 1 < segments.len(),
            Some((_, unresolved)) => unresolved.is_some(),
            None => path.type_anchor().is_some(),
        };
        if let Some(last) = segments.last().filter(|_| is_member) {
            let ty = self.types.path_ty(path, segments.len() - 1, Omitted::InExpression);
            let name = symbol(last.name);
            let has_variant = match ty.kind() {
                Kind::Adt(adt) => self.db.adt(adt).variants.iter().any(|variant| variant.name == name),
                _ => ty.is_alias(),
            };
            if has_variant {
                return VariantPath { ty, variant: Some(name) };
            }
        }
        VariantPath { ty: self.types.path_ty(path, segments.len(), Omitted::InExpression), variant: None }
    }

    /// The enum's arguments may follow either its name or the variant's.
    fn enum_variant(&mut self, variant: EnumVariantId, path: &Path) -> VariantPath {
        let loc = variant.loc(self.db);
        let ty = self.adt(self.db.id(AdtId::from(loc.parent)), written_args(path, 1).or(written_args(path, 2)));
        VariantPath { ty, variant: Some(symbol(&loc.name)) }
    }

    fn adt(&mut self, adt: DefId, written: Option<&GenericArgs>) -> Ty {
        Ty::new(Kind::Adt(adt), self.types.generic_args(adt, &[], written, Omitted::InExpression))
    }
}

/// Those of the last segment when `from_end` is 1.
fn written_args(path: &Path, from_end: usize) -> Option<&GenericArgs> {
    let segments = path.segments();
    segments.get(segments.len().checked_sub(from_end)?)?.args_and_bindings
}

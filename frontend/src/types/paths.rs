//! Paths that name types, and their generic arguments.

use opaque_solver::{Args, DefId, Flags, Kind, ParamKind, Region, Scalar, Ty};
use ra_ap_hir_def::expr_store::path::{GenericArg, GenericArgs, Path, PathSegment};
use ra_ap_hir_def::hir::generics::{GenericParams, WherePredicate};
use ra_ap_hir_def::resolver::TypeNs;
use ra_ap_hir_def::type_ref::{TypeBound, TypeRef, TypeRefId};
use ra_ap_hir_def::{ItemContainerId, TraitId, TypeAliasId};
use ra_ap_hir_expand::mod_path::ModPath;

use super::associated::name_of_member;
use super::{Lifetime, Lowering, primitive};
use crate::def::Def;
use crate::items::adt::adt_identity;
use crate::items::generics::{default_argument, params};
use crate::items::self_type;
use crate::types::associated::own_associated;
use crate::types::imports::resolve_type;

/// The most nodes that a written type may have once its aliases are expanded.
const TYPE_SIZE_LIMIT: u32 = 1 << 16;

/// What to put for the generic arguments that a path leaves out.
#[derive(Clone, Copy)]
pub(crate) enum Omitted {
    /// Defaults, and lifetimes by the rules of elision.
    InType(TypeRefId),
    /// As in a type, for a segment that cannot introduce lifetimes.
    Defaults,
    /// Holes, unless some type argument is written.
    InExpression,
}

impl Lowering<'_> {
    /// The type that the first `length` segments of a path name.
    pub(crate) fn path_ty(&mut self, path: &Path, length: usize, omitted: Omitted) -> Ty {
        let segments = path.segments().take(length);
        if let Some(anchor) = path.type_anchor() {
            let is_self = matches!(&self.store[anchor], TypeRef::Path(anchor) if anchor.is_self_type());
            let base = self.ty(anchor);
            return self.members_of(base, is_self, segments.iter(), omitted);
        }
        let Some((named, unresolved)) = resolve_type(self.db, &self.resolver, path) else {
            return self.unresolved(path);
        };
        self.resolved_path_ty(path, named, unresolved.unwrap_or(length).min(length), length, omitted)
    }

    /// As `path_ty`, given what the first `resolved` segments name.
    pub(crate) fn resolved_path_ty(
        &mut self,
        path: &Path,
        named: TypeNs,
        resolved: usize,
        length: usize,
        omitted: Omitted,
    ) -> Ty {
        let db = self.db;
        let segments = path.segments().take(length);
        let written = segments.take(resolved).last().and_then(|last| last.args_and_bindings);
        let rest = segments.skip(resolved);
        let mut rest = rest.iter();
        let base = match named {
            TypeNs::SelfType(impl_id) => self_type(db, impl_id),
            TypeNs::GenericParam(param) => self.param(param.into()),
            TypeNs::AdtSelfType(adt) => adt_identity(db, db.id(adt)),
            TypeNs::BuiltinType(builtin) => primitive(builtin).into(),
            TypeNs::AdtId(adt) => {
                let adt = db.id(adt);
                Ty::new(Kind::Adt(adt), self.generic_args(adt, &[], written, omitted))
            }
            TypeNs::TypeAliasId(alias) => self.alias(alias, written, omitted),
            TypeNs::TraitId(trait_id) => match rest.next() {
                Some(member) => self.qualified(trait_id, written, member, omitted),
                None => self.bare_object(trait_id, written, omitted),
            },
            TypeNs::EnumVariantId(_) | TypeNs::ModuleId(_) => return self.unresolved(path),
        };
        self.members_of(base, matches!(named, TypeNs::SelfType(_)), rest, omitted)
    }

    fn alias(&mut self, alias: TypeAliasId, written: Option<&GenericArgs>, omitted: Omitted) -> Ty {
        let id = self.db.id(alias);
        if let ItemContainerId::ExternBlockId(_) = alias.loc(self.db).container {
            return Kind::Foreign(id).into();
        }
        // The alias may use an argument twice, and that is one type to infer.
        let args = self.generic_args(id, &[], written, omitted).map(|arg| self.with_numbered_holes(arg));
        match self.db.declared_type(id).map(|value| value.subst(&args)) {
            Some(expanded) if expanded.size() <= TYPE_SIZE_LIMIT => expanded,
            Some(_) => self.unknown(&format!("a type alias passes the limit of {TYPE_SIZE_LIMIT} parts")),
            None => self.unknown(&format!("the alias `{}` has no value", self.db.item(id).name)),
        }
    }

    fn with_numbered_holes(&mut self, ty: Ty) -> Ty {
        ty.replace(Flags::HOLE, &mut |part| {
            (part == Kind::Hole.into()).then(|| {
                self.numbered_holes += 1;
                Ty::new(Kind::Hole, [Kind::Const(Scalar::Int(self.numbered_holes)).into()])
            })
        })
    }

    /// `<T as Trait>::Name`
    fn qualified(
        &mut self,
        trait_id: TraitId,
        written: Option<&GenericArgs>,
        member: PathSegment<'_>,
        omitted: Omitted,
    ) -> Ty {
        let Some(associated) =
            own_associated(self.db, trait_id, &name_of_member(member.name, member.args_and_bindings))
        else {
            return self.no_associated_type(member.name);
        };
        let trait_args = self.qualified_trait_args(self.db.id(trait_id), written, omitted);
        self.projection(associated, &trait_args, member, omitted)
    }

    /// The arguments of a trait in `<T as Trait<..>>::name` or `Trait::<..>::name`.
    pub(crate) fn qualified_trait_args(&mut self, def: DefId, written: Option<&GenericArgs>, omitted: Omitted) -> Args {
        match written.filter(|written| written.has_self_type).and_then(|written| written.args.first()) {
            Some(&GenericArg::Type(self_ty)) => {
                let self_ty = self.with_object_lifetime(None, |this| this.ty(self_ty));
                // Even in an expression, `<T as Add>` means the trait's defaults.
                let omitted = if let Omitted::InExpression = omitted { Omitted::Defaults } else { omitted };
                self.generic_args(def, &[self_ty], written, omitted)
            }
            _ => self.generic_args(def, &[self.hole()], written, omitted),
        }
    }

    pub(super) fn projection(&mut self, def: DefId, parent: &[Ty], member: PathSegment<'_>, omitted: Omitted) -> Ty {
        if let Def::Opaque(..) = self.db.def(def) {
            return self.returned_by_any_call(def, parent);
        }
        let omitted = if let Omitted::InExpression = omitted { omitted } else { Omitted::Defaults };
        Ty::new(Kind::Projection(def), self.generic_args(def, parent, member.args_and_bindings, omitted))
    }

    /// One argument for each early-bound parameter of `def`, after those `given` by its parent or as `Self`.
    pub(crate) fn generic_args(
        &mut self,
        def: DefId,
        given: &[Ty],
        written: Option<&GenericArgs>,
        omitted: Omitted,
    ) -> Args {
        let generics = self.db.generics(def);
        let written = written.map_or(&[][..], |written| &written.args[usize::from(written.has_self_type)..]);
        let mut lifetimes = written.iter().filter(|arg| matches!(arg, GenericArg::Lifetime(_)));
        let mut others = written.iter().filter(|arg| !matches!(arg, GenericArg::Lifetime(_))).peekable();
        let is_inferred = matches!(omitted, Omitted::InExpression) && others.peek().is_none();

        let mut args = given.to_vec();
        for (index, param) in generics.early().iter().enumerate().skip(given.len()) {
            let arg = match param.kind {
                ParamKind::Lifetime | ParamKind::LateLifetime => match (lifetimes.next(), omitted) {
                    (Some(lifetime), _) => self.generic_arg(lifetime),
                    (None, Omitted::InType(path)) => self.region(&Lifetime::Omitted(path, index - given.len())),
                    (None, _) => self.elided_region(),
                },
                ParamKind::Synthetic => Kind::Hole.into(),
                ParamKind::Type | ParamKind::Const => match others.next() {
                    Some(&GenericArg::Type(ty)) if param.kind == ParamKind::Const => self.constant_written_as_type(ty),
                    Some(arg) => {
                        let region = self.object_lifetime_for(def, index, arg, &args);
                        self.with_object_lifetime(region, |this| this.generic_arg(arg))
                    }
                    None if is_inferred => Kind::Hole.into(),
                    None => match default_argument(self.db, def, index) {
                        Some(default) if default.has(Flags::PARAM) => {
                            // A default that repeats an argument is inferred along with it.
                            args = args.into_iter().map(|arg| self.with_numbered_holes(arg)).collect();
                            default.subst(&args)
                        }
                        Some(default) => default,
                        None => self.unknown(&format!("the argument for `{}` is missing", param.name)),
                    },
                },
            };
            args.push(arg);
        }
        Args::new(&args)
    }

    /// The turbofish of a member that is not resolved yet, so that a name may stand for a type or a constant.
    pub(crate) fn turbofish(&mut self, written: Option<&GenericArgs>) -> Args {
        let lower = |arg: &GenericArg| match *arg {
            GenericArg::Type(ty) if self.names_a_constant(ty) => self.constant_written_as_type(ty),
            _ => self.generic_arg(arg),
        };
        written.iter().flat_map(|written| &written.args).map(lower).collect()
    }

    fn generic_arg(&mut self, arg: &GenericArg) -> Ty {
        match *arg {
            GenericArg::Type(ty) => self.ty(ty),
            GenericArg::Lifetime(lifetime) => self.region(&Lifetime::written(self.store, lifetime)),
            GenericArg::Const(constant) => self.constant(constant.expr),
        }
    }

    /// A `dyn` given for a parameter declared `T: 'a` lives for `'a`.
    fn object_lifetime_for(&self, def: DefId, index: usize, arg: &GenericArg, earlier: &[Ty]) -> Option<Ty> {
        if !matches!(*arg, GenericArg::Type(ty) if matches!(self.store[ty], TypeRef::DynTrait(_))) {
            return None;
        }
        let db = self.db;
        let params = params(self.db, def);
        let (declared, store) = GenericParams::with_store(db, Def::generic_owner(self.db.def(def), db));
        declared.where_predicates().iter().find_map(|clause| match *clause {
            WherePredicate::TypeBound { target, bound: TypeBound::Lifetime(lifetime), .. }
                if params.subject(store, target) == Some(index as u32) =>
            {
                match Lifetime::written(store, lifetime) {
                    Lifetime::Static => Some(Region::Static.into()),
                    named => earlier.get(params.lifetime_index(&named)?).copied(),
                }
            }
            _ => None,
        })
    }

    pub(crate) fn unresolved(&self, path: &Path) -> Ty {
        self.unknown(&self.why_unresolved(path))
    }

    pub(crate) fn why_unresolved(&self, path: &Path) -> String {
        let is_whole = |path: &&ModPath| !path.segments().iter().any(|name| name.is_missing());
        match path.mod_path().filter(is_whole) {
            Some(path) => format!("`{}` is not resolved", path.display_verbatim(self.db)),
            None => "a path is unfinished".to_owned(),
        }
    }
}

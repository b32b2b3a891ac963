//! Paths to functions, constants and constructors, with their generic arguments.

use opaque_solver::{Args, DefId, ItemKind, Kind, Node, ParamKind, Shape, Ty, Variant};

use super::Checker;
use super::expr::Typed;
use super::probe::Candidate;
use crate::body::{ExprId, Path, VariantPath};
use crate::tree::{ExprKind, ItemUse};

impl Checker<'_> {
    pub(super) fn check_path(&mut self, path: &Path, at: ExprId) -> Typed {
        match *path {
            Path::Item { def, args: written } => {
                let args = written.map(|arg| self.written_type(arg, at));
                self.use_item(def, args, written, None, at)
            }
            Path::Constructor(path) => self.check_constructor(path, at),
            Path::ConstParam(ty) => (ExprKind::Plain(Vec::new()), self.normalize(ty, at)),
            Path::Member { self_ty: written, name } => {
                let self_ty = self.written_type(written, at);
                let self_ty = self.current(self_ty, at);
                if let Kind::Adt(def) = self_ty.kind()
                    && let adt = self.program.adt(def)
                    && adt.kind == opaque_solver::AdtKind::Enum
                    && adt.variants.iter().any(|variant| variant.name == name.name)
                {
                    return self.check_constructor(VariantPath { ty: written, variant: Some(name.name) }, at);
                }
                let found = if self_ty.is_unknown() { Err(self_ty) } else { self.find_member(self_ty, name, at) };
                match found {
                    Ok(member) => self.use_member(member, Some((self_ty, written)), name.args, at),
                    Err(unknown) => (ExprKind::Plain(Vec::new()), unknown),
                }
            }
        }
    }

    pub(super) fn use_item(
        &mut self,
        def: DefId,
        args: Args,
        written_args: Args,
        written_self: Option<Ty>,
        at: ExprId,
    ) -> Typed {
        self.require_predicates(def, args, at);
        let item = ExprKind::Item(ItemUse { def, args, written_args, written_self });
        match (self.program.item(def).kind, self.program.declared_type(def)) {
            (ItemKind::Static, Some(ty)) => (ExprKind::Static(def), self.normalize(ty, at)),
            (ItemKind::Const, Some(ty)) => (item, self.normalize(ty.subst(&args), at)),
            (ItemKind::Fn | ItemKind::Variant, _) => (item, Ty::new(Kind::FnDef(def), args)),
            _ => (item, self.gap("this item has no type", at)),
        }
    }

    /// Instantiates a member that probing found. `self_ty` is a path's type, as inferred and as written.
    pub(super) fn use_member(
        &mut self,
        member: Candidate,
        self_ty: Option<(Ty, Ty)>,
        turbofish: Args,
        at: ExprId,
    ) -> Typed {
        let generics = self.program.generics(member.def);
        let mut lifetimes = turbofish.into_iter().filter(|arg| arg.is_region());
        let mut types = turbofish.into_iter().filter(|arg| !arg.is_region());
        let mut written: Vec<Ty> = Vec::new();
        for (index, param) in generics.early().iter().enumerate() {
            let given = match param.kind {
                _ if index < generics.parent_count => None,
                ParamKind::Lifetime => lifetimes.next(),
                ParamKind::Type | ParamKind::Const => types.next(),
                ParamKind::Synthetic | ParamKind::LateLifetime => None,
            };
            written.push(given.unwrap_or(if param.is_lifetime() { Ty::erased() } else { Kind::Hole.into() }));
        }
        // A surplus lifetime is only a lint in a method call.
        if types.next().is_some() || (self_ty.is_some() && lifetimes.next().is_some()) {
            self.leave_to_rustc(at);
        }
        let args: Args = written.iter().map(|&arg| self.written_type(arg, at)).collect();
        if let Some(bound) = member.bound {
            let opened = self.infcx.open(bound.args);
            for (arg, given) in args.into_iter().zip(opened) {
                let given = self.normalize(given, at);
                self.unify(arg, given, at);
            }
        }
        let is_trait = self.program.item(member.container).kind == ItemKind::Trait;
        if let Some((self_ty, written_self)) = self_ty {
            let declared =
                if is_trait { args[0] } else { self.program.impl_header(member.container).args[0].subst(&args) };
            let declared = self.normalize(declared, at);
            self.unify(self_ty, declared, at);
            if is_trait {
                written[0] = written_self;
            }
        }
        self.use_item(member.def, args, Args::new(&written), self_ty.filter(|_| !is_trait).map(|it| it.1), at)
    }

    fn check_constructor(&mut self, path: VariantPath, at: ExprId) -> Typed {
        match self.resolve_variant(path, at.into()) {
            Ok((ty, _, variant)) if variant.shape == Shape::Tuple => {
                let written_args = if path.ty.kind() == ty.kind() { path.ty.args() } else { Args::EMPTY };
                let item = ItemUse { def: variant.def, args: ty.args(), written_args, written_self: None };
                (ExprKind::Item(item), Ty::new(Kind::FnDef(variant.def), ty.args()))
            }
            Ok((ty, ..)) => {
                let value = self.tree.add(ExprKind::Plain(Vec::new()), ty, at);
                (ExprKind::Ascribe { written: path.ty, value }, ty)
            }
            Err(unknown) => (ExprKind::Plain(Vec::new()), unknown),
        }
    }

    /// The type, and the variant with its index. `Err` is an unknown type.
    pub(super) fn resolve_variant(&mut self, path: VariantPath, at: Node) -> Result<(Ty, usize, Variant), Ty> {
        let ty = self.written_type(path.ty, at);
        let ty = self.known(ty, at);
        let found = match ty.kind() {
            Kind::Unknown(_) => return Err(ty),
            Kind::Adt(def) => {
                self.require_predicates(def, ty.args(), at);
                let adt = self.program.adt(def);
                let index =
                    adt.variants.iter().position(|variant| path.variant.is_none_or(|name| variant.name == name));
                index.map(|index| (ty, index, adt.variants[index].clone()))
            }
            _ => None,
        };
        found.ok_or_else(|| self.gap("this path names no struct or variant", at))
    }
}

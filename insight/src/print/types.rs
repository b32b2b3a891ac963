//! The spelling of each kind of type.

use opaque_solver::{
    Args, DefId, FnHeader, Kind, Mutability, Param, ParamKind, Region, Scalar, Site, Sort, Symbol, Ty,
};

use super::doc::Doc;
use super::writer::{Style, Writer, position};
use crate::items::{alias_naming, is_async_fn_body, is_closure};
use crate::terms::ELIDED;

impl Writer<'_, '_> {
    pub(super) fn ty(&mut self, ty: Ty) -> Doc {
        self.written += 1;
        let is_leaf = ty.args().is_empty() && !ty.is_alias() && !matches!(ty.kind(), Kind::FnDef(_));
        if !is_leaf && (self.depth_left == 0 || !self.is_within_budget()) {
            self.is_cut_short = true;
            return "…".into();
        }
        let depth = self.depth_left;
        self.depth_left = depth.saturating_sub(1);
        let doc = self.spell(ty);
        self.depth_left = depth;
        doc
    }

    pub(super) fn all(&mut self, types: &[Ty]) -> Vec<Doc> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    fn spell(&mut self, ty: Ty) -> Doc {
        let args = ty.args();
        match ty.kind() {
            Kind::Bool => "bool".into(),
            Kind::Char => "char".into(),
            Kind::Str => "str".into(),
            Kind::Never => self.not_code("!"),
            Kind::Int(int) => format!("{int:?}").to_lowercase().into(),
            Kind::Float(float) => format!("{float:?}").to_lowercase().into(),
            Kind::Adt(def) | Kind::Foreign(def) => docs![self.name(def), Doc::angled(self.own_args(def, &args, 0))],
            Kind::Ref(mutability) => {
                let lifetime = self.ty(args[0]).on_one_line();
                let lifetime = if lifetime == ELIDED { String::new() } else { lifetime + " " };
                docs!["&", lifetime, if mutability == Mutability::Mut { "mut " } else { "" }, self.operand(args[1])]
            }
            Kind::Ptr(Mutability::Shared) => docs!["*const ", self.operand(args[0])],
            Kind::Ptr(Mutability::Mut) => docs!["*mut ", self.operand(args[0])],
            Kind::Array => docs!["[", self.ty(args[0]), "; ", self.ty(args[1]), "]"],
            Kind::Slice => docs!["[", self.ty(args[0]), "]"],
            Kind::Tuple if args.len() == 1 => docs!["(", self.ty(args[0]), ",)"],
            Kind::Tuple => Doc::List('(', self.all(&args), ')'),
            Kind::FnDef(def) => self.fn_item(def, args),
            Kind::FnPtr(header) => self.under_binder(&args, |this| {
                let (inputs, output) = args.split_output();
                this.fn_signature(header, inputs, output)
            }),
            Kind::Dyn => self.dyn_trait(args),
            Kind::Closure(site) => self.anonymous("closure", site),
            Kind::AsyncClosure(site) => self.anonymous("async closure", site),
            Kind::Coroutine(site) => self.coroutine(site),
            Kind::Opaque(def) => match alias_naming(self.cx, def) {
                Some(alias) => self.item_path(alias, &args, ""),
                None => self.impl_trait(ty),
            },
            Kind::Projection(def) if self.cx.is_opaque(def) => self.impl_trait(ty),
            Kind::Projection(def) => self.item_path(def, &args, ""),
            Kind::Param(param) if param.name.as_str().starts_with("impl ") => self.not_code(param.name.as_str()),
            Kind::Param(param) => param.name.as_str().into(),
            Kind::Region(region) => self.lifetime(region).into(),
            Kind::Const(Scalar::Int(value)) => value.to_string().into(),
            Kind::Const(Scalar::Bool(value)) => value.to_string().into(),
            Kind::Const(Scalar::Char(value)) => format!("{value:?}").into(),
            Kind::Const(Scalar::Unevaluated(_)) => self.not_code("_"),
            Kind::Var(Sort::Int, _) => self.not_code("{integer}"),
            Kind::Var(Sort::Float, _) => self.not_code("{float}"),
            Kind::Var(Sort::Region, _) => ELIDED.into(),
            Kind::Var(Sort::General, _) | Kind::Hole => "_".into(),
            Kind::Unknown(_) => self.not_code("{unknown}"),
            Kind::DynTrait(def) | Kind::DynProjection(def) => self.name(def),
            Kind::ClosureKind(kind) => self.not_code(format!("{kind:?}")),
        }
    }

    pub(super) fn not_code(&mut self, doc: impl Into<Doc>) -> Doc {
        self.is_code = false;
        doc.into()
    }

    /// A type after `&` or `->`, where a `+` in it would be misread.
    pub(super) fn operand(&mut self, ty: Ty) -> Doc {
        let doc = self.ty(ty);
        let is_sum =
            |doc: &Doc| matches!(doc, Doc::Sequence(parts) if matches!(parts.last(), Some(Doc::Continuation(_))));
        match &doc {
            Doc::Sequence(parts) if parts.last().is_some_and(is_sum) => {
                docs!["(", doc, ")"]
            }
            _ => doc,
        }
    }

    fn lifetime(&self, region: Region) -> &'static str {
        match region {
            Region::Static => "'static",
            Region::Param(param) => param.name.as_str(),
            Region::Bound { depth, index, name } => {
                let binder = self.binders.iter().rev().nth(depth as usize);
                let chosen = binder.and_then(|names| names.iter().find(|bound| bound.0 == index));
                chosen.map_or(name, |bound| bound.1).as_str()
            }
            Region::Erased | Region::OfCall(_) | Region::Placeholder => ELIDED,
        }
    }

    /// Writes terms that stand under one binder, after its `for<..>` if it binds anything.
    pub(super) fn under_binder(&mut self, terms: &[Ty], write: impl FnOnce(&mut Self) -> Doc) -> Doc {
        let mut bound = Vec::new();
        terms.iter().for_each(|&term| collect_bound(term, 0, &mut bound));
        self.binders.push(Vec::new());
        for (index, name) in bound {
            let name = self.unused_lifetime(name);
            self.binders.last_mut().expect("just pushed").push((index, name));
        }
        let doc = write(self);
        let names = self.binders.pop().expect("just pushed");
        docs![for_all(names.iter().map(|bound| bound.1)), doc]
    }

    /// `preferred`, or the first of `'a`, `'b`.. that means nothing else here.
    fn unused_lifetime(&self, preferred: Symbol) -> Symbol {
        let letters = ('a'..='z').map(|letter| format!("'{letter}")).chain((0..).map(|number| format!("'a{number}")));
        let is_taken = |name: Symbol| {
            self.free_lifetimes.contains(&name) || self.binders.iter().flatten().any(|bound| bound.1 == name)
        };
        let mut names = [preferred].into_iter().chain(letters.map(|name| Symbol::new(&name)));
        names.find(|&name| name.as_str() != ELIDED && !is_taken(name)).expect("the names never end")
    }

    /// `for<'a> fn(&'a str) -> usize {str::len}`
    fn fn_item(&mut self, def: DefId, early_args: Args) -> Doc {
        let generics = self.cx.program.generics(def);
        let outer_lifetimes = self.free_lifetimes.len();
        let mut args = early_args.to_vec();
        for (index, late) in (0..).zip(&generics.params).filter(|(_, param)| param.kind == ParamKind::LateLifetime) {
            let name = self.unused_lifetime(late.name);
            self.free_lifetimes.push(name);
            args.push(Region::Param(Param { index, name }).into());
        }
        let declared = self.cx.program.signature(def);
        let signature = self.fn_signature(declared.header, &declared.inputs.subst(&args), declared.output.subst(&args));
        let binder = for_all(self.free_lifetimes.drain(outer_lifetimes..));
        let path = docs!["{", self.item_path(def, &early_args, "::").on_one_line(), "}"];
        self.not_code(docs![binder, signature, path.continued()])
    }

    fn fn_signature(&mut self, header: FnHeader, inputs: &[Ty], output: Ty) -> Doc {
        let safety = if header.is_unsafe { "unsafe " } else { "" };
        let abi = header.abi.map(|abi| format!("extern \"{abi}\" ")).unwrap_or_default();
        let mut inputs = self.all(inputs);
        inputs.extend(header.is_variadic.then(|| "...".into()));
        docs![safety, abi, "fn", Doc::List('(', inputs, ')'), self.returning(output)]
    }

    pub(super) fn returning(&mut self, output: Ty) -> Doc {
        if output == Ty::unit() { Doc::EMPTY } else { docs![" -> ", self.operand(output)] }
    }

    fn anonymous(&mut self, what: &str, site: Site) -> Doc {
        let position = position(self.cx, site, self.style == Style::Exact);
        self.not_code(format!("{{{what}@{position}}}"))
    }

    fn coroutine(&mut self, site: Site) -> Doc {
        if !is_async_fn_body(self.cx, site) {
            return self.anonymous(if is_closure(self.cx, site) { "async closure body" } else { "async block" }, site);
        }
        let generics = self.cx.program.generics(site.owner);
        let identity = generics.identity();
        let path = self.item_path(site.owner, &identity[..generics.early().len()], "");
        self.not_code(docs!["{async fn body of ", path.on_one_line(), "()}"])
    }

    /// An item's arguments from `start` on, less those that are not written and the defaults at the end.
    pub(super) fn own_args(&mut self, def: DefId, args: &[Ty], start: usize) -> Vec<Doc> {
        let generics = self.cx.program.generics(def);
        let defaults = self.cx.source.generic_defaults(def);
        let is_default = |index: usize| {
            defaults.get(index).copied().flatten().is_some_and(|default| default.subst(args) == args[index])
        };
        let end = (start..args.len()).rfind(|&index| !is_default(index)).map_or(start, |last| last + 1);
        let is_written = |&index: &usize| generics.params.get(index).is_none_or(|it| it.kind != ParamKind::Synthetic);
        (start..end).filter(is_written).map(|index| self.ty(args[index])).collect()
    }
}

fn for_all(names: impl Iterator<Item = Symbol>) -> String {
    let names: Vec<&str> = names.map(Symbol::as_str).collect();
    if names.is_empty() { String::new() } else { format!("for<{}> ", names.join(", ")) }
}

/// The lifetimes in `ty` that the binder `entered` levels out binds, in order of appearance.
fn collect_bound(ty: Ty, entered: u32, bound: &mut Vec<(u32, Symbol)>) {
    match ty.kind() {
        _ if ty.binders_needed() <= entered => {}
        Kind::Region(Region::Bound { depth, index, name }) => {
            if depth == entered && bound.iter().all(|known| known.0 != index) {
                bound.push((index, name));
            }
        }
        kind => {
            let binds = matches!(kind, Kind::FnPtr(_) | Kind::DynTrait(_) | Kind::DynProjection(_));
            ty.args().into_iter().for_each(|arg| collect_bound(arg, entered + u32::from(binds), bound));
        }
    }
}

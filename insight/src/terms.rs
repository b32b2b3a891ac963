//! Questions about terms and items that need no type checking.

use opaque_solver::{
    DefId, Flags, Gap, ItemKind, Kind, Lang, OpaqueOrigin, Predicate, PredicateKind, Region, Site, Sort, Ty,
};
use opaque_typeck::Culprit;
use opaque_typeck::body::{Expr, ExprId};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;

/// The name of an elided lifetime.
pub const ELIDED: &str = "'_";

/// Each distinct part that has `flags`, outermost first. A type that doubles at each level is walked in linear time.
pub fn parts(terms: &[Ty], flags: Flags) -> impl Iterator<Item = Ty> + use<> {
    walk(terms, move |ty| ty.has(flags), |ty| ty.args().as_slice())
}

/// Each distinct part that identifies the type. A closure is identified by its place, whatever is inside it.
pub(crate) fn outward_parts(ty: Ty) -> impl Iterator<Item = Ty> {
    walk(&[ty], |_| true, |ty| if anonymous_site(ty).is_some() { &[] } else { ty.args().as_slice() })
}

/// Each distinct part that a reader sees: not those inside a closure, nor the arguments of an opaque.
pub fn written_parts(ty: Ty) -> impl Iterator<Item = Ty> {
    let is_sealed = |ty: Ty| anonymous_site(ty).is_some() || matches!(ty.kind(), Kind::Opaque(_));
    walk(&[ty], |_| true, move |ty| if is_sealed(ty) { &[] } else { ty.args().as_slice() })
}

/// Each distinct part that a value of the type may hold. A closure does not hold its owner's generic arguments.
pub fn held_parts(ty: Ty) -> impl Iterator<Item = Ty> {
    walk(&[ty], |_| true, held_inside)
}

pub(crate) fn held_inside(ty: Ty) -> &'static [Ty] {
    match ty.kind() {
        Kind::Closure(_) | Kind::AsyncClosure(_) => &ty.args().as_slice()[1..3],
        Kind::Coroutine(_) => &ty.args().as_slice()[..2],
        _ => ty.args().as_slice(),
    }
}

/// The index of a type, const or lifetime parameter.
pub fn param_index(ty: Ty) -> Option<u32> {
    match ty.kind() {
        Kind::Param(param) | Kind::Region(Region::Param(param)) => Some(param.index),
        _ => None,
    }
}

fn walk<F: Fn(Ty) -> bool, I: Fn(Ty) -> &'static [Ty]>(
    terms: &[Ty],
    wanted: F,
    inside: I,
) -> impl Iterator<Item = Ty> + use<F, I> {
    let mut pending: Vec<Ty> = terms.iter().rev().copied().collect();
    let mut seen = FxHashSet::default();
    std::iter::from_fn(move || {
        let next = std::iter::from_fn(|| pending.pop()).find(|&ty| wanted(ty) && seen.insert(ty))?;
        pending.extend(inside(next).iter().rev());
        Some(next)
    })
}

/// Where a closure or async block is written.
pub(crate) fn anonymous_site(ty: Ty) -> Option<Site> {
    match ty.kind() {
        Kind::Closure(site) | Kind::AsyncClosure(site) | Kind::Coroutine(site) => Some(site),
        _ => None,
    }
}

/// Why it is not known which type this is.
pub fn gap_in(ty: Ty) -> Option<Gap> {
    outward_parts(ty).find_map(|part| match part.kind() {
        Kind::Unknown(gap) => Some(gap),
        Kind::Var(Sort::Region, _) => None,
        Kind::Var(..) | Kind::Hole => Some(Gap::new("part of it is not inferred", None)),
        _ => None,
    })
}

impl Analysis<'_> {
    pub fn name(&self, def: DefId) -> String {
        self.program.item(def).name.to_string()
    }

    /// With the type or trait that it is a member of: `words`, `Parser::tokens`.
    pub fn member_name(&self, def: DefId) -> String {
        let item = self.program.item(def);
        match item.parent.map(|parent| (parent, self.program.item(parent).kind)) {
            Some((parent, ItemKind::Trait)) => format!("{}::{}", self.name(parent), item.name),
            Some((parent, ItemKind::Impl)) => {
                let self_ty = self.program.impl_header(parent).args[0];
                match self_ty.kind() {
                    Kind::Adt(adt) => format!("{}::{}", self.name(adt), item.name),
                    _ => format!("<{}>::{}", self.phrase(self_ty), item.name),
                }
            }
            _ => item.name.to_string(),
        }
    }

    /// An opaque as the subject of a sentence: "`Tokens`", "the `impl Debug` of `thread`", "the future of `crawl`".
    pub(crate) fn title(&self, opaque: DefId) -> String {
        let owner = self.member_name(self.owner(opaque));
        match self.origin(opaque) {
            OpaqueOrigin::AsyncFn => format!("the future of `{owner}`"),
            _ if self.alias_naming(opaque).is_some() => format!("`{owner}`"),
            _ => format!("the `{}` of `{owner}`", self.phrase(self.identity(opaque))),
        }
    }

    pub(crate) fn culprit_title(&self, culprit: Culprit) -> String {
        match culprit {
            Culprit::Opaque(opaque) => self.title(opaque),
            Culprit::Async(site) if self.is_async_fn_body(site) => {
                format!("the future of `{}`", self.member_name(site.owner))
            }
            Culprit::Async(site) => {
                let what = match self.expr(site) {
                    Some(opaque_typeck::body::Expr::Closure(_)) => "an async closure",
                    Some(opaque_typeck::body::Expr::Async { .. }) => "an async block",
                    _ => "the future of an async callback",
                };
                format!("{what} in `{}`", self.member_name(site.owner))
            }
            Culprit::Misplaced(item) => format!("an `impl Trait` in `{}`", self.member_name(item)),
        }
    }

    pub fn is_opaque(&self, def: DefId) -> bool {
        self.program.item(def).kind == ItemKind::Opaque
    }

    /// The opaque at the head of `ty`. That of a trait's method stands there as a projection.
    pub fn as_opaque(&self, ty: Ty) -> Option<DefId> {
        ty.def().filter(|&def| ty.is_alias() && self.is_opaque(def))
    }

    /// The opaques written out in `ty`, outermost first.
    pub fn opaques_in(&self, ty: Ty) -> Vec<Ty> {
        written_parts(ty).filter(|&part| self.as_opaque(part).is_some()).collect()
    }

    /// The function or alias that an opaque is written in. Any other item is its own owner.
    pub fn owner(&self, opaque: DefId) -> DefId {
        self.program.item(opaque).parent.filter(|_| self.is_opaque(opaque)).unwrap_or(opaque)
    }

    /// Whether `def` is an opaque, and `item` the function or alias that it is written in.
    pub(crate) fn is_declared_in(&self, def: DefId, item: DefId) -> bool {
        self.is_opaque(def) && self.owner(def) == item
    }

    pub fn origin(&self, opaque: DefId) -> OpaqueOrigin {
        self.program.opaque(opaque).origin
    }

    pub fn identity(&self, opaque: DefId) -> Ty {
        self.program.opaque(opaque).identity
    }

    /// The trait or impl that holds `member`, if it is of this kind.
    pub fn container(&self, member: DefId, kind: ItemKind) -> Option<DefId> {
        self.program.item(member).parent.filter(|&parent| self.program.item(parent).kind == kind)
    }

    pub fn is_in_trait(&self, opaque: DefId) -> bool {
        self.container(self.owner(opaque), ItemKind::Trait).is_some()
    }

    /// Whether it is in a method of a trait or of its impl, where the trait decides what is captured.
    pub fn follows_a_trait(&self, opaque: DefId) -> bool {
        let in_impl = self.container(self.owner(opaque), ItemKind::Impl);
        self.is_in_trait(opaque) || in_impl.is_some_and(|def| self.program.impl_header(def).trait_def.is_some())
    }

    /// Whether it is in a trait's method that has no body, so that only impls give it a hidden type.
    pub(crate) fn is_left_to_impls(&self, opaque: DefId) -> bool {
        self.is_in_trait(opaque) && self.program.body(self.owner(opaque)).is_none()
    }

    /// The alias that stands for this opaque and nothing more, so that its name is the opaque's.
    pub(crate) fn alias_naming(&self, opaque: DefId) -> Option<DefId> {
        let alias = self.owner(opaque);
        let is_alias = matches!(self.origin(opaque), OpaqueOrigin::Alias | OpaqueOrigin::AssociatedType);
        (is_alias && self.program.declared_type(alias)?.def() == Some(opaque)).then_some(alias)
    }

    /// The bounds declared on an opaque itself, for its arguments.
    pub fn own_bounds(&self, opaque: Ty) -> impl Iterator<Item = Predicate> + use<> {
        let declared = opaque.def().map(|def| self.program.item_bounds(def).to_vec()).unwrap_or_default();
        let is_own = move |bound: &Predicate| bound.args.first().is_some_and(|self_ty| self_ty.def() == opaque.def());
        declared.into_iter().filter(is_own).map(move |bound| bound.subst(&opaque.args()))
    }

    /// Whether `heir` is `ancestor`, or has it among its supertraits.
    pub(crate) fn inherits(&self, heir: DefId, ancestor: DefId) -> bool {
        self.with_supertraits(heir).contains(&ancestor)
    }

    pub fn with_supertraits(&self, trait_def: DefId) -> Vec<DefId> {
        let mut found = vec![trait_def];
        let mut next = 0;
        while let Some(&def) = found.get(next) {
            for bound in self.program.super_predicates(def).iter() {
                match bound.kind {
                    PredicateKind::Trait(parent) if !found.contains(&parent) => found.push(parent),
                    _ => {}
                }
            }
            next += 1;
        }
        found
    }

    pub fn is_lang(&self, def: DefId, items: &[Lang]) -> bool {
        items.iter().any(|&item| self.program.lang_item(item) == Some(def))
    }

    pub fn is_std_type(&self, ty: Ty, names: &[&str]) -> bool {
        let Kind::Adt(def) = ty.kind() else { return false };
        let item = self.program.item(def);
        names.contains(&item.name.as_str()) && self.source.crate_info(item.krate).is_std
    }

    pub fn is_async_fn_body(&self, site: Site) -> bool {
        let is_async = |&opaque: &DefId| self.origin(opaque) == OpaqueOrigin::AsyncFn;
        self.program.declared_opaques(site.owner).first().is_some_and(is_async)
            && self.program.body(site.owner).is_some_and(|body| site.node == body.root.into())
    }

    pub(crate) fn is_closure(&self, site: Site) -> bool {
        matches!(self.expr(site), Some(Expr::Closure(_)))
    }

    pub(crate) fn expr(&self, site: Site) -> Option<Expr> {
        let opaque_solver::Node::Expr(index) = site.node else { return None };
        Some(self.program.body(site.owner)?[ExprId(index)].clone())
    }
}

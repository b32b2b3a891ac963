//! What the declarations say of items and opaques.

use std::path::Path;

use opaque_solver::{
    DefId, Flags, ItemKind, Kind, MemberKind, Node, OpaqueOrigin, Predicate, PredicateKind, Site, Ty, Verdict,
};
use opaque_typeck::body::{Expr, ExprId};

use crate::analysis::Analysis;
use crate::terms::written_parts;

/// The trait or impl that holds `member`, if it is of this kind.
pub fn container(cx: &Analysis<'_>, member: DefId, kind: ItemKind) -> Option<DefId> {
    cx.program.item(member).parent.filter(|&parent| cx.program.item(parent).kind == kind)
}

/// The member of a trait that `member` is, or that it implements.
pub(crate) fn trait_item(cx: &Analysis<'_>, member: DefId) -> Option<DefId> {
    let Some(impl_def) = container(cx, member, ItemKind::Impl) else { return Some(member) };
    let declared = cx.program.members(cx.program.impl_header(impl_def).trait_def?);
    declared.iter().find(|it| it.name == cx.program.item(member).name).map(|it| it.def)
}

pub(crate) fn has_self_parameter(cx: &Analysis<'_>, function: DefId) -> bool {
    let members = cx.program.item(function).parent.map(|parent| cx.program.members(parent)).unwrap_or_default();
    members.iter().any(|it| it.def == function && it.kind == MemberKind::Method)
}

pub fn is_in_trait(cx: &Analysis<'_>, opaque: DefId) -> bool {
    container(cx, cx.owner(opaque), ItemKind::Trait).is_some()
}

/// Whether it is in a method of a trait or of its impl, where the trait decides what is captured.
pub fn follows_a_trait(cx: &Analysis<'_>, opaque: DefId) -> bool {
    let in_impl = container(cx, cx.owner(opaque), ItemKind::Impl);
    is_in_trait(cx, opaque) || in_impl.is_some_and(|def| cx.program.impl_header(def).trait_def.is_some())
}

/// Whether it is in a trait's method that has no body, so that only impls give it a hidden type.
pub(crate) fn is_left_to_impls(cx: &Analysis<'_>, opaque: DefId) -> bool {
    is_in_trait(cx, opaque) && !cx.program.has_body(cx.owner(opaque))
}

pub(crate) fn is_of_alias(cx: &Analysis<'_>, opaque: DefId) -> bool {
    matches!(cx.origin(opaque), OpaqueOrigin::Alias | OpaqueOrigin::AssociatedType)
}

/// Whether `def` is an opaque, and `item` the function or alias that it is written in.
pub(crate) fn is_declared_in(cx: &Analysis<'_>, def: DefId, item: DefId) -> bool {
    cx.is_opaque(def) && cx.owner(def) == item
}

/// The alias that stands for this opaque and nothing more, so that its name is the opaque's.
pub(crate) fn alias_naming(cx: &Analysis<'_>, opaque: DefId) -> Option<DefId> {
    let alias = cx.owner(opaque);
    (is_of_alias(cx, opaque) && cx.program.declared_type(alias)?.def() == Some(opaque)).then_some(alias)
}

/// The opaques written out in `ty`, outermost first.
pub fn opaques_in(cx: &Analysis<'_>, ty: Ty) -> Vec<Ty> {
    written_parts(ty).filter(|&part| cx.as_opaque(part).is_some()).collect()
}

/// The opaques in the signatures of a file's items.
pub(crate) fn opaques_of_file(cx: &Analysis<'_>, path: &Path) -> Vec<DefId> {
    let declared = |item| cx.guarded(|| cx.program.declared_opaques(item).to_vec()).unwrap_or_default();
    cx.source.items_of_file(path).into_iter().flat_map(declared).collect()
}

/// The bounds declared on an opaque itself, for its arguments.
pub fn own_bounds(cx: &Analysis<'_>, opaque: Ty) -> impl Iterator<Item = Predicate> + use<> {
    let declared = opaque.def().map(|def| cx.program.item_bounds(def).to_vec()).unwrap_or_default();
    let is_own = move |bound: &Predicate| bound.args.first().is_some_and(|self_ty| self_ty.def() == opaque.def());
    declared.into_iter().filter(is_own).map(move |bound| bound.subst(&opaque.args()))
}

/// The traits that some bounds name, and their supertraits.
pub fn traits_of(cx: &Analysis<'_>, bounds: impl IntoIterator<Item = Predicate>) -> Vec<DefId> {
    let of_bound = |bound: Predicate| match bound.kind {
        PredicateKind::Trait(def) => with_supertraits(cx, def),
        _ => Vec::new(),
    };
    bounds.into_iter().flat_map(of_bound).collect()
}

/// Whether `heir` is `ancestor`, or has it among its supertraits.
pub(crate) fn inherits(cx: &Analysis<'_>, heir: DefId, ancestor: DefId) -> bool {
    with_supertraits(cx, heir).contains(&ancestor)
}

pub fn with_supertraits(cx: &Analysis<'_>, trait_def: DefId) -> Vec<DefId> {
    let mut found = vec![trait_def];
    let mut next = 0;
    while let Some(&def) = found.get(next) {
        for bound in cx.program.super_predicates(def).iter() {
            match bound.kind {
                PredicateKind::Trait(parent) if !found.contains(&parent) => found.push(parent),
                _ => {}
            }
        }
        next += 1;
    }
    found
}

/// Whether a type that is known in full surely implements a trait.
pub(crate) fn holds(cx: &Analysis<'_>, ty: Ty, trait_def: DefId, within: DefId) -> bool {
    let prove = || cx.engine(within).prove_with_leaks(Predicate::implements(trait_def, [ty]), within);
    !ty.has(Flags::UNKNOWN | Flags::VAR) && prove().verdict == Verdict::Holds
}

pub fn is_std_type(cx: &Analysis<'_>, ty: Ty, names: &[&str]) -> bool {
    let Kind::Adt(def) = ty.kind() else { return false };
    let item = cx.program.item(def);
    names.contains(&item.name.as_str()) && cx.source.crate_info(item.krate).is_std
}

pub fn is_async_fn_body(cx: &Analysis<'_>, site: Site) -> bool {
    cx.engine(site.owner).is_async_fn_body(site)
}

pub(crate) fn is_closure(cx: &Analysis<'_>, site: Site) -> bool {
    matches!(expr_at(cx, site), Some(Expr::Closure(_)))
}

pub(crate) fn expr_at(cx: &Analysis<'_>, site: Site) -> Option<Expr> {
    let Node::Expr(index) = site.node else { return None };
    Some(cx.program.body(site.owner)?[ExprId(index)].clone())
}

/// The crate, the modules and the name.
pub(crate) fn path_segments(cx: &Analysis<'_>, def: DefId) -> Vec<String> {
    cx.source.module_path(def).iter().map(ToString::to_string).chain([cx.name(def)]).collect()
}

pub(crate) fn method_in(cx: &Analysis<'_>, impl_def: DefId, trait_opaque: DefId) -> Option<DefId> {
    let name = cx.program.item(cx.owner(trait_opaque)).name;
    cx.program.members(impl_def).iter().find(|member| member.name == name).map(|member| member.def)
}

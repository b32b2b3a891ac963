//! The items that may define an opaque, and their defining uses.

use opaque_solver::{DefId, OpaqueOrigin, Site};

use crate::analysis::Analysis;
use crate::items::{is_in_trait, is_left_to_impls, is_of_alias, method_in};
use crate::print::member_name;
use crate::{DefiningUse, Solver};

/// The bodies that may define an opaque.
pub(crate) fn bodies(cx: &Analysis<'_>, opaque: DefId) -> Vec<DefId> {
    cx.engine(opaque).definers(opaque).into_iter().filter(|&item| cx.program.has_body(item)).collect()
}

/// For a trait's method, each impl's own version of it comes after those of the default body.
pub(crate) fn uses(cx: &Analysis<'_>, opaque: DefId) -> Vec<DefiningUse> {
    let mut sites = uses_in_bodies(cx, opaque);
    if is_in_trait(cx, opaque) {
        let impls = cx.engine(opaque).implementations(opaque).into_iter();
        sites.extend(impls.filter_map(|(impl_def, _)| method_in(cx, impl_def, opaque)).map(Site::item));
    }
    located(cx, sites)
}

pub(crate) fn uses_in_bodies(cx: &Analysis<'_>, opaque: DefId) -> Vec<Site> {
    if is_left_to_impls(cx, opaque) {
        return Vec::new();
    }
    cx.engine(opaque).hidden_type(opaque).uses.iter().map(|defining| defining.site).collect()
}

pub(crate) fn located(cx: &Analysis<'_>, sites: Vec<Site>) -> Vec<DefiningUse> {
    let located = |site: Site| Some(DefiningUse { span: cx.span(site)?, item: member_name(cx, site.owner) });
    let mut uses: Vec<DefiningUse> = sites.into_iter().filter_map(located).collect();
    uses.sort_by_cached_key(|defining| defining.span.order());
    uses.dedup();
    uses
}

pub(crate) fn scope(cx: &Analysis<'_>, opaque: DefId) -> String {
    match cx.origin(opaque) {
        OpaqueOrigin::Alias if !cx.rules(cx.solver, opaque).module_is_defining_scope() => {
            "items with `#[define_opaque]`".into()
        }
        OpaqueOrigin::Alias => match &*cx.source.module_path(opaque) {
            [_, .., innermost] => format!("the items in `{innermost}`"),
            _ => "the whole crate".into(),
        },
        OpaqueOrigin::AssociatedType => "the items of this impl".into(),
        _ if is_left_to_impls(cx, opaque) => "each impl".into(),
        _ if is_in_trait(cx, opaque) => "each impl, or the default body".into(),
        _ => format!("`fn {}`", cx.name(cx.owner(opaque))),
    }
}

/// The opaques of aliases and associated types that an item has a defining use of.
pub fn opaques_defined_by(cx: &Analysis<'_>, item: DefId, solver: Solver) -> Vec<DefId> {
    let is_alias = |&opaque: &DefId| is_of_alias(cx, opaque);
    let engine = cx.engine_of(solver, item);
    if !engine.definable(item).iter().any(is_alias) || !cx.program.has_body(item) {
        return Vec::new();
    }
    engine.checked_body(item).defining_uses.iter().map(|defining| defining.opaque).filter(is_alias).collect()
}

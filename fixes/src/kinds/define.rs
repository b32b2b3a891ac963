//! `fn make() -> Alias` becomes `#[define_opaque(Alias)] fn make() -> Alias`.

use opaque_insight::{Solver, definers};
use opaque_solver::{CrateId, DefId, OpaqueOrigin};
use ra_ap_syntax::{AstNode, SyntaxKind};

use crate::candidate::Candidate;
use crate::context::Context;
use crate::syntax::{Edits, make};

pub(super) fn mark_definer(cx: &Context<'_, '_>, item: DefId, opaque: DefId) -> Option<Candidate> {
    let is_own_alias =
        cx.origin(opaque) == OpaqueOrigin::Alias && cx.program.item(opaque).krate == cx.program.item(item).krate;
    if !is_own_alias || cx.rules(cx.solver, item).module_is_defining_scope() {
        return None;
    }
    let mut edits = Edits::default();
    let attribute = mark(cx, &mut edits, item, &[cx.owner(opaque)])?;
    cx.candidate(format!("add `{attribute}`"), edits)
}

/// Moves a crate from the rules of 2023 to today's.
pub(crate) fn mark_all_definers(cx: &Context<'_, '_>, krate: CrateId) -> Option<Candidate> {
    let mut edits = Edits::default();
    for item in cx.program.items_of_crate(krate) {
        let aliases = defined_by_either_solver(cx, item);
        if !aliases.is_empty() {
            mark(cx, &mut edits, item, &aliases)?;
        }
    }
    cx.candidate("add `#[define_opaque]` to each item that defines an alias", edits)
}

fn defined_by_either_solver(cx: &Context<'_, '_>, item: DefId) -> Vec<DefId> {
    let defined_under = |solver: Solver| definers::opaques_defined_by(cx, item, solver).into_iter();
    let mut defined: Vec<DefId> = defined_under(cx.solver).collect();
    if !cx.engine(item).problems(item).is_empty() {
        defined.extend(defined_under(cx.solver.other()));
    }
    defined.retain(|&opaque| cx.origin(opaque) == OpaqueOrigin::Alias);
    let mut aliases: Vec<DefId> = defined.into_iter().map(|opaque| cx.owner(opaque)).collect();
    aliases.sort_by_key(|&alias| (cx.name(alias), alias));
    aliases.dedup();
    aliases
}

/// Gives the attribute's text.
fn mark(cx: &Context<'_, '_>, edits: &mut Edits<'_>, item: DefId, aliases: &[DefId]) -> Option<String> {
    let paths: Vec<String> = aliases.iter().map(|&alias| cx.source.path_from(alias, item)).collect::<Option<_>>()?;
    let attribute = format!("#[define_opaque({})]", paths.join(", "));
    let mut parts = cx.sources.item(item)?.syntax().children_with_tokens();
    let start = parts.find(|part| !part.kind().is_trivia() && part.kind() != SyntaxKind::ATTR)?;
    edits.insert_before(&start, [make::element(&make::attribute(&attribute)?), cx.sources.gap_like(&start)]);
    Some(attribute)
}

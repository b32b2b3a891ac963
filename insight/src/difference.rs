//! Hidden types on which the two solvers disagree.

use opaque_solver::{DefId, Site, Ty};
use opaque_typeck::body::Expr;
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::items::{expr_at, is_left_to_impls};
use crate::print::{self, phrase};
use crate::terms::gap_in;
use crate::{Problem, Remark, Severity, Solver, coverage, definers, hidden};

pub(crate) fn problem(cx: &Analysis<'_>, opaque: DefId) -> Option<Problem> {
    let (old, next) = hidden_types_if_different(cx, opaque)?;
    let message = format!(
        "both solvers accept this, but the hidden type differs: `{old}` under the old solver, `{next}` under the next"
    );
    let engine = cx.engine(opaque);
    let fork = engine.definers(opaque).into_iter().find_map(|body| first_difference(cx, body));
    let uses = definers::uses(cx, opaque).into_iter().map(|it| Remark::new("it is defined here", Some(it.span)));
    Some(Problem {
        solvers: vec![Solver::Next],
        breaks_under_next: true,
        notes: fork.into_iter().chain(uses).collect(),
        ..Problem::general(cx.item_span(opaque)?, Severity::Warning, "hidden-type-differs", message)
    })
}

/// A line for the hover, when the other solver disagrees about an opaque of the user's own.
pub(crate) fn summary(cx: &Analysis<'_>, opaque: DefId) -> Option<String> {
    if !cx.options.compare_solvers || !cx.is_local(opaque) || is_left_to_impls(cx, opaque) {
        return None;
    }
    let other = cx.solver.other();
    if let Some((old, next)) = hidden_types_if_different(cx, opaque) {
        return Some(format!("the {other} solver infers `{}`", if other == Solver::Old { old } else { next }));
    }
    let bodies = cx.engine(opaque).definers(opaque);
    let rejects = |solver| bodies.iter().any(|&body| !cx.engine_of(solver, body).problems(body).is_empty());
    match (rejects(cx.solver), rejects(other)) {
        (false, true) => Some(format!("the {other} solver rejects the code that defines it")),
        (true, false) if bodies.iter().all(|&body| coverage::is_understood(cx, other, body)) => {
            let hidden = hidden::known_under(cx, other, opaque)?;
            Some(format!("the {other} solver accepts it, and infers `{}`", phrase(cx, hidden)))
        }
        _ => None,
    }
}

/// The old solver's and the next one's.
fn hidden_types_if_different(cx: &Analysis<'_>, opaque: DefId) -> Option<(String, String)> {
    let (old, next) = (hidden::known_under(cx, Solver::Old, opaque)?, hidden::known_under(cx, Solver::Next, opaque)?);
    differ(cx, old, next, cx.owner(opaque)).then(|| print::contrast(cx, old, next))
}

/// Whether the two solvers' types surely differ. An opaque and the type behind it do not.
fn differ(cx: &Analysis<'_>, old: Ty, next: Ty, within: DefId) -> bool {
    if old == next || gap_in(old).is_some() || gap_in(next).is_some() {
        return false;
    }
    // Both go by one solver's hidden types, so that a difference is told only where it arises.
    let unveiled = |ty| hidden::unveil_all(cx, ty, within, cx.solver);
    rigid_parts_differ(unveiled(old), unveiled(next), &mut FxHashSet::default())
}

/// The first call in a body that has another type under each solver.
fn first_difference(cx: &Analysis<'_>, owner: DefId) -> Option<Remark> {
    let [old, next] = [Solver::Old, Solver::Next].map(|solver| cx.engine_of(solver, owner).checked_body(owner));
    let both = old.types.iter().filter_map(|(&node, &ty)| Some((node, ty, *next.types.get(&node)?)));
    let is_call = |node| matches!(expr_at(cx, Site { owner, node }), Some(Expr::MethodCall { .. } | Expr::Call { .. }));
    let differing = both.filter(|&(node, old, next)| differ(cx, old, next, owner) && is_call(node));
    let located = differing.filter_map(|(node, old, next)| Some((cx.span(Site { owner, node })?, old, next)));
    let (span, old, next) = located.min_by_key(|(span, ..)| span.range.end)?;
    let (old, next) = print::contrast(cx, old, next);
    Some(Remark::new(format!("this call gives `{old}` under the old solver, and `{next}` under the next"), Some(span)))
}

/// An alias that could not be revealed may be any type, lifetimes do not count, and a closure is told by its place.
fn rigid_parts_differ(a: Ty, b: Ty, seen: &mut FxHashSet<(Ty, Ty)>) -> bool {
    if a == b || a.is_alias() || b.is_alias() || a.is_region() || !seen.insert((a, b)) {
        return false;
    }
    let is_closure = a.closure_site().is_some();
    a.kind() != b.kind()
        || a.args().len() != b.args().len()
        || (!is_closure && a.args().into_iter().zip(b.args()).any(|(a, b)| rigid_parts_differ(a, b, seen)))
}

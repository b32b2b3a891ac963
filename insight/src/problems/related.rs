//! The other places that a problem is about, whatever its words: a fault in a hidden type lies between the opaque, its
//! defining uses and their functions, and rustc puts it on one or another.

use opaque_solver::{DefId, Kind, Node, OpaqueOrigin, Site, Ty};
use opaque_typeck::body::{Arm, Expr};
use opaque_typeck::{Problem, ProblemKind};

use crate::analysis::Analysis;
use crate::body_view::BodyView;
use crate::items::is_of_alias;
use crate::print::member_name;
use crate::{Remark, Span, prose, spans};

/// How many defining uses one problem points at.
const MAX_USES: usize = 3;

pub(super) fn places(cx: &Analysis<'_>, problem: &Problem, item: DefId) -> Vec<Remark> {
    match (&problem.kind, problem.culprit.opaque()) {
        (ProblemKind::AutoTraitCycle { in_defining_scope: false, .. }, Some(opaque)) => rest_of_cycle(cx, opaque, item),
        (ProblemKind::NotGeneralEnough { goal, .. }, _) => Vec::from_iter(callback_in(cx, item, goal.self_ty())),
        (ProblemKind::UnfitClosure { goal, .. }, _) if let Kind::Closure(site) = goal.self_ty().kind() => {
            vec![Remark::new("this is the closure", spans::head(cx, site))]
        }
        (_, Some(opaque)) if is_about_the_definition(cx, problem, opaque) => definition(cx, problem, opaque),
        (ProblemKind::Mismatch { expected, .. }, _) if *expected == Ty::unit() => {
            Vec::from_iter(next_arm(cx, problem.site))
        }
        _ => Vec::new(),
    }
}

/// rustc holds the other arms of a `match` to the first, where none should have a value.
fn next_arm(cx: &Analysis<'_>, site: Site) -> Option<Remark> {
    let view = BodyView::of(cx, site.owner)?;
    let is_here = |arm: &Arm| site.node == view.body.tail_of(arm.body).into();
    let second = view.exprs().find_map(|id| match &view.body[id] {
        Expr::Match { arms, .. } if arms.first().is_some_and(is_here) => arms.get(1),
        _ => None,
    })?;
    Some(Remark::new("the arms must agree with this one", spans::head(cx, view.site(view.body.tail_of(second.body)))))
}

/// A problem stands at the call of a macro, which tells its expansions apart, but the line to change may be in
/// the macro's rules.
pub(super) fn written_by_macro(cx: &Analysis<'_>, problem: &Problem) -> Option<Remark> {
    cx.source.locate(problem.site).filter(|place| place.is_generated)?;
    let written = cx.source.locate_in_rules(problem.site)?;
    Some(Remark::new("the macro writes this code here", Some(written.into())))
}

fn is_about_the_definition(cx: &Analysis<'_>, problem: &Problem, opaque: DefId) -> bool {
    use ProblemKind::*;
    let Site { owner, node } = problem.site;
    let is_defined_here = || cx.engine(owner).definable(owner).contains(&opaque);
    cx.origin(opaque) != OpaqueOrigin::AsyncFn
        && match problem.kind {
            UnmetBound { .. } | UnfitClosure { .. } | Recursive if node == Node::Item => true,
            UnmetBound { .. } => is_of_alias(cx, opaque) && is_defined_here(),
            UncapturedLifetime { .. } | Mismatch { .. } | ConflictingUses { .. } | ForeignParameter { .. } => {
                is_defined_here()
            }
            ArgumentIsNoParameter { .. } | RepeatedArgument { .. } => true,
            _ => false,
        }
}

fn definition(cx: &Analysis<'_>, problem: &Problem, opaque: DefId) -> Vec<Remark> {
    let is_here = |site: &Site| problem.site.node == Node::Item || site.owner == problem.site.owner;
    let hidden = cx.engine(opaque).hidden_type(opaque);
    let uses: Vec<Site> = hidden.uses.iter().map(|it| it.site).filter(is_here).take(MAX_USES).collect();
    let mut notes: Vec<Remark> =
        uses.iter().map(|&site| Remark::new("this defines the hidden type", spans::head(cx, site))).collect();
    let definer = Some(problem.site.owner).filter(|&it| !cx.is_opaque(it)).or(uses.first().map(|it| it.owner));
    notes.extend(definer.filter(|_| is_of_alias(cx, opaque)).map(|definer| {
        Remark::new(format!("`{}` is in the defining scope", member_name(cx, definer)), cx.item_span(definer))
    }));
    notes
}

/// Where the body behind `opaque` asks in turn about an opaque of `item`.
fn rest_of_cycle(cx: &Analysis<'_>, opaque: DefId, item: DefId) -> Vec<Remark> {
    let (engine, own) = (cx.engine(item), cx.engine(item).definable(item));
    let leaks = engine.definers(opaque).into_iter().flat_map(|body| engine.summary(body).leaks_relied_on.clone());
    let back = leaks.filter(|leak| own.contains(&leak.opaque)).take(1);
    back.flat_map(|leak| {
        let asks = format!("`{}` asks about {} here", member_name(cx, leak.site.owner), prose::opaque(cx, leak.opaque));
        [Remark::new(asks, cx.span(leak.site)), Remark::new("that is declared here", cx.item_span(leak.opaque))]
    })
    .collect()
}

fn callback_in(cx: &Analysis<'_>, item: DefId, callback: Ty) -> Option<Remark> {
    let view = BodyView::of(cx, item).filter(|_| matches!(callback.kind(), Kind::FnDef(_) | Kind::Closure(_)))?;
    let made = view.exprs().find(|&id| view.ty(id).is_some_and(|ty| ty.kind() == callback.kind()))?;
    Some(Remark::new("this fits the bound only for one lifetime at a time", spans::head(cx, view.site(made))))
}

/// Where the type that is not inferred was needed, if that is not where it could be written.
pub(super) fn needed_at(cx: &Analysis<'_>, problem: &Problem, span: &Span) -> Option<Remark> {
    let is_elsewhere = |it: &Span| spans::line(cx, it) != spans::line(cx, span) || !it.touches(&span.range);
    let needed = spans::written_or_owner(cx, problem.site)
        .filter(|it| !problem.annotation_sites.is_empty() && is_elsewhere(it))?;
    Some(Remark::new("the type must be known here", spans::head(cx, problem.site).or(Some(needed))))
}

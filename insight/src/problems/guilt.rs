//! The lines of the user's own code that cause a problem, which often stands in another function or crate.

use opaque_solver::{DefId, Kind, Lang, Predicate, PredicateKind, Site, Ty};
use opaque_typeck::body::Expr;
use opaque_typeck::{LifetimeCapture, Problem, ProblemKind};

use crate::analysis::Analysis;
use crate::body_view::BodyView;
use crate::captures::{Params, narrowing};
use crate::items::{holds, is_in_trait, opaques_in};
use crate::leaks::{self, leak_paths};
use crate::print::{member_name, phrase};
use crate::prose::{self, join};
use crate::terms::written_parts;
use crate::{Remark, Span, hidden, recursion, spans};

/// `span` is the problem's own place. Its line is marked already.
pub(super) fn lines(cx: &Analysis<'_>, problem: &Problem, item: DefId, span: &Span) -> Vec<Remark> {
    let mut remarks = match problem.kind {
        ProblemKind::AutoTraitFails { goal, auto_trait, .. } => {
            let paths = leak_paths(problem).into_iter();
            let causes = paths.flat_map(|path| leaks::causes(cx, goal.self_ty(), auto_trait, path));
            let so = |(cause, site, span): (String, Site, Span)| {
                Remark::new(
                    format!("{cause}, so {}", consequence(cx, problem, item, site, goal.self_ty(), auto_trait)),
                    Some(span),
                )
            };
            causes.map(so).collect()
        }
        ProblemKind::UnmetBound { goal, leaf } => Vec::from_iter(unmet_in_signature(cx, problem, item, goal, leaf)),
        ProblemKind::Recursive | ProblemKind::RecursiveFuture { .. } | ProblemKind::WouldContainItself { .. } => {
            recursive_calls_in(cx, item, problem)
        }
        _ => needless_captures(cx, problem, item),
    };
    let line = |span: &Span| (span.path.clone(), spans::line(cx, span));
    let mut seen = vec![line(span)];
    remarks.retain(|remark| {
        let new = remark.span.as_ref().map(line).filter(|line| !seen.contains(line));
        seen.extend(new.clone());
        new.is_some()
    });
    remarks
}

fn consequence(
    cx: &Analysis<'_>,
    problem: &Problem,
    item: DefId,
    guilty: Site,
    asked: Ty,
    auto_trait: DefId,
) -> String {
    let (user, needed) = (name_seen_from(cx, item, guilty.owner), cx.name(auto_trait));
    let is_future = cx.program.lang_item(Lang::Future).is_some_and(|future| holds(cx, asked, future, item));
    let noun = if is_future { "future" } else { "value" };
    match callee_name(cx, problem.site) {
        Some(callee) => format!("`{user}` cannot pass the {noun} to `{callee}`, which needs `{needed}`"),
        None => format!("the {noun} is not `{needed}`, as `{user}` needs it to be"),
    }
}

/// An item's name, with its crate if that is not the reader's.
fn name_seen_from(cx: &Analysis<'_>, item: DefId, reader: DefId) -> String {
    let krate = cx.program.item(item).krate;
    match krate == cx.program.item(reader).krate {
        true => member_name(cx, item),
        false => format!("{}::{}", cx.source.crate_info(krate).name, member_name(cx, item)),
    }
}

/// The name of the function or method that is called at a site, or that takes what is there.
fn callee_name(cx: &Analysis<'_>, site: Site) -> Option<String> {
    let view = BodyView::of(cx, site.owner)?;
    let here = view.expr_at(site)?;
    let is_a_call_of_its_own = || {
        matches!(view.body[here], Expr::MethodCall { .. })
            && view.ty(here).is_some_and(|ty| opaques_in(cx, ty).is_empty())
    };
    let call = view.parent(here).filter(|&it| view.is_call(it)).or(is_a_call_of_its_own().then_some(here))?;
    cx.source.focus(view.site(call)).filter(|it| !it.is_generated)?;
    match view.body[call] {
        Expr::Call { callee, .. } if cx.source.is_desugared(view.site(callee)) => None,
        Expr::Call { callee, .. } if let Some(local) = view.local_at(callee) => Some(view.name(local).to_owned()),
        _ => Some(cx.name(view.callee(call)?)),
    }
}

/// A function is passed where a trait needs something of its inputs or its output.
fn unmet_in_signature(
    cx: &Analysis<'_>,
    problem: &Problem,
    item: DefId,
    goal: Predicate,
    leaf: Predicate,
) -> Option<Remark> {
    let user = |reader| {
        let callee = callee_name(cx, problem.site).map(|name| format!(" to `{name}`")).unwrap_or_default();
        format!("`{}` cannot pass it{callee}", name_seen_from(cx, item, reader))
    };
    let PredicateKind::Trait(needed) = leaf.kind else { return None };
    if let Some(opaque) = cx.as_opaque(leaf.self_ty()).filter(|&it| is_in_trait(cx, it) && cx.is_local(it)) {
        let (method, needed) = (member_name(cx, cx.owner(opaque)), cx.name(needed));
        let text =
            format!("`{method}` does not promise `{needed}`, which `{}` needs", name_seen_from(cx, item, opaque));
        return Some(Remark::new(text, cx.item_span(opaque)));
    }
    let function = written_parts(goal.self_ty()).find(|it| matches!(it.kind(), Kind::FnDef(_)))?.def()?;
    let header = (goal != leaf && cx.is_local(function)).then(|| cx.source.header(function))??;
    let lacking = leaf.self_ty().erase_regions();
    let holds_it = |ty: Ty| written_parts(ty.erase_regions()).any(|it| it == lacking);
    let mut inputs = cx.program.signature(function).inputs.into_iter().zip(header.inputs);
    let input = inputs.find(|&(ty, _)| holds_it(ty)).map(|(_, written)| written);
    let range = input.or(header.output).unwrap_or(header.whole);
    let (name, lacking) = (member_name(cx, function), phrase(cx, lacking));
    let text =
        format!("`{name}` needs `{lacking}: {}` here, which does not hold, so {}", cx.name(needed), user(function));
    Some(Remark::new(text, Some(Span { path: header.path, range })))
}

fn recursive_calls_in(cx: &Analysis<'_>, item: DefId, problem: &Problem) -> Vec<Remark> {
    let text = format!("this call makes {} contain itself", prose::culprit(cx, problem.culprit));
    let Some(view) = BodyView::of(cx, item) else { return Vec::new() };
    let calls = recursion::calls(&view).into_iter().filter(|&id| !recursion::is_boxed(&view, id));
    calls.filter_map(|id| Some(Remark::new(&text, Some(view.span(id)?)))).collect()
}

/// The opaques that keep something borrowed for no reason.
fn needless_captures(cx: &Analysis<'_>, problem: &Problem, item: DefId) -> Vec<Remark> {
    let blame = |(opaque, lifetimes): (DefId, Params)| {
        let lifetimes = join(lifetimes.iter().map(|&index| prose::lifetime(cx, cx.owner(opaque), index)));
        let user = name_seen_from(cx, item, opaque);
        let text = format!(
            "this captures {lifetimes} and does not need to, so `{user}` is left with a borrow; `use<..>` can leave it out"
        );
        Remark::new(text, cx.item_span(opaque))
    };
    narrowing::over_capturing(cx, &borrowing_opaques(cx, problem, item)).into_iter().map(blame).collect()
}

/// The opaques whose captures may be what a problem with lifetimes comes from.
pub fn borrowing_opaques(cx: &Analysis<'_>, problem: &Problem, item: DefId) -> Vec<DefId> {
    match (&problem.kind, problem.culprit.opaque()) {
        (&ProblemKind::UncapturedLifetime { hidden, .. }, _) => narrowing::opaques_held_by(cx, hidden),
        (ProblemKind::LifetimeTooShort { .. } | ProblemKind::CaptureEscapes { .. }, Some(opaque)) => {
            match cx.owner(opaque) == item {
                true => hidden::type_of(cx, opaque).map(|it| narrowing::opaques_held_by(cx, it)).unwrap_or_default(),
                false => vec![opaque],
            }
        }
        (ProblemKind::Borrow(error), _) => opaques_of(cx, &error.captures, item),
        (ProblemKind::Escape(escape), _) => opaques_of(cx, &escape.captures, item),
        _ => Vec::new(),
    }
}

/// An item's own opaque holds a borrow through those in its hidden type, which are among the captures too.
fn opaques_of(cx: &Analysis<'_>, captures: &[LifetimeCapture], item: DefId) -> Vec<DefId> {
    captures.iter().filter_map(|it| it.culprit.opaque()).filter(|&opaque| cx.owner(opaque) != item).collect()
}

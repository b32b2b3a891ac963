//! Why an auto trait does not leak: the steps to the type that lacks it, in words.

pub mod reliance;

use opaque_solver::{DefId, Kind, Node, OpaqueOrigin, Site, Ty};
use opaque_typeck::body::Expr;
use opaque_typeck::{LeakStep, Problem, ProblemKind, Via};

use crate::analysis::Analysis;
use crate::items::{expr_at, is_in_trait};
use crate::print::{self, member_name, phrase};
use crate::terms::written_parts;
use crate::{Remark, Span, prose, spans};

/// A longer path to a culprit is told by its two ends.
const STEPS_AT_EACH_END: usize = 6;

/// The paths from the type that a problem asks about to each of its parts that lacks an auto trait.
pub fn leak_paths(problem: &Problem) -> Vec<&[LeakStep]> {
    match &problem.kind {
        ProblemKind::AutoTraitFails { path, others, .. } => {
            [path].into_iter().chain(others).map(Vec::as_slice).collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn notes(cx: &Analysis<'_>, path: &[LeakStep]) -> Vec<Remark> {
    let (mut remarks, Some(culprit)) = steps(cx, path) else { return Vec::new() };
    if matches!(culprit.via, Via::Forgotten(_)) {
        return remarks;
    }
    // That no async code is `Unpin` is a rule of the language, with nothing to point at.
    if !(remarks.is_empty() && path.len() == 1 && matches!(culprit.ty.kind(), Kind::Coroutine(_))) {
        let verb = if culprit.ty.is_alias() { "is not known to be" } else { "is not" };
        remarks.push(about_culprit(cx, culprit, &format!("{verb} `{}`", cx.name(culprit.lacks))));
    }
    remarks
}

pub(crate) fn shared_notes(cx: &Analysis<'_>, send: &[LeakStep], sync: &[LeakStep]) -> Option<Vec<Remark>> {
    let ((mut remarks, first), (others, second)) = (steps(cx, send), steps(cx, sync));
    let (first, second) = (first?, second?);
    let is_shared = !matches!(first.via, Via::Forgotten(_))
        && remarks == others
        && first.ty == second.ty
        && first.lacks != second.lacks;
    remarks.push(about_culprit(cx, first, "is neither `Send` nor `Sync`"));
    is_shared.then_some(remarks)
}

fn about_culprit(cx: &Analysis<'_>, culprit: &LeakStep, predicate: &str) -> Remark {
    let place = culprit.ty.def().filter(|&def| cx.is_local(def)).and_then(|def| cx.item_span(def));
    Remark::new(format!("`{}` {predicate}", phrase(cx, culprit.ty)), place)
}

/// The steps that a user can act on, and the type at their end. The private fields of other crates' types are
/// passed over.
pub(crate) fn steps<'p>(cx: &Analysis<'_>, path: &'p [LeakStep]) -> (Vec<Remark>, Option<&'p LeakStep>) {
    let mut remarks = Vec::new();
    let mut last_told = 0;
    let mut outer: Option<&LeakStep> = None;
    for (index, step) in path.iter().enumerate() {
        let told = tell(cx, step, outer);
        if !told.is_empty() || matches!(step.via, Via::HiddenType(_)) {
            last_told = index;
        }
        remarks.extend(told);
        outer = Some(step);
    }
    let Some(told) = path.get(last_told) else { return (remarks, None) };
    let visible: Vec<Ty> = written_parts(told.ty).collect();
    let culprit = path[last_told..].iter().rfind(|step| visible.contains(&step.ty)).unwrap_or(told);
    if remarks.len() > 2 * STEPS_AT_EACH_END + 1 {
        let middle = STEPS_AT_EACH_END..remarks.len() - STEPS_AT_EACH_END;
        let summary = Remark::new(format!("{} more steps", middle.len()), None);
        remarks.splice(middle, [summary]);
    }
    (remarks, Some(culprit))
}

fn tell(cx: &Analysis<'_>, step: &LeakStep, outer: Option<&LeakStep>) -> Vec<Remark> {
    let at = |site: Site| spans::focus(cx, site);
    let ty = || phrase(cx, step.ty);
    match &step.via {
        Via::HiddenType(opaque) => match outer {
            Some(outer) if awaited(cx, outer).is_none() => {
                vec![Remark::new(format!("it holds {}", prose::opaque(cx, *opaque)), cx.item_span(*opaque))]
            }
            _ => Vec::new(),
        },
        Via::Field(field) if cx.is_local(*field) => {
            vec![Remark::new(format!("the field `{}` has type `{}`", cx.name(*field), ty()), cx.item_span(*field))]
        }
        Via::Field(_) | Via::Part => Vec::new(),
        Via::Forgotten(bound) => {
            let subject = written_parts(bound.self_ty()).find_map(Ty::closure_site);
            let text = format!("so `{}` is asked for all lifetimes, and holds only for some", print::goal(cx, *bound));
            vec![Remark::new(text, subject.and_then(|site| spans::head(cx, site)))]
        }
        // What a macro keeps in variables of its own is no concern of the user's.
        Via::Captured { site, .. } | Via::HeldAcrossAwait { site, .. } if spans::is_generated(cx, *site) => Vec::new(),
        Via::Captured { name, site } => {
            let is_parameter = matches!(site.node, Node::Pat(_));
            let verb = if is_parameter { "holds its parameter" } else { "captures" };
            vec![Remark::new(format!("it {verb} `{name}: {}`", ty()), at(*site))]
        }
        Via::HeldAcrossAwait { name, site, await_site } => {
            if let Some(callee) = awaited(cx, step) {
                return vec![Remark::new(format!("it awaits `{}`", member_name(cx, callee)), at(*site))];
            }
            if site == await_site {
                return vec![Remark::new(format!("it awaits a `{}`", ty()), at(*site))];
            }
            let subject = name.map_or("a temporary".to_owned(), |name| format!("`{name}`"));
            let it = name.map_or("the temporary".to_owned(), |name| format!("`{name}`"));
            let suspension = spans::awaiting_macro(cx, *await_site)
                .map_or("an `.await`".to_owned(), |it| format!("`{}`, which awaits", it.name));
            vec![
                Remark::new(format!("{subject} has type `{}`", ty()), at(*site)),
                Remark::new(format!("{it} lives across {suspension}"), at(*await_site)),
            ]
        }
    }
}

/// The function whose result this step awaits on the spot.
pub(crate) fn awaited(cx: &Analysis<'_>, step: &LeakStep) -> Option<DefId> {
    let Via::HeldAcrossAwait { name: None, site, await_site } = step.via else { return None };
    let Some(Expr::Await(operand)) = expr_at(cx, await_site) else { return None };
    let opaque = cx.as_opaque(step.ty).filter(|_| site == await_site || site.node == operand.into())?;
    matches!(cx.origin(opaque), OpaqueOrigin::AsyncFn | OpaqueOrigin::Return).then(|| cx.owner(opaque))
}

/// The last place on the path where the user's code holds the culprit, and the last field of theirs after it.
pub(crate) fn causes(cx: &Analysis<'_>, asked: Ty, auto_trait: DefId, path: &[LeakStep]) -> Vec<(String, Site, Span)> {
    let (last, lacks) = path.last().map_or((asked, auto_trait), |step| (step.ty, step.lacks));
    let lacks = cx.name(lacks);
    let own = |site: Site| Some(cx.source.focus(site).filter(|it| !it.is_generated && cx.is_local(site.owner))?.into());
    if let Some(opaque) = cx.as_opaque(last).filter(|&it| is_in_trait(cx, it) && cx.is_local(it)) {
        let cause = format!("`{}` does not promise `{lacks}`", member_name(cx, cx.owner(opaque)));
        return cx.item_span(opaque).map(|span| (cause, Site::item(opaque), span)).into_iter().collect();
    }
    let holding = |step: &LeakStep| {
        let ty = phrase(cx, step.ty);
        let (cause, site) = match &step.via {
            Via::HeldAcrossAwait { site, await_site, .. } if site == await_site || awaited(cx, step).is_some() => {
                (format!("the `{ty}` that this awaits is not `{}`", cx.name(step.lacks)), *site)
            }
            Via::HeldAcrossAwait { site, await_site, .. } => {
                (format!("this `{ty}` lives across {}", await_seen_from(cx, *site, *await_site)), *site)
            }
            Via::Captured { site, .. } if matches!(site.node, Node::Pat(_)) => {
                (format!("the future holds this `{ty}` from its start"), *site)
            }
            Via::Captured { site, .. } => (format!("this `{ty}` is captured"), *site),
            Via::HiddenType(opaque) if step.ty.closure_site().is_none() && cx.is_local(*opaque) => {
                let site = cx.engine(*opaque).hidden_type(*opaque).uses.first()?.site;
                (format!("this hides `{ty}` in {}", prose::opaque(cx, *opaque)), site)
            }
            _ => return None,
        };
        Some((cause, site, own(site)?))
    };
    let field = |step: &LeakStep| match step.via {
        Via::Field(field) => {
            let cause = format!("this `{}` is not `{}`", phrase(cx, step.ty), cx.name(step.lacks));
            Some((cause, Site::item(field), own(Site::item(field))?))
        }
        _ => None,
    };
    [path.iter().rev().find_map(holding), path.iter().rev().find_map(field)].into_iter().flatten().collect()
}

fn await_seen_from(cx: &Analysis<'_>, holder: Site, suspension: Site) -> String {
    let line = |site| spans::focus(cx, site).map(|it| spans::line(cx, &it));
    let what =
        spans::awaiting_macro(cx, suspension).map_or("the `.await`".to_owned(), |it| format!("the `{}`", it.name));
    match line(suspension).cmp(&line(holder)) {
        std::cmp::Ordering::Greater => format!("{what} below"),
        std::cmp::Ordering::Equal => format!("{what} on this line"),
        std::cmp::Ordering::Less => format!("{what} above"),
    }
}

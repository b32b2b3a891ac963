//! The words for borrow errors: what goes wrong, and why the borrow lasts.

use opaque_solver::{DefId, Kind, OpaqueOrigin, Predicate, PredicateKind, Region, Site, Ty};
use opaque_typeck::body::Expr;
use opaque_typeck::{
    BorrowError, BorrowExplanation, Conflict, Culprit, Demand, DemandKind, Escape, EscapeKind, LifetimeCapture,
};

use super::message::Wording;
use crate::analysis::Analysis;
use crate::items::{expr_at, is_async_fn_body, is_closure};
use crate::print::{self, member_name, phrase};
use crate::terms::param_index;
use crate::{captures, prose, spans};

pub(super) fn error(cx: &Analysis<'_>, error: &BorrowError, item: DefId) -> Wording {
    let place = error.place.as_ref().map_or("a temporary".to_owned(), |place| format!("`{place}`"));
    let maker = error.captured_by.map_or("closure", |site| noun(cx, site));
    let async_closure =
        error.captured_by.filter(|&it| matches!(expr_at(cx, it), Some(Expr::Closure(it)) if it.is_async));
    let (code, headline) = match error.conflict {
        Conflict::MutableTwice => ("E0499", format!("cannot borrow {place} as mutable twice")),
        Conflict::MutableAndShared if error.is_mutable => {
            ("E0502", format!("cannot borrow {place} while it is borrowed as mutable"))
        }
        Conflict::MutableAndShared => ("E0502", format!("cannot borrow {place} as mutable while it is borrowed")),
        Conflict::UniqueWhileBorrowed => ("E0500", format!("this needs {place} for itself while it is borrowed")),
        Conflict::BorrowWhileUnique => ("E0501", format!("cannot borrow {place} while the {maker} has it for itself")),
        Conflict::UniqueTwice => ("E0524", format!("two closures or async blocks each need {place} for themselves")),
        Conflict::Use => ("E0503", format!("cannot use {place} while it is borrowed as mutable")),
        Conflict::Move => ("E0505", format!("cannot move {place} while it is borrowed")),
        Conflict::Assign => ("E0506", format!("cannot assign to {place} while it is borrowed")),
        Conflict::Dropped if error.place.is_none() => {
            ("E0716", "a temporary is dropped while it is borrowed".to_owned())
        }
        Conflict::Dropped => ("E0597", format!("{place} does not live long enough")),
        Conflict::Destructor => ("E0713", format!("a destructor runs while {place} is borrowed")),
        Conflict::Returned => ("E0515", format!("cannot return a value that borrows {place}, which ends here")),
        Conflict::OutlivedByClosure => {
            // rustc keeps its code for this to plain closures and async blocks.
            let code = if async_closure.is_some() { "E0597" } else { "E0373" };
            (code, format!("this {maker} may outlive {place}, which it borrows"))
        }
        Conflict::LeavesClosure => ("E0521", format!("a borrow of {place} escapes its closure")),
    };
    let is_returned = matches!(error.explanation, BorrowExplanation::MustOutlive { demand, .. } if demand.kind == DemandKind::HiddenType);
    let capture = most_telling(cx, &error.captures, is_returned);
    let mut wording = Wording::new(code, headline);
    if error.conflict != Conflict::Dropped || error.place.is_none() {
        wording = wording.note(format!("{place} is borrowed here"), cx.span(error.borrow));
    }
    if let Some(closure) = async_closure.filter(|_| error.conflict == Conflict::Dropped) {
        wording = wording.note(format!("this closure borrows {place}"), spans::head(cx, closure));
    }
    if matches!(error.conflict, Conflict::Dropped | Conflict::Destructor) {
        wording = wording.note(format!("{place} is dropped here"), spans::last_char(cx, error.access));
    }
    let holds = holds_the_borrow(cx, capture);
    wording = match error.explanation {
        BorrowExplanation::UsedLater { site, name } => {
            let user = name.map_or("the borrow".to_owned(), |name| format!("`{name}`, which holds the borrow,"));
            wording.because(holds).note(format!("{user} is used again here"), spans::head(cx, site))
        }
        BorrowExplanation::DroppedLater { site, name, ty, scope } => {
            let holder = name.map_or("a temporary".to_owned(), |name| format!("`{name}`"));
            let why = if ty.is_alias() { "it may have a destructor" } else { "a destructor may use the borrow" };
            wording
                .because(format!("{holds}, and {why}"))
                .note(format!("{holder} of type `{}` holds the borrow", phrase(cx, ty)), spans::head(cx, site))
                .note(format!("{holder} is dropped only here"), spans::last_char(cx, scope))
        }
        BorrowExplanation::MustOutlive { demand, lifetime } => {
            let cause = match error.conflict {
                Conflict::OutlivedByClosure => format!("it {}", demanded(cx, demand, lifetime, item)),
                _ => format!("{holds}, and {}", demanded(cx, demand, lifetime, item)),
            };
            with_demand(cx, wording.because(cause), demand, lifetime, item)
        }
    };
    if error.conflict == Conflict::OutlivedByClosure {
        wording = wording.note(format!("with `move`, the {maker} would own {place}"), None);
    }
    with_advice(cx, wording, &error.captures)
}

pub(super) fn escape(cx: &Analysis<'_>, escape: &Escape, item: DefId) -> Wording {
    let capture = most_telling(cx, &escape.captures, escape.demand.kind == DemandKind::Return);
    let (who, closure) = (prose::culprit(cx, capture.culprit), escape.closure.map(|site| noun(cx, site)));
    let borrow = match (&escape.source, escape.lifetime, closure) {
        (_, Some(lifetime), _) => prose::term(cx, item, lifetime),
        (Some((name, _)), ..) => format!("the lifetime of `{name}`"),
        (None, None, noun) => format!("a borrow of what the {} captured", noun.unwrap_or("closure")),
    };
    let wording = match escape.kind {
        EscapeKind::TooShort => Wording::new(None, "lifetime may not live long enough"),
        EscapeKind::OutOfBody => {
            Wording::new("E0521", format!("borrowed data escapes the {}", closure.unwrap_or("function")))
        }
        EscapeKind::OutOfFnMut => Wording::new(None, "a captured variable cannot escape an `FnMut` closure"),
        EscapeKind::NeedsName => Wording::new("E0621", "a parameter's type needs an explicit lifetime"),
    };
    let is_hidden = capture.param.is_none() && capture.culprit.opaque().is_some();
    let mut wording = wording.because(match escape.must_outlive {
        Some(longer) if is_hidden => {
            format!("{who} needs {borrow} to outlive {}", prose::term(cx, item, longer))
        }
        _ => format!("{who} captures {borrow}, and {}", demanded(cx, escape.demand, escape.must_outlive, item)),
    });
    if let Some((name, site)) = &escape.source {
        wording = wording.note(format!("`{name}` is borrowed only for the call"), spans::head(cx, *site));
    }
    if let Some(site) = escape.closure.filter(|&site| is_closure(cx, site)) {
        let advice = match escape.kind {
            EscapeKind::OutOfFnMut => {
                "each call would lend the same variable anew: an `AsyncFnMut` closure may do that"
            }
            _ => "what this closure returns cannot borrow from it or from its arguments, unless its bound says so",
        };
        wording = wording.note(advice, spans::head(cx, site).filter(|_| escape.demand.kind == DemandKind::Return));
    }
    if escape.source.as_ref().is_some_and(|(name, _)| name == "self") && matches!(capture.culprit, Culprit::Async(_)) {
        wording = wording
            .note("clone the fields that the block needs before it, and use the clones in place of `self`", None);
    } else if escape.kind == EscapeKind::OutOfBody && escape.must_outlive == Some(Region::Static.into()) {
        wording = wording.note("give it data of its own: a clone, or an `Arc`", None);
    }
    with_advice(cx, wording, &escape.captures)
}

pub(super) fn not_general_enough(
    cx: &Analysis<'_>,
    culprit: Culprit,
    goal: Predicate,
    asked_by: Option<DefId>,
) -> Wording {
    let who = prose::culprit(cx, culprit);
    let name = prose::trait_name(cx, goal);
    let is_output = matches!(goal.kind, PredicateKind::Projection(_));
    // rustc calls it a mismatch when two types differ, and an impl's fault when a trait's arguments do.
    let wording =
        Wording::new(is_output.then_some("E0308"), format!("implementation of `{name}` is not general enough"));
    let asker = asked_by.map_or("the bound".to_owned(), |def| format!("`{}`", member_name(cx, def)));
    match async_callback(goal) {
        true => wording
            .because(format!(
                "{who} borrows its argument, so it is another type for each call, and {asker} needs one type"
            ))
            .note("a bound such as `AsyncFn(&T)` lets the future borrow the argument; `Fn(&T) -> Fut` does not", None),
        false => {
            wording.because(format!("`{}` holds for some lifetimes, and {who} needs it for all", print::goal(cx, goal)))
        }
    }
}

/// Whether `goal` says which one opaque a function returns.
fn async_callback(goal: Predicate) -> bool {
    let is_callable = matches!(goal.self_ty().kind(), Kind::FnDef(_) | Kind::Closure(_) | Kind::AsyncClosure(_));
    let value = goal.args.split_output().1;
    is_callable && goal.args.len() == 3 && (value.is_alias() || value.coroutine_parts().is_some())
}

/// The capture to name: one that holds the borrow for no reason, or else the nearest to the borrow or to the return.
fn most_telling(cx: &Analysis<'_>, captures: &[LifetimeCapture], is_returned: bool) -> LifetimeCapture {
    let hidden = captures.iter().rfind(|it| is_returned && it.param.is_none() && it.culprit.opaque().is_some());
    *captures.iter().find(|it| is_needless(cx, it)).or(hidden).unwrap_or(&captures[0])
}

fn is_needless(cx: &Analysis<'_>, capture: &LifetimeCapture) -> bool {
    let captured = capture.culprit.opaque().zip(capture.param.and_then(param_index));
    captured.is_some_and(|(opaque, index)| {
        cx.origin(opaque) != OpaqueOrigin::AsyncFn
            && captures::needed(cx, opaque).is_some_and(|it| !it.contains(&index))
    })
}

fn holds_the_borrow(cx: &Analysis<'_>, capture: LifetimeCapture) -> String {
    let who = prose::culprit(cx, capture.culprit);
    match (capture.culprit, capture.param) {
        _ if is_needless(cx, &capture) => {
            format!("{who} captures the borrow, though its hidden type does not use it")
        }
        (Culprit::Opaque(_), None) => format!("the hidden type of {who} holds the borrow"),
        (Culprit::Opaque(opaque), Some(_))
            if cx.origin(opaque) != OpaqueOrigin::AsyncFn && captures::needed(cx, opaque).is_some() =>
        {
            format!("{who} captures the borrow, which its hidden type uses")
        }
        _ => format!("{who} captures the borrow"),
    }
}

fn demanded(cx: &Analysis<'_>, demand: Demand, lifetime: Option<Ty>, item: DefId) -> String {
    match (demand.kind, lifetime) {
        (DemandKind::Return | DemandKind::HiddenType, _) => "is returned".to_owned(),
        (_, Some(lifetime)) if lifetime == Region::Static.into() => "must be `'static` here".to_owned(),
        (_, Some(lifetime)) => format!("must outlive {} here", prose::term(cx, item, lifetime)),
        (_, None) => "is kept after the call".to_owned(),
    }
}

fn with_demand(cx: &Analysis<'_>, wording: Wording, demand: Demand, lifetime: Option<Ty>, item: DefId) -> Wording {
    let lifetime = lifetime.map_or("longer".to_owned(), |it| prose::term(cx, item, it));
    let text = match demand.kind {
        DemandKind::Return | DemandKind::HiddenType => "it is returned here".to_owned(),
        DemandKind::Argument => format!("this call needs the borrow for {lifetime}"),
        DemandKind::Cast => format!("this `dyn` type needs the borrow for {lifetime}"),
        DemandKind::Other => format!("the borrow is needed for {lifetime} here"),
    };
    wording.note(text, spans::head(cx, demand.site))
}

fn with_advice(cx: &Analysis<'_>, wording: Wording, captures: &[LifetimeCapture]) -> Wording {
    let needless = captures.iter().filter(|it| is_needless(cx, it) && it.param.is_some_and(Ty::is_region));
    let mut opaques: Vec<DefId> = needless.filter_map(|it| it.culprit.opaque()).collect();
    opaques.dedup();
    opaques.into_iter().filter(|&it| captures::chooses_its_captures(cx, it)).fold(wording, |wording, opaque| {
        wording.note("a `use<..>` bound here would leave that lifetime out", spans::openable(cx, opaque))
    })
}

pub(super) fn noun(cx: &Analysis<'_>, closure: Site) -> &'static str {
    match expr_at(cx, closure) {
        _ if is_async_fn_body(cx, closure) => "function",
        Some(Expr::Async { .. }) => "async block",
        _ => "closure",
    }
}

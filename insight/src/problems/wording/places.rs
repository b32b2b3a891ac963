//! The words for a place that is used after a move, or moved or changed where it may not be.

use opaque_solver::Site;
use opaque_typeck::body::Expr;
use opaque_typeck::{Culprit, Mover, Owner, PlaceError, PlaceFault};

use super::borrows::noun;
use super::message::Wording;
use crate::analysis::Analysis;
use crate::items::expr_at;
use crate::print::phrase;
use crate::{prose, spans};

pub(super) fn error(cx: &Analysis<'_>, error: &PlaceError, culprit: Culprit) -> Wording {
    let place = error.place.as_ref().map_or("a value".to_owned(), |place| format!("`{place}`"));
    let declared = spans::head(cx, error.declared);
    let wording = match error.fault {
        PlaceFault::Moved { at, by, is_in_loop } => moved(cx, error, &place, (at, by), is_in_loop),
        PlaceFault::Uninitialized => Wording::new("E0381", format!("{place} may have no value here"))
            .note(format!("{place} is declared without one"), declared),
        PlaceFault::Reassigned => Wording::new("E0384", format!("cannot assign twice to {place}, which is not `mut`"))
            .note(format!("{place} is declared here"), declared),
        PlaceFault::Unmovable(owner) => unmovable(cx, error, &place, owner),
        PlaceFault::Immutable { is_write, shared_by } => {
            let wording = match is_write {
                true => Wording::new("E0594", format!("cannot assign to {place}")),
                false => Wording::new("E0596", format!("cannot borrow {place} as mutable")),
            };
            match shared_by {
                Some(Owner::Closure { site, .. }) => {
                    let needed = family(cx, site, false);
                    of_closure(cx, wording, site)
                        .because(format!(
                            "it is captured by a closure that must be `{needed}`, and so may not change it"
                        ))
                        .note(format!("ask for `{needed}Mut`, or keep the value in a `Cell` or a `Mutex`"), None)
                }
                Some(_) => wording.because("it is behind a shared reference"),
                None => wording.because("it is not declared `mut`").note(format!("{place} comes from here"), declared),
            }
        }
    };
    match wording.cause.is_empty() {
        true => wording.because(format!("it involves {}", prose::culprit(cx, culprit))),
        false => wording,
    }
}

fn moved(cx: &Analysis<'_>, error: &PlaceError, place: &str, (at, by): (Site, Mover), is_in_loop: bool) -> Wording {
    let wording = Wording::new("E0382", format!("use of moved value {place}"));
    let when = if is_in_loop { "in an earlier turn of the loop" } else { "before" };
    match by {
        Mover::Await(site) => wording
            .because(format!("an `.await` consumes its future, and this one was awaited {when}"))
            .note(format!("{place} is consumed here"), spans::focus(cx, site))
            .note("keep the result in a variable, or make a new future each time", None),
        Mover::Closure(site) => wording
            .because(format!("it was moved into {} {when}", with_article(noun(cx, site))))
            .note(format!("this takes {place} for itself"), spans::head(cx, site))
            .note(format!("clone it before the {}, and move the clone in", noun(cx, site)), None),
        Mover::Other => wording
            .because(format!("it was moved {when}, and `{}` is not `Copy`", phrase(cx, error.ty)))
            .note(format!("{place} is moved here"), spans::head(cx, at)),
    }
}

fn unmovable(cx: &Analysis<'_>, error: &PlaceError, place: &str, owner: Owner) -> Wording {
    let new = |code| Wording::new(code, format!("cannot move out of {place}"));
    let wording = match owner {
        Owner::Closure { site, is_fn_mut } => {
            let needed = family(cx, site, is_fn_mut);
            return of_closure(cx, new("E0507"), site)
                .because(format!("it is captured by a closure that must be `{needed}`, and the next call needs it too"))
                .note("clone it in each call, and move the clone", None);
        }
        Owner::Reference => new("E0507").because("it is behind a reference"),
        Owner::Array => new("E0508").because("it is an element of an array"),
        Owner::Destructor => new("E0509").because("it is part of a value that has a destructor"),
    };
    match error.user {
        Mover::Await(_) => wording.note("`.await` consumes its future: take it out first, or await `&mut` of it", None),
        _ => wording,
    }
}

/// rustc has the errors of an async closure at its body.
fn of_closure(cx: &Analysis<'_>, wording: Wording, site: Site) -> Wording {
    let Some(Expr::Closure(closure)) = expr_at(cx, site) else { return wording };
    let head = spans::head(cx, site);
    let body = cx.span(Site { node: closure.body.into(), ..site });
    let body = body.filter(|body| head.as_ref().is_some_and(|head| spans::line(cx, head) != spans::line(cx, body)));
    let wording = wording.note("this is the closure", head);
    if closure.is_async && body.is_some() { wording.note("each call runs this", body) } else { wording }
}

fn family(cx: &Analysis<'_>, closure: Site, is_fn_mut: bool) -> String {
    let is_async = matches!(expr_at(cx, closure), Some(Expr::Closure(closure)) if closure.is_async);
    [if is_async { "Async" } else { "" }, "Fn", if is_fn_mut { "Mut" } else { "" }].concat()
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with('a') { "an" } else { "a" })
}

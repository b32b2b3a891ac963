//! The words for an auto trait that does not hold, or cannot be checked.

use opaque_solver::{DefId, Kind, Lang, OpaqueOrigin, Predicate};
use opaque_typeck::{Culprit, LeakStep, Via};

use super::message::Wording;
use crate::analysis::Analysis;
use crate::print::{self, phrase};
use crate::{Solver, leaks, prose};

pub(super) fn cycle(cx: &Analysis<'_>, opaque: DefId, goal: Predicate, in_defining_scope: bool) -> Wording {
    let is_ambiguous = cx.rules(Solver::Old, opaque).auto_trait_in_defining_scope_is_ambiguous();
    let code = if in_defining_scope && is_ambiguous { "E0283" } else { "E0391" };
    let auto_trait = print::bound(cx, goal);
    let cause = if in_defining_scope {
        "that depends on its hidden type, and this code is inside its defining scope"
    } else {
        "that depends on its hidden type, which in turn depends on this body"
    };
    let promise = match cx.origin(opaque) {
        OpaqueOrigin::AsyncFn => format!("return `impl Future + {auto_trait}` from a plain `fn`"),
        _ => format!("add `+ {auto_trait}` to its bounds"),
    };
    Wording::new(code, format!("cannot check whether {} is `{auto_trait}`", prose::opaque(cx, opaque)))
        .because(cause)
        .label(format!("`{auto_trait}` is required here"))
        .note(format!("{promise}, or move this code to another function"), None)
}

pub(super) fn fails(
    cx: &Analysis<'_>,
    culprit: Culprit,
    goal: Predicate,
    auto_trait: DefId,
    path: &[LeakStep],
) -> Wording {
    if let Some(LeakStep { via: Via::Forgotten(bound), .. }) = path.last() {
        return lifetime_forgotten(cx, culprit, auto_trait, *bound, path);
    }
    let asked = goal.self_ty();
    let holders = [asked].into_iter().chain(path.iter().map(|step| step.ty));
    let is_in_coroutine = holders.zip(path).any(|(holder, step)| {
        matches!(holder.kind(), Kind::Coroutine(_))
            && matches!(step.via, Via::Captured { .. } | Via::HeldAcrossAwait { .. })
    });
    // rustc takes the innermost tuple for that of the captures, and then finds no saved value to speak of.
    let is_saved = |step: &LeakStep| matches!(step.via, Via::HeldAcrossAwait { .. });
    let innermost = path.iter().rfind(|step| step.ty.kind() == Kind::Tuple || is_saved(step));
    let is_saved_tuple = innermost.is_some_and(|step| step.ty.kind() == Kind::Tuple && is_saved(step));
    let has_code = is_saved_tuple || !(is_in_coroutine && cx.is_lang(auto_trait, &[Lang::Send, Lang::Sync]));
    let (opaque, who, name) = (culprit.def(), prose::culprit(cx, culprit), cx.name(auto_trait));
    let is_inside = |step: &LeakStep| step.ty.def() == Some(opaque);
    let subject = match asked.def() {
        Some(def) if def == opaque => who,
        _ if culprit.opaque().is_none() => who,
        _ if path.iter().any(is_inside) => format!("`{}`, which holds {who},", phrase(cx, asked)),
        _ => format!("the hidden type of {who}"),
    };
    let is_a_type = matches!(culprit, Culprit::Type(..));
    let (notes, culprit) = leaks::steps(cx, path);
    let (culprit, lacks) = culprit.map_or((asked, auto_trait), |step| (step.ty, step.lacks));
    let wording = match cx.as_opaque(culprit) {
        Some(def) if culprit == asked => {
            Wording::new("E0277", format!("{} is not known to be `{name}`", prose::opaque(cx, def)))
                .because("the impl is not known here, and the trait does not promise it")
        }
        _ if is_a_type && culprit == asked => {
            Wording::new("E0277", format!("`{}` {}", phrase(cx, asked), lacking(cx, lacks)))
        }
        _ => Wording::new(has_code.then_some("E0277"), format!("{subject} is not `{name}`")).because(format!(
            "`{}` {}",
            phrase(cx, culprit),
            lacking(cx, lacks)
        )),
    };
    Wording { notes, ..wording }.label(format!("`{name}` is required here"))
}

/// What it means that a type lacks a trait.
fn lacking(cx: &Analysis<'_>, auto_trait: DefId) -> String {
    match [Lang::Send, Lang::Sync, Lang::Unpin].map(|lang| cx.is_lang(auto_trait, &[lang])) {
        [true, ..] => "cannot be sent between threads safely".to_owned(),
        [_, true, _] => "cannot be shared between threads safely".to_owned(),
        [.., true] => "cannot be unpinned".to_owned(),
        _ => format!("does not implement `{}`", cx.name(auto_trait)),
    }
}

/// rustc names only the bound that was asked, with its E0277.
pub(super) fn behind_a_bound(cx: &Analysis<'_>, wording: Wording, bound: Predicate) -> Wording {
    let headline = format!("`{}` does not implement `{}`", phrase(cx, bound.self_ty()), prose::trait_name(cx, bound));
    let cause = wording.message();
    Wording { notes: wording.notes, label: wording.label, ..Wording::new("E0277", headline).because(cause) }
}

fn lifetime_forgotten(
    cx: &Analysis<'_>,
    culprit: Culprit,
    auto_trait: DefId,
    bound: Predicate,
    path: &[LeakStep],
) -> Wording {
    let headline = format!("implementation of `{}` is not general enough", prose::trait_name(cx, bound));
    let (who, name) = (prose::culprit(cx, culprit), cx.name(auto_trait));
    let advice =
        format!("box the saved value as a `dyn .. + {name}`, or make it in a function that returns `impl .. + {name}`");
    let wording = Wording::new(None, headline)
        .because(format!(
            "rustc forgets the lifetimes of what a future saves, and so cannot tell that {who} is `{name}`"
        ))
        .label(format!("`{name}` is required here"));
    Wording { notes: leaks::steps(cx, path).0, ..wording }.note(advice, None)
}

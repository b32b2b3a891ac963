//! The words for an impl's method that is unlike its trait's.

use opaque_solver::{DefId, Predicate, PredicateKind};
use opaque_typeck::Unlikeness;

use super::message::Wording;
use crate::analysis::Analysis;
use crate::terms::ELIDED;
use crate::words::occurrences;
use crate::{Solver, Span, print};

pub(super) fn unlike(cx: &Analysis<'_>, method: DefId, unlikeness: Unlikeness, solver: Solver) -> Wording {
    let name = cx.name(method);
    match unlikeness {
        Unlikeness::NotAsync => Wording::new(None, format!("`{name}` must be `async`, or return a future"))
            .because("it is an `async fn` in the trait"),
        Unlikeness::Lifetimes => Wording::new("E0195", format!("the lifetimes of `{name}` are not those in its trait"))
            .because("a lifetime that a bound names, or that only the result has, must be declared alike in both"),
        Unlikeness::Input { index, expected, found } => {
            let (expected, found) = print::contrast(cx, expected, found);
            let header = cx.source.header(method);
            let input = header.and_then(|it| Some(Span { range: it.inputs.get(index)?.clone(), path: it.path }));
            Wording::new("E0053", format!("`{name}` has an incompatible parameter for its trait"))
                .because(format!("the trait takes `{expected}`, and this impl `{found}`"))
                .note("this is the parameter", input)
        }
        Unlikeness::Output { expected, found } => {
            let (expected, found) = print::contrast(cx, expected, found);
            Wording::new("E0053", format!("`{name}` has an incompatible return type for its trait"))
                .because(format!("the trait returns `{expected}`, and this impl `{found}`"))
                .note("this is the return type", output(cx, method))
        }
        Unlikeness::Outlives { longer, shorter } => {
            let [longer, shorter] = [longer, shorter].map(|it| match print::phrase(cx, it) {
                name if name == ELIDED => "an elided lifetime".to_owned(),
                name => format!("`{name}`"),
            });
            let code = if cx.rules(solver, method).compares_impl_output_by_goal() { "E0478" } else { "E0308" };
            Wording::new(code, format!("the lifetimes in the signature of `{name}` do not fit its trait")).because(
                format!("this impl needs {longer} to outlive {shorter}, which the trait does not ask of callers"),
            )
        }
        Unlikeness::Stricter(clause) => Wording::new("E0276", format!("`{name}` asks more than it does in its trait"))
            .because(format!("callers through the trait need not meet `{}`", print::goal(cx, clause)))
            .note("this is the bound", written_bound(cx, method, clause)),
    }
}

/// Where a method's return type is written.
pub(super) fn output(cx: &Analysis<'_>, method: DefId) -> Option<Span> {
    let header = cx.source.header(method)?;
    Some(Span { range: header.output?, path: header.path })
}

fn written_bound(cx: &Analysis<'_>, method: DefId, clause: Predicate) -> Option<Span> {
    let word = match clause.kind {
        PredicateKind::Trait(def) | PredicateKind::Projection(def) => cx.name(def),
        _ => "static".to_owned(),
    };
    let header = cx.source.header(method)?;
    let (text, start) = (cx.text(&header.path)?, header.whole.start);
    let signature = text.get(start..header.block?.start)?;
    let output = header.output.unwrap_or_default();
    let at = occurrences(signature, &word).map(|at| start + at).find(|at| !output.contains(at))?;
    Some(Span { path: header.path, range: at..at + word.len() })
}

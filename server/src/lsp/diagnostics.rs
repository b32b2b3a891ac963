//! Problems as diagnostics: one where rustc has the error, and one on each guilty line, each linked to the other.

use opaque_insight::hangs::BLOCKING_GUARD;
use opaque_insight::{Notice, Problem, Rejection, Remark, Severity, Span};
use tower_lsp::lsp_types::*;

use super::names::NAME;
use super::view::View;
use crate::paths;
use crate::report::{codes, notice_text};
use crate::text::{Sources, Unit};

/// Each with the place that it stands on.
pub fn of_problem<'p>(problem: &'p Problem, view: &View<'_>) -> Vec<(&'p Span, Diagnostic)> {
    let mut message = problem.message.clone();
    if let Some(label) = problem.label.as_ref().filter(|label| !problem.message.contains(*label)) {
        message += &format!("\n{label}");
    }
    let error = Remark { text: problem.message.clone(), span: Some(problem.span.clone()) };
    let advice = problem.notes.iter().filter(|note| note.span.is_none());
    let back_to_the_error: Vec<Remark> = [error].into_iter().chain(advice.cloned()).collect();
    let guilty =
        problem.guilty_lines.iter().filter_map(|line| Some((line.span.as_ref()?, &line.text, &back_to_the_error)));
    let render = |(span, message, notes): (&'p Span, &String, &Vec<Remark>)| {
        let plain = diagnostic(view.location(span)?.range, problem.severity, problem.code.as_deref(), message);
        // An editor's list shows only the name of a note's file.
        let files = || notes.iter().filter_map(|note| note.span.as_ref()).chain([span]).map(|it| it.path.as_path());
        let placed = |note: &Remark| match note.span.as_ref().and_then(|it| paths::qualifier(&it.path, files())) {
            Some(owner) => Remark { text: format!("in `{owner}`: {}", note.text), ..note.clone() },
            None => note.clone(),
        };
        Some((span, notes.iter().fold(plain, |diagnostic, note| with_note(diagnostic, &placed(note), view))))
    };
    [(&problem.span, &message, &problem.notes)].into_iter().chain(guilty).filter_map(render).collect()
}

/// An error that rustc gave when the user asked it.
pub fn of_rustc<'r>(error: &'r Rejection, rustc: &str, view: &View<'_>) -> Option<(&'r Span, Diagnostic)> {
    let span = error.span.as_ref()?;
    let plain = diagnostic(view.location(span)?.range, Severity::Error, error.code.as_deref(), &error.text());
    Some((span, Diagnostic { source: Some(format!("{rustc}, asked by {NAME}")), ..plain }))
}

/// On the whole line, since Cargo gives only a point.
pub fn of_notice(notice: &Notice, unit: Unit) -> Option<Diagnostic> {
    let span = notice.span.as_ref()?;
    let line = Sources::on_disk().text(&span.path)?.position(span.range.start, unit).line;
    let range = Range::new(Position::new(line, 0), Position::new(line + 1, 0));
    Some(diagnostic(range, notice.severity, None, &notice_text(notice)))
}

/// A line that is guilty of many errors gets one diagnostic, which links to them all. A guard there gets no warning too.
pub fn merged(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut merged: Vec<Diagnostic> = Vec::new();
    for new in diagnostics {
        let cause = |it: &Diagnostic| (it.range, it.severity, it.message.split(", so ").next().map(str::to_owned));
        match merged.iter_mut().find(|known| known.range == new.range && cause(known) == cause(&new)) {
            Some(Diagnostic { related_information: Some(related), .. }) => {
                let more: Vec<_> =
                    new.related_information.into_iter().flatten().filter(|it| !related.contains(it)).collect();
                related.extend(more);
            }
            Some(_) => {}
            None => merged.push(new),
        }
    }
    let guard_warning = Some(NumberOrString::String(BLOCKING_GUARD.to_owned()));
    let errors = merged.iter().filter(|it| it.severity == Some(DiagnosticSeverity::ERROR) && it.code != guard_warning);
    let of_errors = Vec::from_iter(errors.map(|it| it.range));
    merged.retain(|it| it.code != guard_warning || !of_errors.contains(&it.range));
    merged.sort_by_key(|diagnostic| diagnostic.range.start);
    merged
}

pub fn diagnostic(range: Range, severity: Severity, code: Option<&str>, message: &str) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(match severity {
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Error => DiagnosticSeverity::ERROR,
        }),
        code: code.map(|code| NumberOrString::String(code.to_owned())),
        code_description: code
            .and_then(codes::of_rustc)
            .and_then(|it| it.parse().ok())
            .map(|href| CodeDescription { href }),
        source: Some(NAME.to_owned()),
        message: message.to_owned(),
        ..Default::default()
    }
}

fn with_note(mut diagnostic: Diagnostic, note: &Remark, view: &View<'_>) -> Diagnostic {
    match note.span.as_ref().filter(|_| view.abilities.related_information).and_then(|span| view.location(span)) {
        Some(location) => {
            let related = DiagnosticRelatedInformation { location, message: note.text.clone() };
            diagnostic.related_information.get_or_insert_default().push(related);
        }
        None => diagnostic.message += &format!("\nnote: {}", note.text),
    }
    diagnostic
}

//! Each request's answer. These run on a project's worker thread.

use opaque_insight::{Cancelled, Lens, LensKind, Problem, Scope, Severity};
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::document::Document;
use super::view::View;
use super::worker::Analysis;
use super::{NAME, commands, hover};
use crate::report::{self, count};

pub fn hover(analysis: &mut Analysis, document: &Document, offset: usize) -> Result<Option<Hover>, Cancelled> {
    let Some(found) = analysis.workspace.hover(&document.path, offset)? else { return Ok(None) };
    analysis.saver.remember(&document.path, offset);
    Ok(Some(hover::render(&found, analysis.verified.get(&document.path), &analysis.view(document))))
}

/// Only on the keyword: for the names after it, rust-analyzer has the better answer.
pub fn defining_uses(analysis: &mut Analysis, document: &Document, offset: usize) -> Result<Vec<Location>, Cancelled> {
    let Some(word) = document.text.word_at(offset) else { return Ok(Vec::new()) };
    let found = analysis.workspace.hover(&document.path, offset)?;
    let opaques = found.iter().flat_map(|found| &found.opaques);
    let mut written_here = opaques.filter(|opaque| opaque.span.path == document.path);
    if !written_here.any(|opaque| opaque.span.range.start == word.start) {
        return Ok(Vec::new());
    }
    let uses = analysis.workspace.defining_uses(&document.path, offset)?;
    Ok(analysis.view(document).locations(uses.iter().map(|site| &site.span)))
}

pub fn type_definitions(
    analysis: &mut Analysis,
    document: &Document,
    offset: usize,
) -> Result<Vec<Location>, Cancelled> {
    let definitions = analysis.workspace.hidden_type_definitions(&document.path, offset)?;
    Ok(analysis.view(document).locations(&definitions))
}

pub fn explanation(analysis: &mut Analysis, document: &Document, offset: usize) -> Result<Option<Value>, Cancelled> {
    let explanation = analysis.workspace.explain(&document.path, offset)?;
    let view = analysis.view(document);
    Ok(explanation.map(|explanation| report::json::explanation(&explanation, &|span| json!(view.location(span)))))
}

pub fn lenses(analysis: &mut Analysis, document: &Document) -> Result<Vec<CodeLens>, Cancelled> {
    let lenses = analysis.workspace.lenses(&document.path)?;
    let view = analysis.view(document);
    Ok(lenses.iter().map(|each| lens(each, &view)).collect())
}

fn lens(lens: &Lens, view: &View<'_>) -> CodeLens {
    let (title, targets) = match &lens.kind {
        LensKind::Opaque { scope, uses } => (
            format!("{} · scope: {}", count(uses.len(), "defining use"), scope.replace('`', "")),
            view.locations(uses.iter().map(|site| &site.span)),
        ),
        LensKind::Defines(aliases) => (
            format!("defines {}", aliases.iter().map(|alias| alias.name.as_str()).collect::<Vec<_>>().join(", ")),
            view.locations(aliases.iter().map(|alias| &alias.span)),
        ),
    };
    let range = view.range(&lens.span);
    let arguments = vec![json!(view.document.uri), json!(range.start), json!(targets)];
    CodeLens { range, command: Some(Command::new(title, commands::SHOW_LOCATIONS.into(), Some(arguments))), data: None }
}

pub fn inlay_hints(analysis: &mut Analysis, document: &Document, range: Range) -> Result<Vec<InlayHint>, Cancelled> {
    let hints = analysis.workspace.inlay_hints(&document.path, document.text.offsets(range, analysis.unit()))?;
    let view = analysis.view(document);
    let hint = |hint: opaque_insight::InlayHint| {
        let shown = console::truncate_str(&hint.hidden, analysis.settings.longest_hint.max(1), "…");
        InlayHint {
            position: view.range(&hint.span).end,
            label: format!("= {shown}").into(),
            kind: Some(InlayHintKind::TYPE),
            text_edits: None,
            tooltip: (shown != hint.hidden).then(|| hint.hidden.clone().into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        }
    };
    Ok(hints.into_iter().map(hint).collect())
}

pub fn diagnostics(analysis: &mut Analysis, document: &Document) -> Result<Vec<Diagnostic>, Cancelled> {
    let problems = problems(analysis, document)?;
    let view = analysis.view(document);
    Ok(problems.iter().map(|problem| diagnostic(problem, &view)).collect())
}

/// The problems that the user is shown in `document`.
pub fn problems(analysis: &mut Analysis, document: &Document) -> Result<Vec<Problem>, Cancelled> {
    if document.is_library || !analysis.settings.diagnostics {
        return Ok(Vec::new());
    }
    let mut problems = analysis.workspace.problems(Scope::File(&document.path))?;
    problems.retain(|problem| problem.span.path == document.path);
    Ok(problems)
}

pub fn diagnostic(problem: &Problem, view: &View<'_>) -> Diagnostic {
    let mut message = problem.message.clone();
    if let Some(label) = problem.label.as_ref().filter(|label| !problem.message.contains(*label)) {
        message += &format!("\n{label}");
    }
    let mut related = Vec::new();
    for note in &problem.notes {
        match note.span.as_ref().filter(|_| view.abilities.related_information).and_then(|span| view.location(span)) {
            Some(location) => related.push(DiagnosticRelatedInformation { location, message: note.text.clone() }),
            None => message += &format!("\nnote: {}", note.text),
        }
    }
    Diagnostic {
        range: view.range(&problem.span),
        severity: Some(match problem.severity {
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Error => DiagnosticSeverity::ERROR,
        }),
        code: problem.code.clone().map(NumberOrString::String),
        code_description: problem.code.as_deref().and_then(rustc_error_page).map(|href| CodeDescription { href }),
        source: Some(NAME.to_owned()),
        message,
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    }
}

fn rustc_error_page(code: &str) -> Option<Url> {
    code.strip_prefix('E')?.parse::<u16>().ok()?;
    Url::parse(&format!("https://doc.rust-lang.org/error_codes/{code}.html")).ok()
}

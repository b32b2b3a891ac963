//! Each request's answer. These run on a project's worker thread.

use opaque_insight::{Cancelled, Lens, LensKind, Span};
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::analysis::Analysis;
use super::document::Document;
use super::view::View;
use super::{hover, names};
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
    let explanation = analysis.explain(&document.path, offset)?;
    let view = analysis.view(document);
    Ok(explanation.map(|explanation| report::json::explanation(&explanation, &|span| json!(view.location(span)))))
}

pub fn future(analysis: &mut Analysis, document: &Document, offset: usize) -> Result<Option<Value>, Cancelled> {
    let found = analysis.workspace.future_at(&document.path, offset)?;
    let view = analysis.view(document);
    Ok((!found.listed.is_empty()).then(|| report::futures::tree_json(&found, &|span| json!(view.location(span)))))
}

/// The local's own uses are among them, since an editor may show the highlights of one server only.
pub fn highlights(
    analysis: &mut Analysis,
    document: &Document,
    offset: usize,
) -> Result<Option<Vec<DocumentHighlight>>, Cancelled> {
    let Some(live) = analysis.workspace.live_range(&document.path, offset)? else { return Ok(None) };
    let view = analysis.view(document);
    let mentions = live.mentions.iter().map(|span| (span, DocumentHighlightKind::READ));
    let marked = mentions.chain(live.awaits.iter().map(|span| (span, DocumentHighlightKind::TEXT)));
    let here = marked.filter(|(span, _)| span.path == document.path);
    Ok(Some(here.map(|(span, kind)| DocumentHighlight { range: view.range(span), kind: Some(kind) }).collect()))
}

pub fn lenses(analysis: &mut Analysis, document: &Document) -> Result<Vec<CodeLens>, Cancelled> {
    let mut lenses = analysis.workspace.lenses(&document.path)?;
    if analysis.settings.size_lenses {
        lenses.extend(analysis.workspace.size_lenses(&document.path)?);
    }
    let view = analysis.view(document);
    Ok(lenses.iter().map(|each| lens(each, &view)).collect())
}

fn lens(lens: &Lens, view: &View<'_>) -> CodeLens {
    let (title, targets) = match &lens.kind {
        LensKind::Opaque { scope, uses } => (
            format!("{} · scope: {}", count(uses.len(), "defining use"), scope.replace('`', "")),
            view.locations(uses.iter().map(|site| &site.span)),
        ),
        LensKind::Size { bytes, largest_at } => {
            (format!("future: {}", report::bytes(*bytes)), view.locations([largest_at.as_ref().unwrap_or(&lens.span)]))
        }
        LensKind::Defines(aliases) => (
            format!("defines {}", aliases.iter().map(|alias| alias.name.as_str()).collect::<Vec<_>>().join(", ")),
            view.locations(aliases.iter().map(|alias| &alias.span)),
        ),
    };
    let range = view.range(&lens.span);
    let arguments = vec![json!(view.document.uri), json!(range.start), json!(targets)];
    CodeLens { range, command: Some(Command::new(title, names::SHOW_LOCATIONS.into(), Some(arguments))), data: None }
}

pub fn inlay_hints(analysis: &mut Analysis, document: &Document, range: Range) -> Result<Vec<InlayHint>, Cancelled> {
    let (path, range) = (&document.path, document.text.offsets(range, analysis.unit()));
    let hidden_types =
        analysis.settings.inlay_hints.then(|| analysis.workspace.inlay_hints(path, range.clone())).transpose()?;
    let awaits = analysis.settings.await_hints.then(|| analysis.workspace.bytes_at_awaits(path, range)).transpose()?;
    let view = analysis.view(document);
    let hint = |after: &Span, label: String| InlayHint {
        position: view.range(after).end,
        label: label.into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    let of_opaque = |opaque: opaque_insight::InlayHint| {
        let shown = console::truncate_str(&opaque.hidden, analysis.settings.longest_hint.max(1), "…");
        let tooltip = (shown != opaque.hidden).then(|| opaque.hidden.clone().into());
        InlayHint { kind: Some(InlayHintKind::TYPE), tooltip, ..hint(&opaque.span, format!("= {shown}")) }
    };
    let of_awaits = awaits.into_iter().flatten().map(|(span, bytes)| hint(&span, report::bytes(bytes)));
    Ok(hidden_types.into_iter().flatten().map(of_opaque).chain(of_awaits).collect())
}

//! Code actions. They also carry our commands, for clients that have no other way to run them.

use std::collections::BTreeMap;

use opaque_fixes::AppliedFix;
use opaque_insight::{Cancelled, Edit, Fix, Hidden, OpaqueKind, Problem, Span};
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::analysis::Analysis;
use super::diagnostics;
use super::document::Document;
use super::names::{APPLY_EDIT, EXPLAIN, FIX_ALL, SHOW_FUTURE, VERIFY};
use super::view::View;
use crate::report::{capitalized, count};

#[derive(Default)]
pub struct Offer {
    pub actions: Vec<CodeAction>,
    /// An editor applies fix-all on saving, unseen, so this says what that does.
    pub log: Option<String>,
}

pub fn code_actions(
    analysis: &mut Analysis,
    document: &Document,
    range: Range,
    only: Option<&[CodeActionKind]>,
) -> Result<Offer, Cancelled> {
    let is_wanted =
        |kind: &CodeActionKind| only.is_none_or(|kinds| kinds.iter().any(|wanted| is_of_kind(kind, wanted)));
    let selection = document.text.offsets(range, analysis.unit());
    let is_here = |span: &Span| {
        span.path == document.path && span.range.start <= selection.end && selection.start <= span.range.end
    };
    let mut problems = analysis.problems(&document.path)?;
    for blaming in analysis.checks.blaming(&document.path) {
        problems.extend(analysis.problems(&blaming)?);
    }
    problems.retain(|problem| is_here(&problem.span) || problem.guilty_spans().any(is_here));
    if is_wanted(&CodeActionKind::QUICKFIX) {
        problems = problems.into_iter().map(|problem| with_fixes(analysis, problem)).collect::<Result<_, _>>()?;
    }
    // It tries every fix in the file, so it is for clients that ask for it by name.
    let fix_all = if only.is_some() && is_wanted(&FIX_ALL) { fix_all(analysis, document)? } else { None };
    let (fix_all, log) = fix_all.unzip();
    let rewrites = opaque_fixes::rewrites(&mut analysis.workspace, &document.path, selection.clone())?;
    let hover = analysis.workspace.hover(&document.path, selection.start)?;
    let is_at_future = hover.as_ref().is_some_and(|hover| {
        let is_async_fn = hover.opaques.iter().any(|opaque| opaque.kind == OpaqueKind::AsyncFn);
        hover.at_await.is_some() || hover.async_code.is_some() || (is_async_fn && !hover.is_use_site)
    });
    let hover = hover.filter(|hover| !hover.is_use_site && !hover.opaques.is_empty());

    for problem in problems.iter_mut().filter(|it| is_here(&it.span) && is_wanted(&CodeActionKind::QUICKFIX)) {
        let allowance = analysis.workspace.allowance(problem)?;
        problem.fixes.extend(allowance);
    }

    let view = analysis.view(document);
    let mut actions: Vec<CodeAction> = Vec::new();
    for problem in &problems {
        let mut shown = diagnostics::of_problem(problem, &view);
        shown.retain(|(span, _)| is_here(span));
        for fix in &problem.fixes {
            let action = edit_action(&fix.title, &fix.edits, CodeActionKind::QUICKFIX, &view);
            let Some(action) = action.filter(|new| actions.iter().all(|known| known.edit != new.edit)) else {
                continue;
            };
            let diagnostics = Some(shown.iter().map(|(_, diagnostic)| diagnostic.clone()).collect());
            actions.push(CodeAction { diagnostics, is_preferred: Some(fix.is_preferred), ..action });
        }
    }
    actions.extend(fix_all);
    let is_new =
        |rewrite: &&Fix| !problems.iter().flat_map(|problem| &problem.fixes).any(|fix| fix.edits == rewrite.edits);
    actions.extend(
        rewrites
            .iter()
            .filter(is_new)
            .filter_map(|fix| edit_action(&fix.title, &fix.edits, CodeActionKind::REFACTOR_REWRITE, &view)),
    );

    let explain = |title, position| command_action(title, EXPLAIN, vec![json!(document.uri), json!(position)]);
    let mut of_solvers = problems.iter().filter(|problem| !problem.solvers.is_empty());
    let explained =
        of_solvers.find_map(|it| [&it.span].into_iter().chain(it.guilty_spans()).find(|span| is_here(span)));
    if let Some(span) = explained {
        actions.push(explain("Explain this problem", view.range(span).start));
    } else if hover.is_some() {
        actions.push(explain("Explain this hidden type", range.start));
    }
    if is_at_future {
        actions.push(command_action("Show future", SHOW_FUTURE, vec![json!(document.uri), json!(range.start)]));
    }
    let mut opaques = hover.iter().flat_map(|hover| &hover.opaques);
    if document.is_file() && opaques.any(|opaque| matches!(opaque.hidden, Hidden::Unknown(_))) {
        actions.push(command_action("Verify with rustc", VERIFY, vec![json!(document.uri)]));
    }
    actions.retain(|action| is_wanted(action.kind.as_ref().unwrap_or(&CodeActionKind::EMPTY)));
    Ok(Offer { actions, log })
}

/// Editors ask at every move of the cursor, so each problem's fixes are tried once.
fn with_fixes(analysis: &mut Analysis, mut problem: Problem) -> Result<Problem, Cancelled> {
    let is_it = |tried: &&Problem| (&tried.span, &tried.message) == (&problem.span, &problem.message);
    if let Some(tried) = analysis.tried.iter().find(is_it) {
        return Ok(tried.clone());
    }
    opaque_fixes::add_fixes(&mut analysis.workspace, std::slice::from_mut(&mut problem))?;
    analysis.tried.push(problem.clone());
    Ok(problem)
}

fn fix_all(analysis: &mut Analysis, document: &Document) -> Result<Option<(CodeAction, String)>, Cancelled> {
    if document.is_library {
        return Ok(None);
    }
    let blaming = analysis.checks.blaming(&document.path);
    let repair = opaque_fixes::repair_file(&mut analysis.workspace, &document.path, &blaming)?;
    let (title, view) =
        (format!("fix {} with opaque types", count(repair.fixes.len(), "problem")), analysis.view(document));
    let line = |fix: &AppliedFix| format!("\n  line {}: {}", view.range(&fix.place).start.line + 1, fix.title);
    let log = format!("{title} in {}:{}", document.path.display(), String::from_iter(repair.fixes.iter().map(line)));
    Ok(edit_action(&title, &repair.edits(), FIX_ALL, &view).filter(|_| !repair.fixes.is_empty()).zip(Some(log)))
}

fn edit_action(title: &str, edits: &[Edit], kind: CodeActionKind, view: &View<'_>) -> Option<CodeAction> {
    let mut changes: BTreeMap<Url, Vec<TextEdit>> = BTreeMap::new();
    for edit in edits {
        let Location { uri, range } = view.location(&edit.span)?;
        changes.entry(uri).or_default().push(TextEdit::new(range, edit.text.clone()));
    }
    // With a version, the editor refuses the edit if the text has changed since.
    let versioned = |(uri, edits): (Url, Vec<TextEdit>)| {
        let version = view.open_documents.get(&uri).map(|open| open.version);
        let edits = edits.into_iter().map(OneOf::Left).collect();
        TextDocumentEdit { text_document: OptionalVersionedTextDocumentIdentifier { uri, version }, edits }
    };
    let edit = match view.abilities.versioned_edits {
        true => {
            let document_changes = Some(DocumentChanges::Edits(changes.into_iter().map(versioned).collect()));
            WorkspaceEdit { document_changes, ..WorkspaceEdit::default() }
        }
        false => WorkspaceEdit::new(changes.into_iter().collect()),
    };
    Some(CodeAction { title: capitalized(title), kind: Some(kind), edit: Some(edit), ..Default::default() })
}

pub fn as_command(CodeAction { title, command, edit, .. }: CodeAction) -> Command {
    command.unwrap_or_else(|| Command::new(title, APPLY_EDIT.to_owned(), Some(vec![json!(edit)])))
}

fn command_action(title: &str, command: &str, arguments: Vec<Value>) -> CodeAction {
    let command = Command::new(title.to_owned(), command.to_owned(), Some(arguments));
    CodeAction { title: title.to_owned(), command: Some(command), ..Default::default() }
}

/// Kinds nest: `refactor.rewrite` is a `refactor`, and everything is of the empty kind.
fn is_of_kind(kind: &CodeActionKind, wanted: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(wanted.as_str());
    wanted.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

//! Code actions. They also carry our commands, for clients that have no other way to run them.

use std::collections::HashMap;

use opaque_insight::{Cancelled, Edit, Fix, Hidden, Problem, Span};
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::analysis::Analysis;
use super::document::Document;
use super::view::View;
use super::{commands, diagnostics};
use crate::report::{capitalized, count};

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.opaque-lsp");

pub fn code_actions(
    analysis: &mut Analysis,
    document: &Document,
    range: Range,
    only: Option<&[CodeActionKind]>,
) -> Result<Vec<CodeAction>, Cancelled> {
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
    let rewrites = analysis.workspace.rewrites(&document.path, selection.clone())?;
    let hover = analysis
        .workspace
        .hover(&document.path, selection.start)?
        .filter(|hover| !hover.is_use_site && !hover.opaques.is_empty());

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

    let explain =
        |title, position| command_action(title, commands::EXPLAIN, vec![json!(document.uri), json!(position)]);
    let mut of_solvers = problems.iter().filter(|problem| !problem.solvers.is_empty());
    let explained =
        of_solvers.find_map(|it| [&it.span].into_iter().chain(it.guilty_spans()).find(|span| is_here(span)));
    if let Some(span) = explained {
        actions.push(explain("Explain this problem", view.range(span).start));
    } else if hover.is_some() {
        actions.push(explain("Explain this hidden type", range.start));
    }
    let mut opaques = hover.iter().flat_map(|hover| &hover.opaques);
    if document.is_file() && opaques.any(|opaque| matches!(opaque.hidden, Hidden::Unknown(_))) {
        actions.push(command_action("Verify with rustc", commands::VERIFY, vec![json!(document.uri)]));
    }
    actions.retain(|action| is_wanted(action.kind.as_ref().unwrap_or(&CodeActionKind::EMPTY)));
    Ok(actions)
}

/// Editors ask at every move of the cursor, so each problem's fixes are tried once.
fn with_fixes(analysis: &mut Analysis, mut problem: Problem) -> Result<Problem, Cancelled> {
    let is_it = |tried: &&Problem| (&tried.span, &tried.message) == (&problem.span, &problem.message);
    if let Some(tried) = analysis.tried.iter().find(is_it) {
        return Ok(tried.clone());
    }
    analysis.workspace.add_fixes(std::slice::from_mut(&mut problem))?;
    analysis.tried.push(problem.clone());
    Ok(problem)
}

fn fix_all(analysis: &mut Analysis, document: &Document) -> Result<Option<CodeAction>, Cancelled> {
    if document.is_library {
        return Ok(None);
    }
    let repair = analysis.workspace.repair_file(&document.path, &analysis.checks.blaming(&document.path))?;
    let title = format!("fix {} with opaque types", count(repair.applied.len(), "problem"));
    Ok(edit_action(&title, &repair.edits, FIX_ALL, &analysis.view(document)).filter(|_| !repair.edits.is_empty()))
}

fn edit_action(title: &str, edits: &[Edit], kind: CodeActionKind, view: &View<'_>) -> Option<CodeAction> {
    let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
    for edit in edits {
        let Location { uri, range } = view.location(&edit.span)?;
        changes.entry(uri).or_default().push(TextEdit::new(range, edit.text.clone()));
    }
    let title = capitalized(title);
    Some(CodeAction { title, kind: Some(kind), edit: Some(WorkspaceEdit::new(changes)), ..Default::default() })
}

pub fn as_command(CodeAction { title, command, edit, .. }: CodeAction) -> Command {
    command.unwrap_or_else(|| Command::new(title, commands::APPLY_EDIT.to_owned(), Some(vec![json!(edit)])))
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

//! Code actions. They also carry our commands, for clients that have no other way to run them.

use std::collections::HashMap;

use opaque_insight::{Cancelled, Fix, Hidden};
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::document::Document;
use super::view::View;
use super::worker::Analysis;
use super::{commands, features};

pub fn code_actions(
    analysis: &mut Analysis,
    document: &Document,
    range: Range,
    only: Option<&[CodeActionKind]>,
) -> Result<Vec<CodeAction>, Cancelled> {
    let selection = document.text.offsets(range, analysis.unit());
    let mut problems = features::problems(analysis, document)?;
    problems.retain(|problem| problem.span.range.start <= selection.end && selection.start <= problem.span.range.end);
    let rewrites = analysis.workspace.rewrites(&document.path, selection.clone())?;
    let hover = analysis.workspace.hover(&document.path, selection.start)?.filter(|hover| !hover.is_use_site);

    let view = analysis.view(document);
    let mut actions = Vec::new();
    for problem in &problems {
        actions.extend(problem.fixes.iter().filter_map(|fix| {
            Some(CodeAction {
                diagnostics: Some(vec![features::diagnostic(problem, &view)]),
                is_preferred: Some(problem.fixes.len() == 1),
                ..edit_action(fix, CodeActionKind::QUICKFIX, &view)?
            })
        }));
    }
    let is_new =
        |rewrite: &&Fix| !problems.iter().flat_map(|problem| &problem.fixes).any(|fix| fix.edits == rewrite.edits);
    actions.extend(
        rewrites.iter().filter(is_new).filter_map(|fix| edit_action(fix, CodeActionKind::REFACTOR_REWRITE, &view)),
    );

    let explain =
        |title, position| command_action(title, commands::EXPLAIN, vec![json!(document.uri), json!(position)]);
    if let Some(problem) = problems.iter().find(|problem| !problem.solvers.is_empty()) {
        actions.push(explain("Explain this problem", view.range(&problem.span).start));
    } else if hover.is_some() {
        actions.push(explain("Explain this hidden type", range.start));
    }
    let mut opaques = hover.iter().flat_map(|hover| &hover.opaques);
    if document.is_file() && opaques.any(|opaque| matches!(opaque.hidden, Hidden::Unknown(_))) {
        actions.push(command_action("Verify with rustc", commands::VERIFY, vec![json!(document.uri)]));
    }
    actions.retain(|action| only.is_none_or(|kinds| kinds.iter().any(|kind| is_of_kind(action, kind))));
    Ok(actions)
}

fn edit_action(fix: &Fix, kind: CodeActionKind, view: &View<'_>) -> Option<CodeAction> {
    let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
    for edit in &fix.edits {
        let Location { uri, range } = view.location(&edit.span)?;
        changes.entry(uri).or_default().push(TextEdit::new(range, edit.text.clone()));
    }
    let mut title = fix.title.clone();
    if let Some(initial) = title.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    Some(CodeAction { title, kind: Some(kind), edit: Some(WorkspaceEdit::new(changes)), ..Default::default() })
}

fn command_action(title: &str, command: &str, arguments: Vec<Value>) -> CodeAction {
    let command = Command::new(title.to_owned(), command.to_owned(), Some(arguments));
    CodeAction { title: title.to_owned(), command: Some(command), ..Default::default() }
}

/// Kinds nest: `refactor.rewrite` is a `refactor`, and everything is of the empty kind.
fn is_of_kind(action: &CodeAction, wanted: &CodeActionKind) -> bool {
    let rest = action.kind.as_ref().map_or("", CodeActionKind::as_str).strip_prefix(wanted.as_str());
    wanted.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

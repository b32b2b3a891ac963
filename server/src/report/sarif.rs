//! Problems as a SARIF 2.1.0 log, which code hosts take in.

use std::collections::BTreeSet;

use opaque_insight::{Fix, Problem, Severity, Span};
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::locator::Locator;

/// For the errors that rustc gives no code.
const WITHOUT_CODE: &str = "opaque";

pub fn log(problems: &[Problem], locator: &Locator<'_>) -> Value {
    let rules: BTreeSet<&str> = problems.iter().map(rule).collect();
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(rules.into_iter().map(|id| json!({ "id": id }))),
    });
    let results = Vec::from_iter(problems.iter().map(|problem| result(problem, locator)));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

fn rule(problem: &Problem) -> &str {
    problem.code.as_deref().unwrap_or(WITHOUT_CODE)
}

fn result(problem: &Problem, locator: &Locator<'_>) -> Value {
    let location =
        |span: &Span| json!({ "artifactLocation": artifact(span, locator), "region": region(span, locator) });
    let placed = problem.notes.iter().filter_map(|note| Some((note.span.as_ref()?, &note.text)));
    let related = placed
        .enumerate()
        .map(|(id, (span, text))| json!({ "id": id, "physicalLocation": location(span), "message": message(text) }));
    let unplaced = problem.notes.iter().filter(|note| note.span.is_none());
    json!({
        "ruleId": rule(problem),
        "level": match problem.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "note",
        },
        "message": message(&unplaced.fold(problem.message.clone(), |text, note| text + "\n" + &note.text)),
        "locations": [{ "physicalLocation": location(&problem.span) }],
        "relatedLocations": Vec::from_iter(related),
        "fixes": Vec::from_iter(problem.fixes.iter().map(|each| fix(each, locator))),
    })
}

fn fix(fix: &Fix, locator: &Locator<'_>) -> Value {
    let changes = fix.edits.chunk_by(|one, other| one.span.path == other.span.path).map(|edits| {
        let replacements = edits.iter().map(
            |edit| json!({ "deletedRegion": region(&edit.span, locator), "insertedContent": { "text": edit.text } }),
        );
        json!({ "artifactLocation": artifact(&edits[0].span, locator), "replacements": Vec::from_iter(replacements) })
    });
    json!({ "description": message(&fix.title), "artifactChanges": Vec::from_iter(changes) })
}

/// In SARIF, `[a](b)` is a link, and `{0}` stands for an argument.
fn message(text: &str) -> Value {
    let text = text.replace("](", "] (");
    let is_placeholder = |rest: &str| rest.starts_with(|it: char| it.is_ascii_digit());
    let has_placeholder = text.split('{').skip(1).any(is_placeholder);
    json!({ "text": if has_placeholder { text.replace('{', "{{").replace('}', "}}") } else { text } })
}

fn artifact(span: &Span, locator: &Locator<'_>) -> Value {
    let base = Url::from_directory_path(&locator.base).ok().filter(|_| span.path.starts_with(&locator.base));
    let uri = Url::from_file_path(&span.path)
        .map(|file| base.and_then(|base| base.make_relative(&file)).unwrap_or(file.into()));
    json!({ "uri": uri.unwrap_or_default() })
}

fn region(span: &Span, locator: &Locator<'_>) -> Value {
    let (start, end) = (locator.of(span), locator.end_of(span));
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

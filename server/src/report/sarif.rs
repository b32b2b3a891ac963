//! Problems as a SARIF 2.1.0 log, which code hosts take in.

use std::collections::{BTreeSet, HashMap};

use opaque_insight::{Fix, Problem, Severity, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::codes::{self, Page, WITHOUT_CODE};
use super::locator::Locator;

/// All that RFC 3986 reserves, but for the slash.
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn log(problems: &[Problem], locator: &Locator<'_>) -> Value {
    let rules: BTreeSet<&str> = problems.iter().map(rule_id).collect();
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(rules.into_iter().map(rule)),
    });
    let mut seen = HashMap::<u64, usize>::new();
    let results = Vec::from_iter(problems.iter().map(|problem| {
        let hash = fingerprint(problem, locator);
        let nth = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        result(problem, &format!("{hash:016x}:{nth}"), locator)
    }));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

fn rule_id(problem: &Problem) -> &str {
    problem.code.as_deref().unwrap_or(WITHOUT_CODE)
}

fn rule(id: &str) -> Value {
    let mut rule = json!({ "id": id });
    if let Some(page) = Page::of(id) {
        rule["shortDescription"] = json!({ "text": literal(page.summary()) });
        rule["fullDescription"] = json!({ "text": literal(&page.description()) });
        rule["help"] = json!({ "text": literal(page.text), "markdown": without_placeholders(page.text) });
    }
    if let Some(address) = codes::of_rustc(id) {
        rule["helpUri"] = address.into();
    }
    rule
}

fn result(problem: &Problem, fingerprint: &str, locator: &Locator<'_>) -> Value {
    let location =
        |span: &Span| json!({ "artifactLocation": artifact(span, locator), "region": region(span, locator) });
    let (mut text, mut related) = (literal(&problem.message), Vec::new());
    for note in &problem.notes {
        let (id, said) = (related.len() + 1, literal(&note.text));
        // GitHub shows only the related locations that the message links to.
        text += &if note.span.is_some() { format!("\n[{said}]({id})") } else { format!("\n{said}") };
        let place = |span| json!({ "id": id, "physicalLocation": location(span), "message": { "text": said } });
        related.extend(note.span.as_ref().map(place));
    }
    json!({
        "ruleId": rule_id(problem),
        "level": match problem.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "note",
        },
        "message": { "text": text },
        "locations": [{ "physicalLocation": location(&problem.span) }],
        "relatedLocations": related,
        "partialFingerprints": { "codeAndLineText/v1": fingerprint },
        "fixes": Vec::from_iter(problem.fixes.iter().map(|each| fix(each, locator))),
    })
}

/// FNV-1a, since it must be the same in every release. It stays when the line moves, or is indented anew.
fn fingerprint(problem: &Problem, locator: &Locator<'_>) -> u64 {
    let (place, contents) =
        (locator.of(&problem.span), locator.sources.contents(&problem.span.path).unwrap_or_default());
    let line = contents.trim_start_matches(crate::text::BOM).lines().nth(place.line as usize - 1).unwrap_or_default();
    let bytes = [rule_id(problem), &place.file, line.trim()].join("\n").into_bytes();
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn fix(fix: &Fix, locator: &Locator<'_>) -> Value {
    let changes = fix.edits.chunk_by(|one, other| one.span.path == other.span.path).map(|edits| {
        let replacements = edits.iter().map(
            |edit| json!({ "deletedRegion": region(&edit.span, locator), "insertedContent": { "text": edit.text } }),
        );
        json!({ "artifactLocation": artifact(&edits[0].span, locator), "replacements": Vec::from_iter(replacements) })
    });
    json!({ "description": { "text": literal(&fix.title) }, "artifactChanges": Vec::from_iter(changes) })
}

/// In a message, `[a](b)` is a link.
fn literal(text: &str) -> String {
    without_placeholders(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}

/// In a message, `{0}` stands for an argument.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn artifact(span: &Span, locator: &Locator<'_>) -> Value {
    let uri = match Url::from_file_path(&span.path) {
        Ok(absolute) if !span.path.starts_with(&locator.base) => {
            absolute.as_str().replace('[', "%5B").replace(']', "%5D").replace('^', "%5E").replace('|', "%7C")
        }
        _ => utf8_percent_encode(&locator.file(&span.path), ESCAPED_IN_PATH).to_string(),
    };
    json!({ "uri": uri })
}

fn region(span: &Span, locator: &Locator<'_>) -> Value {
    let (start, end) = (locator.of(span), locator.end_of(span));
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

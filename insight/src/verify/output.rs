//! Reading rustc's or Cargo's lines of JSON.

use std::iter::successors;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Span;

#[derive(Default)]
pub(super) struct Output {
    /// Those that are about some code.
    pub(super) errors: Vec<Message>,
    /// The first of the others.
    pub(super) placeless_error: Option<String>,
    /// The roots of the crates that Cargo has a result or a message for.
    pub(super) crates: Vec<PathBuf>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Message {
    pub(super) code: Option<String>,
    pub(super) text: String,
    pub(super) label: Option<String>,
    pub(super) span: Option<Span>,
    pub(super) is_in_macro: bool,
    pub(super) is_about_opaques: bool,
}

impl Output {
    /// `base` is the folder that relative paths start from.
    pub(super) fn read(lines: &str, base: &Path) -> Output {
        let mut output = Output::default();
        for record in lines.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            let diagnostic = match record {
                Record::Cargo { target, message } => {
                    output.crates.extend(dunce::canonicalize(target.src_path));
                    message
                }
                Record::Rustc(diagnostic) => Some(diagnostic),
            };
            if let Some(error) = diagnostic.filter(|diagnostic| diagnostic.level == "error") {
                match error.located(base) {
                    Some(message) => output.errors.push(message),
                    None => _ = output.placeless_error.get_or_insert(error.message),
                }
            }
        }
        output
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Record {
    Cargo { target: Target, message: Option<Diagnostic> },
    Rustc(Diagnostic),
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<SourceSpan>,
    children: Vec<Diagnostic>,
    rendered: Option<String>,
}

impl Diagnostic {
    fn located(&self, base: &Path) -> Option<Message> {
        let primary = self.spans.iter().find(|span| span.is_primary).or(self.spans.first())?;
        // What a library's macro wrote stands at the user's call.
        let calls = successors(Some(primary), |span| Some(&span.expansion.as_ref()?.span));
        let spans = calls.filter_map(|span| span.resolved(base));
        let span = spans.clone().find(|span| span.path.starts_with(base)).or_else(|| spans.last());
        let code = self.code.as_ref().map(|code| code.code.clone());
        let rendered = self.rendered.as_deref().unwrap_or_default();
        let is_about_opaques = ["opaque", "hidden type", "`impl ", "future"].iter().any(|word| rendered.contains(word));
        Some(Message {
            is_about_opaques,
            is_in_macro: primary.expansion.as_ref().is_some_and(|it| !it.macro_decl_name.starts_with("desugaring")),
            label: self.mismatch().or(primary.label.as_ref()).filter(|label| !self.message.contains(*label)).cloned(),
            text: self.message.clone(),
            span,
            code,
        })
    }

    /// "expected …, found …", which may stand on any span or in a note.
    fn mismatch(&self) -> Option<&String> {
        let labels = self.spans.iter().filter_map(|span| span.label.as_ref());
        let mut all = labels.chain(self.children.iter().map(|note| &note.message));
        all.find(|text| text.trim_start().starts_with("expected ") && text.contains("found "))
    }
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct SourceSpan {
    file_name: PathBuf,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

impl SourceSpan {
    fn resolved(&self, base: &Path) -> Option<Span> {
        let path = dunce::canonicalize(base.join(&self.file_name)).ok()?;
        Some(Span { path, range: self.byte_start..self.byte_end })
    }
}

#[derive(Deserialize)]
struct Expansion {
    /// Of the call.
    span: SourceSpan,
    macro_decl_name: String,
}

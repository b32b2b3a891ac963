//! Wording and layout that the command line and the language server share.

pub mod facts;
pub mod json;
pub mod lines;
pub mod proofs;
pub mod sarif;

use std::fmt;
use std::path::{Path, PathBuf};

use opaque_insight::{Agreement, ComparedVerdict, Notice, Span, Verification};
use serde::Serialize;

use crate::text::{Sources, Unit};

/// Turns spans into the places that people read.
pub struct Locator<'a> {
    pub sources: Sources<'a>,
    /// Files below this folder are named relative to it.
    pub base: PathBuf,
}

impl Locator<'_> {
    pub fn of(&self, span: &Span) -> FilePosition {
        let start = self.sources.text(&span.path).map(|text| text.position(span.range.start, Unit::Char));
        let start = start.unwrap_or_default();
        FilePosition { file: self.file(&span.path), line: start.line + 1, column: start.character + 1 }
    }

    pub fn end_of(&self, span: &Span) -> FilePosition {
        self.of(&Span { path: span.path.clone(), range: span.range.end..span.range.end })
    }

    pub fn file(&self, path: &Path) -> String {
        match path.strip_prefix(&self.base) {
            Ok(relative) => relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            Err(_) => path.display().to_string(),
        }
    }
}

/// Lines and columns count characters from 1.
#[derive(Debug, Serialize)]
pub struct FilePosition {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl FilePosition {
    /// The file's name and the line: enough to tell a place by, in little room.
    pub fn short(&self) -> String {
        format!("{}:{}", Path::new(&self.file).file_name().unwrap_or_default().display(), self.line)
    }
}

impl fmt::Display for FilePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn bytes(number: u64) -> String {
    count(number as usize, "byte")
}

pub fn coverage_summary(checked: usize, skipped: usize) -> String {
    format!("checked {checked} {}, skipped {skipped}", if checked == 1 { "body" } else { "bodies" })
}

pub fn capitalized(prose: &str) -> String {
    let mut prose = prose.to_owned();
    if let Some(initial) = prose.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    prose
}

/// A notice and its mend, as one piece of prose.
pub fn notice_text(notice: &Notice) -> String {
    match &notice.mend {
        Some(mend) => format!("{}; {mend}", notice.message),
        None => notice.message.clone(),
    }
}

/// Whether rustc contradicts any of our answers.
pub fn is_contradicted(verification: &Verification) -> bool {
    let opaques = verification.opaques.iter().map(|opaque| opaque.agreement);
    let verdicts = verification.verdicts.iter().map(|verdict| verdict.agreement);
    opaques.chain(verdicts).any(|agreement| agreement == Agreement::Different)
}

/// rustc's verdict on the code, then how far it agrees with us, in one line. A toast shows only the start of it.
pub fn verification_summary(verification: &Verification, locator: &Locator<'_>) -> String {
    let Verification { rustc, reached, unreached, opaques, verdicts } = verification;
    let with = |agreement| opaques.iter().filter(|opaque| opaque.agreement == agreement).count();
    let rejecting: Vec<_> = verdicts.iter().filter(|verdict| !verdict.rustc.is_empty()).collect();
    let mut summary =
        if is_contradicted(verification) { format!("{rustc} disagrees with us: it") } else { rustc.clone() };
    summary += &match rejecting.first() {
        None if unreached.is_empty() => " accepts the code".to_owned(),
        None => format!(" accepts {}", crate_list(reached)),
        Some(ComparedVerdict { solver, rustc: errors, .. }) => {
            let only = if rejecting.len() < verdicts.len() {
                format!(" under the {solver} solver only")
            } else {
                String::new()
            };
            let more = if errors.len() > 1 {
                format!(", and {}", count(errors.len() - 1, "more error"))
            } else {
                String::new()
            };
            let place = errors[0].span.as_ref().map(|span| format!(" ({})", locator.of(span))).unwrap_or_default();
            format!(" rejects the code{only}: {}{place}{more}", errors[0].text())
        }
    };
    if !unreached.is_empty() {
        summary += &format!("; it did not reach {}", crate_list(unreached));
    }
    for verdict in verdicts.iter().filter(|verdict| verdict.agreement == Agreement::Different) {
        summary += &format!(
            "; our {} solver {} it",
            verdict.solver,
            if verdict.ours.is_empty() { "accepts" } else { "rejects" }
        );
    }
    if !rejecting.is_empty() && opaques.iter().all(|opaque| opaque.rustc.is_none()) {
        return summary + "; it gives no hidden types for code that it rejects";
    }
    summary += &format!("; it agrees on {} of {}", with(Agreement::Same), count(opaques.len(), "hidden type"));
    for (agreement, state) in [(Agreement::Different, "different"), (Agreement::Unknown, "known to one side at most")] {
        if with(agreement) > 0 {
            summary += &format!(", {} {state}", with(agreement));
        }
    }
    summary
}

fn crate_list(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(", ")
}

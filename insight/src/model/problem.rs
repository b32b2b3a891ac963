//! What is wrong, and how to fix it.

use std::path::{Path, PathBuf};

use opaque_project::lints;
use opaque_typeck::PANICKED;
use serde::{Deserialize, Serialize};

use crate::{Remark, Solver, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub span: Span,
    /// `Error` for what the active solver rejects.
    pub severity: Severity,
    /// rustc's code where it has one, else `None` or a name of ours.
    pub code: Option<String>,
    /// The solvers that have this problem, of those that were run. Empty when it is not a solver's: a limit, a
    /// choice of rules. A hidden type that differs between them is `[Next]`.
    pub solvers: Vec<Solver>,
    /// The old solver accepts this code, and the next one rejects it or gives it another hidden type.
    pub breaks_under_next: bool,
    /// One line that stands alone, and says so if only one solver has the problem.
    pub message: String,
    /// A few words to put under `span`.
    pub label: Option<String>,
    /// Related places, and notes that have no place.
    pub notes: Vec<Remark>,
    /// The lines of the user's own code that cause it, each with a message that stands alone there.
    pub guilty_lines: Vec<Remark>,
    /// Empty until they have been tried. The preferred one is first.
    pub fixes: Vec<Fix>,
}

impl Problem {
    /// Says that a whole file went unchecked, lest it seem to have no problems.
    pub fn of_panic(path: &Path) -> Problem {
        let span = Span { path: path.to_owned(), range: 0..0 };
        Problem::general(span, Severity::Warning, "panic", format!("this file is not checked, because {PANICKED}"))
    }

    /// For where only problems can be listed.
    pub fn of_skipped_body(why: &Remark) -> Option<Problem> {
        Some(Problem::general(why.span.clone()?, Severity::Error, "skipped", why.text.clone()))
    }

    /// One that is no solver's error.
    pub fn general(span: Span, severity: Severity, code: &str, message: String) -> Problem {
        let (solvers, notes, guilty_lines, fixes) = Default::default();
        let code = Some(code.to_owned());
        Problem {
            span,
            severity,
            code,
            solvers,
            breaks_under_next: false,
            message,
            label: None,
            notes,
            guilty_lines,
            fixes,
        }
    }

    /// Whether a user may allow or deny it. What rustc rejects stays an error.
    pub(crate) fn has_level(&self) -> bool {
        self.severity != Severity::Error || self.code.as_deref().is_some_and(|code| lints::CODES.contains(&code))
    }

    pub fn guilty_spans(&self) -> impl Iterator<Item = &Span> {
        self.guilty_lines.iter().filter_map(|line| line.span.as_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// An imperative: "add `+ use<>`".
    pub title: String,
    /// They do not overlap, and all refer to the text before any is applied.
    pub edits: Vec<Edit>,
    /// It is the best for its problem, and is proved to change nothing but what its title says, so it may be applied in bulk.
    pub is_preferred: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    /// Lines end as the file's do.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct CheckedFile {
    pub path: PathBuf,
    pub problems: Vec<Problem>,
    pub coverage: Coverage,
}

/// Functions, constants and statics, by whether all of the body was understood.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub checked: usize,
    /// One for each of the others, at its cause.
    pub skipped: Vec<Remark>,
}

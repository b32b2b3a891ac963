//! Trouble with the project or the tools, rather than with the code.

use std::fmt;
use std::path::PathBuf;

use crate::Cancelled;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadNotice {
    /// The project could not be loaded, so finding no problem in it proves nothing.
    pub is_error: bool,
    pub message: String,
    /// What the user can do about it.
    pub help: Option<String>,
    /// The manifest that is at fault, and an offset in it.
    pub place: Option<(PathBuf, usize)>,
}

impl LoadNotice {
    pub fn error(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::warning(message, help) }
    }

    pub fn warning(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { is_error: false, message: message.into(), help: Some(help.into()), place: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    Cancelled,
    /// There is nothing to analyse: the path is missing, say, or names a file that is not UTF-8.
    Refused(LoadNotice),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => Cancelled.fmt(f),
            Self::Refused(notice) => f.write_str(&notice.message),
        }
    }
}

impl std::error::Error for LoadError {}

impl From<Cancelled> for LoadError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

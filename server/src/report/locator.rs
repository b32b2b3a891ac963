//! Places in files, as people read them.

use std::fmt;
use std::path::{Path, PathBuf};

use opaque_insight::Span;
use serde::Serialize;

use crate::text::{Sources, Unit};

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

//! The place in a project where the benchmark edits and asks.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use opaque_fixtures::Solver;
use regex_lite::Regex;

use crate::cache_folder;
use crate::client::Position;
use crate::functions::opaque_fns;
use crate::process::Run;
use crate::product::{Opaque, Product};
use crate::published::{Crate, copy_folder};
use crate::rustc::{Finding, Rustc};

/// A function that returns an opaque, in a copy of a project.
pub struct Site {
    pub name: String,
    pub package: PathBuf,
    pub file: PathBuf,
    /// The file as it was published.
    source: String,
    /// Of the line that has its `fn`.
    line_start: usize,
    parameters_end: usize,
    keyword_start: usize,
    body_start: usize,
    /// The outermost name in the hidden type.
    hidden_name: String,
}

/// The lengths of two arrays: of one in a statement that opens the body, and of one that is the last parameter.
#[derive(Clone, Copy, Default)]
pub struct Version {
    pub body: u32,
    pub parameter: Option<u32>,
    pub is_instrumented: bool,
    /// Whether an async block after that statement holds its array across an await.
    pub has_future: bool,
}

#[derive(Clone, Copy)]
pub enum Asker {
    OpaqueLsp,
    RustAnalyzer,
}

impl Site {
    /// With the hidden type that rustc gives.
    pub fn in_crate(krate: &Crate, rustc: &Rustc) -> Result<Site> {
        let package = cache_folder()?.join("bench").join(krate.folder_name());
        copy_folder(&krate.folder()?, &package)?;
        Site::among(krate.to_string(), package, krate.judgement(rustc, Solver::Old)?.opaques)
    }

    /// With the hidden type that the command gives.
    pub fn in_workspace(folder: &Path, product: &Product) -> Result<Site> {
        let name = folder.file_name().unwrap_or_default().display().to_string();
        let package = cache_folder()?.join("bench").join(&name);
        copy_folder(folder, &package)?;
        let finding = |Opaque { file, line, column, hidden, .. }| {
            Some(Finding { file, line, column, in_macro: false, code: None, text: hidden?, labels: String::new() })
        };
        let opaques = product.reveal(&package, &["--workspace"])?.into_iter().filter_map(finding).collect();
        Site::among(name, package, opaques)
    }

    /// Takes a typical function: from the middle of the project's, ordered by the length of their hidden types.
    fn among(name: String, package: PathBuf, all: Vec<Finding>) -> Result<Site> {
        let mut opaques: Vec<_> = all.iter().filter(|opaque| !opaque.in_macro && !opaque.is_async_fn()).collect();
        opaques.sort_by_key(|opaque| (opaque.text.len(), opaque.place()));
        let middle = opaques.len() / 2;
        opaques.rotate_left(middle);

        let outermost_name = Regex::new(r"^(?:\w+::|\{)*(\w+)(?:[<@]|$)")?;
        for opaque in opaques {
            let file = package.join(&opaque.file);
            let source = std::fs::read_to_string(&file)?;
            let functions = opaque_fns(&source, &opaque.file, &all)?;
            let function = functions.iter().find(|found| (found.line, found.column) == (opaque.line, opaque.column));
            if let Some((function, outermost)) = function.zip(outermost_name.captures(&opaque.text)) {
                let before = &source[..function.signature.fn_token.span.byte_range().start];
                let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
                return Ok(Site {
                    name,
                    package,
                    file,
                    source,
                    line_start,
                    parameters_end: function.signature.paren_token.span.close().byte_range().start,
                    keyword_start: function.keyword_start,
                    body_start: function.body_start,
                    hidden_name: outermost[1].to_owned(),
                });
            }
        }
        bail!("no function of {name} returns a bare `impl Trait`")
    }

    pub fn save(&self, version: Version) -> Result<()> {
        Ok(std::fs::write(&self.file, self.text(version))?)
    }

    /// Whether the function's crate depends on `tracing`.
    pub fn can_be_instrumented(&self) -> Result<bool> {
        let mut cargo = Command::new("cargo");
        cargo.args(["tree", "--depth=1", "--edges=normal", "--prefix=none"]).current_dir(self.file.with_file_name(""));
        Ok(cargo.stdout_text()?.lines().any(|line| line.starts_with("tracing v")))
    }

    /// What to replace in one version to get another that differs in one thing, and with what.
    pub fn edit(&self, old: Version, new: Version) -> (Position, Position, String) {
        let (start, before, after) = if old.is_instrumented != new.is_instrumented {
            (self.line_start, attribute(old).to_owned(), attribute(new).to_owned())
        } else if old.parameter != new.parameter {
            (self.parameters_end + attribute(old).len(), self.parameter(old), self.parameter(new))
        } else {
            (self.body_start + self.added_to_signature(old), statement(old), statement(new))
        };
        let text = self.text(old);
        (Position::at(&text, start), Position::at(&text, start + before.len()), after)
    }

    /// Where to hover, and what the answer holds once it is up to date.
    pub fn question(&self, asker: Asker, version: Version) -> (Position, String) {
        let added = self.added_to_signature(version);
        let (offset, expected) = match (asker, version.parameter) {
            (Asker::OpaqueLsp, _) => (self.keyword_start + added, self.hidden_name.clone()),
            (Asker::RustAnalyzer, None) => {
                (self.body_start + added + "let _".len(), format!("Option<[u8; {}]>", version.body))
            }
            (Asker::RustAnalyzer, Some(length)) => {
                (self.parameters_end + attribute(version).len() + ", _a".len(), format!("[u16; {length}]"))
            }
        };
        (Position::at(&self.text(version), offset), expected)
    }

    /// On the first `async` or `await` of a version with a future.
    pub fn question_on_future(&self, keyword: &str, version: Version) -> (Position, String) {
        let within = statement(version).find(keyword).unwrap_or_default();
        let offset = self.body_start + self.added_to_signature(version) + within;
        (Position::at(&self.text(version), offset), " bytes".to_owned())
    }

    fn text(&self, version: Version) -> String {
        let (head, body) = self.source.split_at(self.body_start);
        let (head, output) = head.split_at(self.parameters_end);
        let (head, parameters) = head.split_at(self.line_start);
        [head, attribute(version), parameters, &self.parameter(version), output, &statement(version), body].concat()
    }

    fn added_to_signature(&self, version: Version) -> usize {
        attribute(version).len() + self.parameter(version).len()
    }

    fn parameter(&self, version: Version) -> String {
        let comma = if self.source[..self.parameters_end].trim_end().ends_with(['(', ',']) { ' ' } else { ',' };
        version.parameter.map_or_else(String::new, |length| format!("{comma} _added: [u16; {length}]"))
    }
}

fn attribute(version: Version) -> &'static str {
    if version.is_instrumented { "#[tracing::instrument(skip_all)]" } else { "" }
}

/// Its type needs the standard library, and is new in each version.
fn statement(version: Version) -> String {
    let future = "let _future = async move { std::future::ready(()).await; _edited };";
    format!("let _edited = Some([0u8; {}]);{}", version.body, if version.has_future { future } else { "" })
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.strip_prefix(&self.package).unwrap_or(&self.file);
        let line = Position::at(&self.source, self.keyword_start).line + 1;
        write!(f, "{}:{line}, which hides a `{}`", file.display(), self.hidden_name)
    }
}

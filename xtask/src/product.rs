//! Runs the `opaque-lsp` binary and reads its JSON.

use std::collections::HashMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use opaque_fixtures::{Answers, Error, HiddenType, Rules, Solver};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::process::Run;
use crate::rustc::PROGRAM_FILE;
use crate::target_folder;

pub struct Product {
    pub path: PathBuf,
}

#[derive(Deserialize)]
pub struct Opaque {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The function or alias it is written in.
    pub owner: String,
    pub hidden: Option<String>,
    /// Why `hidden` is null.
    pub unknown: Option<Remark>,
    pub body_understood: Option<bool>,
    pub auto_traits: HashMap<String, AutoTrait>,
}

#[derive(Deserialize)]
pub struct Remark {
    pub message: String,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "holds", rename_all = "lowercase")]
pub enum AutoTrait {
    Yes,
    When { when: Vec<String> },
    No,
    Unknown,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub severity: String,
    pub code: Option<String>,
    pub solvers: Vec<String>,
    pub message: String,
}

impl Product {
    pub fn find() -> Result<Product> {
        let release_build = || target_folder().join("release").join(format!("opaque-lsp{EXE_SUFFIX}"));
        let path = std::path::absolute(std::env::var_os("OPAQUE_LSP").map_or_else(release_build, PathBuf::from))?;
        ensure!(path.is_file(), "there is no {}: run `cargo build --release`, or set OPAQUE_LSP", path.display());
        Ok(Product { path })
    }

    pub fn reveal(&self, target: &Path, flags: &[&str]) -> Result<Vec<Opaque>> {
        self.ask("reveal", "opaques", target, flags)
    }

    pub fn check(&self, target: &Path, flags: &[&str]) -> Result<Vec<Diagnostic>> {
        self.ask("check", "diagnostics", target, flags)
    }

    /// The errors in a program or, if it has none, its hidden types.
    pub fn answers(&self, text: &str, edition: u16, rules: Rules, solver: Solver) -> Result<Answers> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join(PROGRAM_FILE);
        std::fs::write(&file, text)?;
        let flags = [format!("--edition={edition}"), format!("--rules={rules}"), format!("--solver={solver}")];
        let flags = flags.each_ref().map(String::as_str);

        let errors = self.check(&file, &flags)?.into_iter().filter(Diagnostic::is_error);
        let errors: Vec<_> = errors.map(|at| Error { line: at.line, code: at.code, message: at.message }).collect();
        let opaques = if errors.is_empty() { self.reveal(&file, &flags)? } else { Vec::new() };
        let known = |at: Opaque| Some(HiddenType { line: at.line, column: at.column, ty: at.hidden? });
        Ok(Answers { hidden_types: opaques.into_iter().filter_map(known).collect(), errors })
    }

    fn ask<T: DeserializeOwned>(&self, verb: &str, field: &str, target: &Path, flags: &[&str]) -> Result<T> {
        let output = Command::new(&self.path).arg(verb).arg(target).arg("--format=json").args(flags).captured()?;
        let command = format!("`opaque-lsp {verb} {}`", target.display());
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | 1)), "{command} ended with {}:\n{stderr}", output.status);
        serde_json::from_slice(&output.stdout)
            .and_then(|report: serde_json::Value| T::deserialize(&report[field]))
            .with_context(|| format!("{command} printed no list of {field}:\n{stderr}"))
    }
}

impl Opaque {
    pub fn is_at(&self, file: &str, line: usize, column: usize) -> bool {
        (self.line, self.column) == (line, column) && self.file == file
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }
}

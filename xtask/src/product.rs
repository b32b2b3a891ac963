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
    pub size: Option<Size>,
}

#[derive(Deserialize)]
pub struct Size {
    pub bytes: u64,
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
    pub notes: Vec<Note>,
    pub guilty_lines: Vec<GuiltyLine>,
    pub fixes: Vec<Fix>,
}

#[derive(Deserialize)]
pub struct Note {
    pub file: Option<String>,
    pub line: Option<usize>,
}

#[derive(Deserialize)]
pub struct GuiltyLine {
    pub file: String,
    pub line: usize,
}

#[derive(Deserialize)]
pub struct Fix {
    pub title: String,
    pub preferred: bool,
    pub edits: Vec<Edit>,
}

#[derive(Deserialize, PartialEq)]
pub struct Edit {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub text: String,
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

    /// Runs `check --fix`, and gives what that says it did.
    pub fn fix(&self, target: &Path, flags: &[&str]) -> Result<String> {
        let output = Command::new(&self.path)
            .arg("check")
            .arg(target)
            .args(["--fix", "--allow-dirty", "--quiet"])
            .args(flags)
            .captured()?;
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "`opaque-lsp check --fix` ended with {}:\n{log}",
            output.status
        );
        Ok(log)
    }

    pub fn api_changes(&self, target: &Path, snapshot: &Path) -> Result<Vec<Diagnostic>> {
        self.ask("api", "diagnostics", target, &[&format!("--against={}", snapshot.display())])
    }

    /// For each text and edition, its errors or, if it has none, its hidden types. The programs become the examples of
    /// one package, so that std is loaded once for all of them.
    pub fn answers(&self, programs: &[(&str, u16)], rules: Rules, solver: Solver) -> Result<Vec<Answers>> {
        let folder = tempfile::tempdir()?;
        let files: Vec<String> = (0..programs.len()).map(|index| format!("p{index}.rs")).collect();
        let mut manifest = "[workspace]\n[package]\nname = \"programs\"\nedition = \"2024\"\n".to_owned();
        for (index, (file, (text, edition))) in files.iter().zip(programs).enumerate() {
            std::fs::write(folder.path().join(file), text)?;
            manifest += &format!("[[example]]\nname = \"p{index}\"\npath = \"{file}\"\nedition = \"{edition}\"\n");
        }
        std::fs::write(folder.path().join("Cargo.toml"), manifest)?;
        let flags = ["--examples", &format!("--rules={rules}"), &format!("--solver={solver}")];
        let (diagnostics, opaques) = (self.check(folder.path(), &flags)?, self.reveal(folder.path(), &flags)?);

        let answers_in = |file: &String| {
            let errors = diagnostics.iter().filter(|at| at.is_error() && at.file == *file);
            let errors: Vec<_> = errors.map(|at| at.seen_in(file)).collect();
            let opaques = opaques.iter().filter(|at| errors.is_empty() && at.file == *file);
            let known = |at: &Opaque| Some(HiddenType { line: at.line, column: at.column, ty: at.hidden.clone()? });
            Answers { hidden_types: opaques.filter_map(known).collect(), errors }
        };
        Ok(files.iter().map(answers_in).collect())
    }

    /// Also whether `--strict` passes.
    pub fn check_strictly(&self, target: &Path, flags: &[&str]) -> Result<(Vec<Diagnostic>, bool)> {
        self.ask_with_status("check", "diagnostics", target, &[flags, &["--strict"]].concat())
    }

    fn ask<T: DeserializeOwned>(&self, verb: &str, field: &str, target: &Path, flags: &[&str]) -> Result<T> {
        Ok(self.ask_with_status(verb, field, target, flags)?.0)
    }

    fn ask_with_status<T: DeserializeOwned>(
        &self,
        verb: &str,
        field: &str,
        target: &Path,
        flags: &[&str],
    ) -> Result<(T, bool)> {
        let output =
            Command::new(&self.path).arg(verb).arg(target).args(["--format=json", "--quiet"]).args(flags).captured()?;
        let command = format!("`opaque-lsp {verb} {}`", target.display());
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | 1)), "{command} ended with {}:\n{stderr}", output.status);
        serde_json::from_slice(&output.stdout)
            .and_then(|report: serde_json::Value| T::deserialize(&report[field]))
            .map(|answer| (answer, output.status.success()))
            .with_context(|| format!("{command} printed no list of {field}:\n{stderr}"))
    }
}

impl Opaque {
    pub fn is_at(&self, file: &str, line: usize, column: usize) -> bool {
        (self.line, self.column) == (line, column) && self.file == file
    }
}

impl Diagnostic {
    /// With only its lines in `file`. Its own is 0 if it stands in another.
    pub fn seen_in(&self, file: &str) -> Error {
        let notes = self.notes.iter().filter(|note| note.file.as_deref() == Some(file));
        Error {
            line: if self.file == file { self.line } else { 0 },
            code: self.code.clone(),
            message: self.message.clone(),
            note_lines: notes.filter_map(|note| note.line).collect(),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }
}

impl Fix {
    /// Edits the files below `folder`, which is the one that was checked.
    pub fn apply(&self, folder: &Path) -> Result<()> {
        for edit in self.edits.iter().rev() {
            let path = folder.join(&edit.file);
            let mut text = std::fs::read_to_string(&path)?;
            let offset = |line: usize, column: usize| {
                let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
                start + text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>()
            };
            let range = offset(edit.line, edit.column)..offset(edit.end_line, edit.end_column);
            text.replace_range(range, &edit.text);
            std::fs::write(path, text)?;
        }
        Ok(())
    }
}

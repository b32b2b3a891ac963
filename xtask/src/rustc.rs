//! Asks the real compiler for its errors and its hidden types.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use opaque_fixtures::{Answers, Error, HiddenType, Rules, Solver};
use serde::{Deserialize, Serialize};

use crate::cache_folder;
use crate::process::Run;

/// The name under which a single program is compiled, and so the file named in its closures' types.
pub const PROGRAM_FILE: &str = "program.rs";

/// These make rustc report each hidden type as an error.
const DUMP_HIDDEN_TYPES: [&str; 4] = [
    "-Zcrate-attr=feature(rustc_attrs)",
    "-Zcrate-attr=rustc_hidden_type_of_opaques",
    "-Zwrite-long-types-to-disk=no",
    "-Ztrim-diagnostic-paths=no",
];

/// The compiler that is the reference for one rule set.
pub struct Rustc {
    path: PathBuf,
    rules: Rules,
}

/// What rustc says under one solver. It gives hidden types only if there is no error, and never in 1.72.
#[derive(Serialize, Deserialize)]
pub struct Judgement {
    pub errors: Vec<Finding>,
    pub opaques: Vec<Finding>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub in_macro: bool,
    pub code: Option<String>,
    /// An error's message, or a hidden type.
    #[serde(rename = "hidden", alias = "message")]
    pub text: String,
    /// What an error says at its places.
    #[serde(default)]
    pub labels: String,
}

impl Rustc {
    pub fn for_rules(rules: Rules) -> Result<Rustc> {
        let (path, version) = match rules {
            Rules::Current => (installed_rustc()?, "1.95"),
            Rules::Of2023 => (rustc_of_2023()?, "1.72"),
        };
        let banner = Command::new(&path).arg("--version").stdout_text()?;
        ensure!(banner.starts_with(&format!("rustc {version}.")), "the reference is rustc {version}, not {banner}");
        Ok(Rustc { path, rules })
    }

    pub fn judge_program(&self, text: &str, edition: u16, solver: Solver) -> Result<Judgement> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(PROGRAM_FILE), text)?;
        self.judge(solver, |flags| {
            let output = Command::new(&self.path)
                .args([PROGRAM_FILE, "--crate-type=lib", "--emit=metadata", "--error-format=json"])
                .arg(format!("--edition={edition}"))
                .args(flags)
                .current_dir(folder.path())
                .env("RUSTC_BOOTSTRAP", "1")
                .env("RUSTC_ICE", "0")
                .captured()?;
            errors_among(json_lines(&output.stderr), &output)
        })
    }

    /// Judges a package's library, with its default features.
    pub fn judge_package(&self, folder: &Path, solver: Solver) -> Result<Judgement> {
        self.judge(solver, |flags| package_errors(folder, flags))
    }

    pub fn errors_in_package(&self, folder: &Path, solver: Solver) -> Result<Vec<Finding>> {
        package_errors(folder, &self.flags(solver))
    }

    fn judge(&self, solver: Solver, errors_with: impl Fn(&[&str]) -> Result<Vec<Finding>>) -> Result<Judgement> {
        let flags = self.flags(solver);
        let errors = errors_with(&flags)?;
        let can_dump = errors.is_empty() && self.rules == Rules::Current;
        let opaques = if can_dump { errors_with(&[&flags[..], &DUMP_HIDDEN_TYPES].concat())? } else { Vec::new() };
        Ok(Judgement { errors, opaques })
    }

    fn flags(&self, solver: Solver) -> [&'static str; 2] {
        let solver = match (self.rules, solver) {
            (Rules::Current, Solver::Old) => "-Znext-solver=coherence",
            (Rules::Current, Solver::Next) => "-Znext-solver=globally",
            (Rules::Of2023, Solver::Old) => "-Ztrait-solver=classic",
            (Rules::Of2023, Solver::Next) => "-Ztrait-solver=next",
        };
        [solver, "--cap-lints=allow"]
    }
}

impl Judgement {
    /// The opaques that stand at an `impl` keyword in a file, which may be in a macro's definition.
    pub fn written_opaques(&self) -> impl Iterator<Item = &Finding> {
        self.opaques.iter().filter(|opaque| !opaque.in_macro && !opaque.is_async_fn())
    }

    pub fn answers(&self) -> Answers {
        let hidden = |at: &Finding| HiddenType { line: at.line, column: at.column, ty: at.text.clone() };
        Answers {
            hidden_types: self.written_opaques().map(hidden).collect(),
            errors: self.errors.iter().map(Finding::as_error).collect(),
        }
    }
}

impl Finding {
    pub fn as_error(&self) -> Error {
        Error { line: self.line, code: self.code.clone(), message: self.text.clone(), note_lines: Vec::new() }
    }

    pub fn place(&self) -> String {
        format!("{}:{}:{}", self.file, self.line, self.column)
    }

    pub fn is_async_fn(&self) -> bool {
        self.text.starts_with("{async fn body")
    }
}

fn package_errors(folder: &Path, flags: &[&str]) -> Result<Vec<Finding>> {
    #[derive(Deserialize)]
    struct CompilerMessage {
        message: Diagnostic,
    }

    let output = Command::new("cargo")
        .args(["rustc", "--lib", "--profile=check", "--message-format=json", "--"])
        .args(flags)
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", cache_folder()?.join("target"))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTC_ICE", "0")
        .captured()?;
    errors_among(json_lines(&output.stdout).map(|record: CompilerMessage| record.message), &output)
}

pub fn host_triple() -> Result<String> {
    Ok(Command::new("rustc").args(["--print", "host-tuple"]).stdout_text()?.trim_end().to_owned())
}

/// The compiler itself, since going through rustup's proxy doubles the time for a small program.
fn installed_rustc() -> Result<PathBuf> {
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).stdout_text()?;
    Ok(Path::new(sysroot.trim_end()).join("bin").join("rustc"))
}

fn rustc_of_2023() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("RUSTC_2023") {
        return Ok(std::path::absolute(path)?);
    }
    let prefix = cache_folder()?.join("rust-1.72");
    let path = prefix.join("bin").join("rustc");
    if !path.exists() {
        eprintln!("installing rustc 1.72 into {}", prefix.display());
        Command::new("micromamba")
            .args(["create", "--yes", "--no-deps", "--channel=conda-forge", "--prefix"])
            .arg(prefix)
            .args(["rust=1.72.0", &format!("rust-std-{}=1.72.0", host_triple()?)])
            .stdout_text()
            .context("the 2023 rules need rustc 1.72: set RUSTC_2023 to one, or install micromamba")?;
    }
    Ok(path)
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    column_start: usize,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    macro_decl_name: String,
    /// The macro's call.
    span: Span,
}

fn json_lines<T: for<'de> Deserialize<'de>>(output: &[u8]) -> impl Iterator<Item = T> {
    output.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

fn errors_among(diagnostics: impl Iterator<Item = Diagnostic>, run: &Output) -> Result<Vec<Finding>> {
    let errors: Vec<_> = diagnostics.filter(|diagnostic| diagnostic.level == "error").filter_map(located).collect();
    let stderr = String::from_utf8_lossy(&run.stderr);
    ensure!(!stderr.contains("internal compiler error") && !stderr.contains("unexpectedly panicked"), "rustc crashed");
    ensure!(run.status.success() || !errors.is_empty(), "rustc failed:\n{stderr}");
    Ok(errors)
}

fn located(diagnostic: Diagnostic) -> Option<Finding> {
    let mut span = diagnostic.spans.iter().min_by_key(|span| !span.is_primary)?;
    let in_macro = span.expansion.as_ref().is_some_and(|call| !call.macro_decl_name.starts_with("desugaring"));
    // Only files of other crates have full paths. What their macros make is placed at the call.
    while let Some(call) = span.expansion.as_ref().filter(|_| Path::new(&span.file_name).has_root()) {
        span = &call.span;
    }
    Some(Finding {
        file: span.file_name.replace('\\', "/"),
        line: span.line_start,
        column: span.column_start,
        in_macro,
        labels: Vec::from_iter(diagnostic.spans.iter().filter_map(|it| it.label.as_deref())).join("; "),
        code: diagnostic.code.map(|code| code.code),
        text: diagnostic.message,
    })
}

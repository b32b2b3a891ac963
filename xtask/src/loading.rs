//! Checks that what `cargo check` builds also loads, with no false error and few skipped bodies.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cache_folder;
use crate::process::Run;
use crate::product::{Diagnostic, Product};
use crate::published::Crate;
use crate::table::{print_head, print_row, share};

/// Load widely used crates, and fail on trouble with one that builds, or if over 0.1% of the bodies are skipped
///
/// Each is checked under both solvers, with the newest dependencies that it allows. `cargo check` is asked only where
/// there is trouble. A run that is stopped goes on where it was, until the binary changes.
#[derive(clap::Args)]
pub struct Task {
    /// Only this crate of xtask/crates/widely-used.txt; may be repeated
    #[arg(long = "crate", value_name = "NAME")]
    crates: Vec<String>,
    /// The checkout of a workspace, in place of the crates; may be repeated
    #[arg(long = "repository", value_name = "FOLDER", conflicts_with = "crates")]
    repositories: Vec<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    /// False if `cargo check` was asked, and failed.
    builds: bool,
    /// What the binary said of the project or the tools.
    trouble: Option<String>,
    false_errors: Vec<String>,
    /// Only a reader can tell whether they are true.
    warnings: Vec<String>,
    checked: usize,
    skipped: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    coverage: Coverage,
}

#[derive(Deserialize)]
struct Coverage {
    checked: usize,
    skipped: Vec<SkippedBody>,
}

#[derive(Deserialize)]
struct SkippedBody {
    file: Option<String>,
    line: Option<usize>,
    message: String,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let product = Product::find()?;
        let mut outcomes = Vec::new();
        for folder in &self.repositories {
            let name = std::path::absolute(folder)?.file_name().context("a repository needs a name")?.to_owned();
            outcomes.push(saved(&name.to_string_lossy(), &product, || load(folder, &[], &product))?);
        }
        for line in include_str!("../crates/widely-used.txt").lines().filter(|_| self.repositories.is_empty()) {
            let (name, version, features) = match Vec::from_iter(line.split(' '))[..] {
                [name, version] => (name, version, ""),
                [name, version, features] => (name, version, features),
                _ => anyhow::bail!("expected a name, a version and perhaps features: {line}"),
            };
            if self.crates.is_empty() || self.crates.iter().any(|wanted| wanted == name) {
                let krate = Crate::named(&format!("{name}@{version}"))?;
                let flag = format!("--features={features}");
                outcomes.push(saved(&krate.folder_name(), &product, || load(&in_place(&krate)?, &[&flag], &product))?);
            }
        }
        report(&outcomes)
    }
}

/// All crates are copied to one path, so that they share a target folder and their dependencies are built once.
fn in_place(krate: &Crate) -> Result<PathBuf> {
    let folder = cache_folder()?.join("loading").join("crate");
    krate.copy_unpinned(&folder)?;
    Ok(folder)
}

fn load(folder: &Path, flags: &[&str], product: &Product) -> Result<Outcome> {
    let output = Command::new(&product.path)
        .args(["check", "--workspace", "--format=json"])
        .arg(folder)
        .args(flags)
        .arg("--quiet")
        .captured()?;
    let stderr = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    let mut outcome = Outcome { builds: true, trouble: Some(stderr).filter(|it| !it.is_empty()), ..Outcome::default() };
    match serde_json::from_slice(&output.stdout) {
        Ok(Report { diagnostics, coverage }) => {
            for at in diagnostics {
                let list = if at.is_error() { &mut outcome.false_errors } else { &mut outcome.warnings };
                list.push(format!("{}:{}: {}", at.file, at.line, at.message));
            }
            let describe =
                |at: SkippedBody| format!("{}:{}: {}", at.file.unwrap_or_default(), at.line.unwrap_or(0), at.message);
            (outcome.checked, outcome.skipped) =
                (coverage.checked, coverage.skipped.into_iter().map(describe).collect());
        }
        Err(error) => _ = outcome.trouble.get_or_insert(format!("it ended with {}: {error}", output.status)),
    }
    if outcome.trouble.is_some() || !outcome.false_errors.is_empty() {
        let mut cargo = Command::new("cargo");
        cargo.args(["check", "--workspace"]).args(flags).env("CARGO_TARGET_DIR", cache_folder()?.join("target"));
        outcome.builds = cargo.current_dir(folder).captured()?.status.success();
    }
    Ok(outcome)
}

fn saved(name: &str, product: &Product, measure: impl FnOnce() -> Result<Outcome>) -> Result<Outcome> {
    let file = cache_folder()?.join("loading").join(format!("{name}.json"));
    let is_current = fs::metadata(&file).and_then(|it| Ok(it.modified()? > fs::metadata(&product.path)?.modified()?));
    eprintln!("== {name}");
    if !is_current.unwrap_or(false) {
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(&file, serde_json::to_vec(&measure()?)?)?;
    }
    let outcome: Outcome = serde_json::from_slice(&fs::read(file)?)?;
    if outcome.builds {
        outcome.trouble.iter().for_each(|trouble| eprintln!("{trouble}"));
        outcome.false_errors.iter().for_each(|error| eprintln!("false error: {error}"));
        outcome.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        outcome.skipped.iter().for_each(|body| eprintln!("skipped: {body}"));
    } else {
        eprintln!("`cargo check` fails here too");
    }
    Ok(outcome)
}

fn report(all: &[Outcome]) -> Result<()> {
    let built: Vec<_> = all.iter().filter(|outcome| outcome.builds).collect();
    let sum = |count: fn(&Outcome) -> usize| built.iter().copied().map(count).sum::<usize>();
    let (loaded, false_errors) = (sum(|it| it.trouble.is_none().into()), sum(|it| it.false_errors.len()));
    let (bodies, skipped) = (sum(|it| it.checked + it.skipped.len()), sum(|it| it.skipped.len()));
    print_head(&["projects", "left out, as Cargo fails too", "loaded", "false errors", "bodies", "skipped"]);
    let figures = [all.len(), all.len() - built.len(), loaded, false_errors, bodies].map(|figure| figure.to_string());
    print_row(&[&figures[..], &[share(skipped, bodies)]].concat());
    ensure!(bodies > 0, "no body was checked");
    ensure!(loaded == built.len() && false_errors == 0, "some that build did not load, or have false errors");
    ensure!(skipped * 1000 <= bodies, "too many bodies were skipped");
    Ok(())
}

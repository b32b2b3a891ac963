//! Pairs of programs, of which one hangs and its near twin ends. Only the first may get a warning.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use crate::fixtures::report;
use crate::process::Run;
use crate::product::Product;
use crate::{cache_folder, project_root};

/// A file, a line and a code.
type Warning = (String, usize, String);

/// Run the pairs of test-fixtures/workspaces/hangs, and compare our warnings with the marks in them
#[derive(clap::Args)]
pub struct Task {
    /// Count what Clippy's lints for guards find, too
    #[arg(long)]
    clippy: bool,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let package = project_root().join("test-fixtures/workspaces/hangs");
        let (ran, marks) = (cargo(&package, "run")?.stdout_text()?, marks(&package)?);
        let behaves = |line: &str| match Vec::from_iter(line.split(' '))[..] {
            [_, "true", "true"] => Ok(()),
            _ => Err(anyhow!("a pair does not do what its names say: {line}")),
        };
        let mut outcomes = Vec::from_iter(ran.lines().map(behaves));
        ensure!(outcomes.len() == marks.len(), "{} pairs ran, and there are {} marks", outcomes.len(), marks.len());

        let found = Product::find()?.check(&package, &["--locked"])?.into_iter();
        let found = BTreeSet::from_iter(found.map(|it| (it.file, it.line, it.code.unwrap_or_default())));
        outcomes.extend(marks.difference(&found).map(|it| Err(anyhow!("missed: {it:?}"))));
        outcomes.extend(found.difference(&marks).map(|it| Err(anyhow!("unfounded: {it:?}"))));
        if self.clippy {
            let lines = clippy_lines(&package)?;
            let caught = marks.iter().filter(|it| lines.contains(&(it.0.clone(), it.1))).count();
            println!(
                "Clippy warns on {caught} of the {} marked lines, and on {} others",
                marks.len(),
                lines.len() - caught
            );
        }
        report(outcomes)
    }
}

fn cargo(package: &Path, verb: &str) -> Result<Command> {
    let mut command = Command::new("cargo");
    command
        .args([verb, "--quiet", "--locked"])
        .current_dir(package)
        .env("CARGO_TARGET_DIR", cache_folder()?.join("hangs"));
    Ok(command)
}

fn marks(package: &Path) -> Result<BTreeSet<Warning>> {
    let mut found = BTreeSet::new();
    for entry in package.join("src").read_dir()? {
        let path = entry?.path();
        let file = format!("src/{}", path.file_name().context("it is a file")?.display());
        for (number, line) in (1..).zip(std::fs::read_to_string(&path)?.lines()).filter(|it| !it.1.starts_with("//!")) {
            let Some((_, mark)) = line.split_once("//~") else { continue };
            let code = mark.trim_start_matches(['^', ' ']).to_owned();
            found.insert((file.clone(), number - usize::from(mark.starts_with('^')), code));
        }
    }
    Ok(found)
}

fn clippy_lines(package: &Path) -> Result<BTreeSet<(String, usize)>> {
    let printed = cargo(package, "clippy")?.args(["--message-format=json", "--", "--cap-lints=warn"]).stdout_text()?;
    let place = |line: &str| {
        let message = &serde_json::from_str::<Value>(line).ok()?["message"];
        let span = Some(&message["spans"][0])
            .filter(|_| message["code"]["code"].as_str().is_some_and(|it| it.starts_with("clippy::await_holding")))?;
        Some((span["file_name"].as_str()?.to_owned(), span["line_start"].as_u64()? as usize))
    };
    Ok(printed.lines().filter_map(place).collect())
}

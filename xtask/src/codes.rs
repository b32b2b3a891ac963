//! The example on the page of each code gets that code, from us and from rustc, and the SARIF of them all is valid.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use opaque_fixtures::{Rules, Solver};
use serde_json::Value;

use crate::fixtures::report;
use crate::process::Run;
use crate::product::{Diagnostic, Product};
use crate::published::Crate;
use crate::rustc::Rustc;
use crate::{cache_folder, project_root};

/// It has a copy of the standard's schema.
const WITH_SCHEMA: &str = "serde-sarif@0.8.0";
const FLAGS: [&str; 3] = ["--examples", "--warn=skipped", "--locked"];

/// Check the examples that `--explain` prints, and validate their SARIF against the schema
#[derive(clap::Args)]
pub struct Task;

struct Example {
    /// The first of its page.
    code: String,
    /// Rust, or for a change to an API a diff.
    is_diff: bool,
    text: String,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let (product, package) = (Product::find()?, cache_folder()?.join("codes"));
        let (changes, programs): (Vec<_>, Vec<_>) = examples(&product)?.into_iter().partition(|it| it.is_diff);
        write_package(&package, &programs)?;
        let found = product.check(&package, &FLAGS)?;
        let rustc = Rustc::for_rules(Rules::Current)?;
        let mut outcomes = Vec::from_iter(programs.iter().map(|it| it.judge(&found, &rustc)));
        outcomes.push(validate_sarif(&product, &package));
        outcomes.extend(judge_changes(&product, &changes)?);
        report(outcomes)
    }
}

impl Example {
    fn file(&self) -> String {
        format!("examples/{}.rs", self.code.replace('-', "_"))
    }

    fn judge(&self, found: &[Diagnostic], rustc: &Rustc) -> Result<()> {
        let own = Vec::from_iter(found.iter().filter(|it| it.file == self.file()));
        let is_it = |it: &&Diagnostic| match self.code.as_str() {
            "next-solver" => it.solvers == ["next"],
            code => it.code.as_deref().unwrap_or("opaque") == code,
        };
        let messages = Vec::from_iter(own.iter().map(|it| (&it.code, &it.message)));
        ensure!(!own.is_empty() && own.iter().all(is_it), "the example of {} gets {messages:?}", self.code);
        if own[0].is_error() {
            let errors = rustc.judge_program(&self.text, 2024, Solver::Old)?.errors;
            ensure!(errors.iter().any(|it| it.code == own[0].code), "rustc has no {} in its example", self.code);
        }
        Ok(())
    }
}

fn examples(product: &Product) -> Result<Vec<Example>> {
    let explain = |code: Option<&str>| Command::new(&product.path).arg("--explain").args(code).stdout_text();
    let mut found = Vec::new();
    for heading in explain(None)?.lines().filter(|line| !line.starts_with(' ')) {
        let code = heading.split(',').next().unwrap_or(heading);
        if let Some((language, text)) = explain(Some(code))?.split("```").nth(1).and_then(|it| it.split_once('\n')) {
            found.push(Example { code: code.to_owned(), is_diff: language == "diff", text: text.to_owned() });
        }
    }
    Ok(found)
}

/// With the dependencies of the programs that hang.
fn write_package(package: &Path, programs: &[Example]) -> Result<()> {
    if package.exists() {
        fs::remove_dir_all(package)?;
    }
    fs::create_dir_all(package.join("examples"))?;
    for name in ["Cargo.toml", "Cargo.lock"] {
        fs::copy(project_root().join("test-fixtures/workspaces/hangs").join(name), package.join(name))?;
    }
    programs.iter().try_for_each(|it| Ok(fs::write(package.join(it.file()), format!("{}\nfn main() {{}}\n", it.text))?))
}

fn validate_sarif(product: &Product, package: &Path) -> Result<()> {
    let schema = serde_json::from_slice(&fs::read(Crate::named(WITH_SCHEMA)?.folder()?.join("src/schema.json"))?)?;
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", schema).map_err(|it| anyhow!("{it}"))?;
    let schema = compiler.compile("urn:sarif", &mut schemas).map_err(|it| anyhow!("{it:#}"))?;

    let mut check = Command::new(&product.path);
    let log: Value =
        serde_json::from_slice(&check.args(["check", "--format=sarif"]).args(FLAGS).arg(package).captured()?.stdout)?;
    schemas.validate(&log, schema).map_err(|it| anyhow!("the SARIF is invalid: {it:#}"))?;
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().context("the SARIF has no rules")?;
    let bare = rules
        .iter()
        .find(|rule| ["shortDescription", "fullDescription", "help"].iter().any(|it| !rule[it]["text"].is_string()));
    bare.map_or(Ok(()), |rule| Err(anyhow!("GitHub needs more of the rule {rule}")))
}

/// Each is a module of one library.
fn judge_changes(product: &Product, changes: &[Example]) -> Result<Vec<Result<()>>> {
    let folder = tempfile::tempdir()?;
    let (root, snapshot) = (folder.path(), folder.path().join("api.txt"));
    let module = |change: &Example| change.code.replace('-', "_");
    fs::write(root.join("Cargo.toml"), "[package]\nname = \"shop\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n")?;
    fs::write(root.join("lib.rs"), String::from_iter(changes.iter().map(|it| format!("pub mod {};\n", module(it)))))?;
    let write_without = |sign: char| {
        changes.iter().try_for_each(|change| {
            let kept =
                change.text.lines().filter(|line| !line.starts_with(sign)).map(|line| format!("{}\n", &line[1..]));
            fs::write(root.join(module(change) + ".rs"), String::from_iter(kept))
        })
    };
    write_without('+')?;
    fs::write(&snapshot, Command::new(&product.path).arg("api").arg(root).stdout_text()?)?;
    write_without('-')?;
    let found = product.api_changes(root, &snapshot)?;
    let judge = |change: &Example| {
        let is_it = |it: &Diagnostic| it.code.as_ref() == Some(&change.code) && it.message.contains(&module(change));
        found.iter().any(is_it).then_some(()).with_context(|| format!("the example of {} does not get it", change.code))
    };
    Ok(changes.iter().map(judge).collect())
}

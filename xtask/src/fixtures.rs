//! Holds the expectations in `test-fixtures/programs` to the real compilers.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use opaque_fixtures::{Answers, Fixture, Rules, Solver};
use rayon::prelude::*;
use regex_lite::Regex;

use crate::product::Product;
use crate::rustc::{PROGRAM_FILE, Rustc};

/// Codes of name resolution. The product reports none, so no fixture may have them.
const OUT_OF_SCOPE: [&str; 5] = ["E0405", "E0412", "E0425", "E0432", "E0433"];

/// Check the expectations in test-fixtures/programs against rustc 1.95 and 1.72
///
/// RUSTC_2023 names the older compiler. Without it, micromamba installs one into the user's cache folder.
#[derive(clap::Args)]
pub struct Task {
    /// Only the programs whose path holds this text
    #[arg(default_value = "")]
    filter: String,
    /// Write what rustc says into the programs
    #[arg(long)]
    bless: bool,
    /// Check the opaque-lsp binary against the expectations instead
    #[arg(long, conflicts_with = "bless")]
    product: bool,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let mut fixtures = Fixture::all()?;
        fixtures.retain(|fixture| fixture.name().contains(&self.filter));
        ensure!(!fixtures.is_empty(), "no program's path holds `{}`", self.filter);

        let mut outcomes = Vec::new();
        for rules in [Rules::Current, Rules::Of2023] {
            let chosen: Vec<_> = fixtures.iter().filter(|fixture| fixture.rules == rules).collect();
            if chosen.is_empty() {
                continue;
            }
            if self.product {
                outcomes.extend(check_product(&chosen, rules)?);
            } else {
                let rustc = Rustc::for_rules(rules)?;
                outcomes.par_extend(chosen.into_par_iter().map(|fixture| (fixture, self.check(fixture, &rustc))));
            }
        }
        report(outcomes.into_iter().map(|(fixture, outcome)| outcome.with_context(|| fixture.name())))
    }

    fn check(&self, fixture: &Fixture, rustc: &Rustc) -> Result<()> {
        let (old, next) = (expectations(fixture, rustc, Solver::Old)?, expectations(fixture, rustc, Solver::Next)?);
        let annotated = fixture.annotated_with(&old, &next);
        if annotated != fixture.text.replace("\r\n", "\n") {
            ensure!(self.bless, "rustc disagrees; `--bless` would write\n{annotated}");
            std::fs::write(&fixture.path, annotated)?;
        }
        Ok(())
    }
}

/// Prints each failure and the totals, and fails if anything did.
pub fn report(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let (passes, failures): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    for failure in failures.iter().filter_map(|outcome| outcome.as_ref().err()) {
        println!("{failure:#}\n");
    }
    println!("{} passed, {} failed", passes.len(), failures.len());
    ensure!(failures.is_empty(), "some programs failed");
    Ok(())
}

fn check_product<'a>(fixtures: &[&'a Fixture], rules: Rules) -> Result<Vec<(&'a Fixture, Result<()>)>> {
    let programs: Vec<_> = fixtures.iter().map(|fixture| (fixture.text.as_str(), fixture.edition)).collect();
    let product = Product::find()?;
    let [old, next] = Solver::BOTH.map(|solver| product.answers(&programs, rules, solver));
    let outcome = |(&fixture, (old, next)): (&&'a Fixture, (Answers, Answers))| {
        (fixture, agree(Solver::BOTH.map(|solver| fixture.expected(solver)), [old, next]))
    };
    Ok(fixtures.iter().zip(old?.into_iter().zip(next?)).map(outcome).collect())
}

/// Each side has the old solver's answers, then the next one's.
pub fn agree(expected: [&Answers; 2], found: [Answers; 2]) -> Result<()> {
    let mut differences = Vec::new();
    for ((solver, expected), found) in Solver::BOTH.iter().zip(expected).zip(found) {
        differences.extend(expected.differences(&found, *solver).first().map(|it| format!("{solver} solver: {it}")));
    }
    ensure!(differences.is_empty(), "{}", differences.join("\n"));
    Ok(())
}

fn expectations(fixture: &Fixture, rustc: &Rustc, solver: Solver) -> Result<Answers> {
    let text = fixture.bare_text();
    let judgement = rustc.judge_program(&text, fixture.edition, solver)?;
    for error in &judgement.errors {
        let in_scope = error.code.as_deref().is_none_or(|code| !OUT_OF_SCOPE.contains(&code));
        ensure!(in_scope, "not an error about an opaque type: {error:?}");
    }
    let mut answers = judgement.answers();
    answers.hidden_types.iter_mut().for_each(|hidden| hidden.ty = shortened(&hidden.ty));
    let header_lines = text.lines().take_while(|line| line.starts_with("//")).count();
    for error in &mut answers.errors {
        error.message = shortened(&error.message);
        // An error that rustc cannot place is reported on line 1, which would split the header.
        error.line = error.line.max(header_lines);
    }
    Ok(answers)
}

/// The first line of what rustc printed, without module paths, file names, or where closures end.
fn shortened(text: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        let noise = format!(r"\b(?:std|core|alloc)::(?:[a-z_0-9]+::)*(\w)|{PROGRAM_FILE}:(\d+:\d+)(?:: \d+:\d+)?");
        Regex::new(&noise).expect("the pattern is a constant")
    });
    NOISE.replace_all(text.lines().next().unwrap_or_default(), "$1$2").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_shortened() {
        let printed = "std::iter::Map<std::str::Chars<'a>, {closure@program.rs:4:9: 4:12}>";
        assert_eq!(shortened(printed), "Map<Chars<'a>, {closure@4:9}>");
    }
}

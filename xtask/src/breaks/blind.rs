//! Makes one blind slip at a time in a crate, and holds `check --strict` to rustc.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use opaque_fixtures::Solver;
use regex_lite::Regex;

use crate::product::{Diagnostic, Product};
use crate::published::Crate;
use crate::rustc::{Finding, Rustc};
use crate::slips::Slip;
use crate::table::{print_head, print_row, share};

/// The errors of names and syntax that have a code. A slip that gives one is drawn again.
const OF_NAMES: &[&str] = &[
    "E0106", "E0201", "E0252", "E0261", "E0392", "E0403", "E0405", "E0412", "E0422", "E0425", "E0428", "E0432",
    "E0433", "E0637", "E0658",
];
const OF_SYNTAX: &str =
    r"^(expected|unexpected|incorrect|unknown|missing|mismatched closing|macro expansion)|must be|not allowed";
const ABOUT_OURS: &str = r"(?i)`[^`]*\bimpl [^`]*`|opaque|async|future|await|coroutine";
/// How many slips may be drawn for each that counts.
const DRAWS: usize = 10;

#[derive(Default)]
pub struct Tally {
    accepted: usize,
    false_errors: usize,
    rejected: usize,
    passed: usize,
    ours: usize,
    named: usize,
}

pub struct Slips<'a> {
    pub rustc: &'a Rustc,
    pub product: &'a Product,
    pub folder: &'a Path,
    pub seed: u64,
    pub count: usize,
}

impl Slips<'_> {
    /// In the files that have an opaque.
    pub fn make(&self, krate: &Crate, tally: &mut Tally) -> Result<()> {
        let judgement = self.rustc.judge_package(self.folder, Solver::Old)?;
        ensure!(judgement.errors.is_empty(), "it does not compile as it is: {:?}", judgement.errors[0]);
        let files =
            BTreeSet::from_iter(judgement.opaques.iter().map(|it| &it.file).filter(|it| Path::new(it).is_relative()));
        let (mut random, end) = (fastrand::Rng::with_seed(self.seed), tally.accepted + tally.rejected + self.count);
        for _ in 0..DRAWS * self.count {
            let Some(file) = random.choice(&files).filter(|_| tally.accepted + tally.rejected < end) else { break };
            let (path, original) = (self.folder.join(file), fs::read_to_string(self.folder.join(file))?);
            let Some(slip) = Slip::random(original.split("#[cfg(test)]").next().unwrap_or_default(), &mut random)
            else {
                continue;
            };
            fs::write(&path, slip.applied(&original))?;
            let line = original[..slip.range.start].matches('\n').count() + 1;
            self.judge(&format!("{krate} {file}:{line} {:?} -> {:?}", &original[slip.range], slip.text), tally)?;
            fs::write(&path, original)?;
        }
        Ok(())
    }

    fn judge(&self, label: &str, tally: &mut Tally) -> Result<()> {
        let (of_syntax, about_ours) = (Regex::new(OF_SYNTAX)?, Regex::new(ABOUT_OURS)?);
        let expected = self.rustc.errors_in_package(self.folder, Solver::Old)?;
        let is_of_names = |it: &Finding| {
            it.code.as_deref().map_or_else(|| of_syntax.is_match(&it.text), |code| OF_NAMES.contains(&code))
        };
        if expected.iter().any(is_of_names) {
            return Ok(());
        }
        let (mut found, passes) = self.product.check_strictly(self.folder, &["--lib", "--solver=old"])?;
        found.retain(Diagnostic::is_error);
        let ours = Vec::from_iter(
            expected.iter().filter(|it| about_ours.is_match(&it.text) || about_ours.is_match(&it.labels)),
        );
        let is_named =
            ours.iter().any(|error| found.iter().any(|it| it.seen_in(&error.file).covers(&error.as_error())));
        let (is_false, is_passed) = (expected.is_empty() && !found.is_empty(), !expected.is_empty() && passes);
        let counts = [
            (&mut tally.accepted, expected.is_empty()),
            (&mut tally.false_errors, is_false),
            (&mut tally.rejected, !expected.is_empty()),
            (&mut tally.passed, is_passed),
            (&mut tally.ours, !ours.is_empty()),
            (&mut tally.named, is_named),
        ];
        counts.into_iter().for_each(|(count, holds)| *count += usize::from(holds));
        if is_false || is_passed || (!ours.is_empty() && !is_named) {
            let rustcs = expected.first().map(|it| format!("{} {:?} {}", it.place(), it.code, it.text));
            let ours = found.first().map(|it| format!("{}:{} {:?} {}", it.file, it.line, it.code, it.message));
            let silence = if passes { "passes" } else { "skipped" };
            eprintln!(
                "{label}\n  rustc: {}\n  ours:  {}",
                rustcs.unwrap_or_default(),
                ours.as_deref().unwrap_or(silence)
            );
        }
        Ok(())
    }
}

impl Tally {
    pub fn report(&self) -> Result<()> {
        print_head(&[
            "rustc accepts",
            "false errors",
            "rustc rejects",
            "pass `--strict`",
            "about opaques or async code",
            "named",
        ]);
        let Tally { accepted, false_errors, rejected, passed, ours, named } = *self;
        let [accepted_text, false_text, rejected_text, ours_text] =
            [accepted, false_errors, rejected, ours].map(|it| it.to_string());
        print_row(&[accepted_text, false_text, rejected_text, share(passed, rejected), ours_text, share(named, ours)]);
        ensure!(false_errors == 0, "some slips that rustc accepts got an error");
        ensure!(
            rejected > 0 && passed * 100 <= rejected * 2,
            "too many of the slips that rustc rejects pass `--strict`"
        );
        ensure!(named * 100 >= ours * 95, "too few of rustc's errors were named");
        Ok(())
    }
}

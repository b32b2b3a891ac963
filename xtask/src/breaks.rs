//! Breaks published crates by seeded edits, and compares the errors with rustc's.

mod blind;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use opaque_fixtures::{Rules, Solver};

use crate::cache_folder;
use crate::edits::{Edit, Kind, edits_in};
use crate::product::{Diagnostic, Product};
use crate::published::{Crate, Selection};
use crate::rustc::{Finding, Rustc};
use crate::table::{print_head, print_row, share};

/// Break published crates by seeded edits, and compare the errors with rustc's by line and code
///
/// Fails on any error where rustc has none, and if fewer than 95% of the rejected edits are reported on rustc's line.
#[derive(clap::Args)]
pub struct Task {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many edits of each kind to make in a crate, at most
    #[arg(long, default_value_t = 25)]
    per_kind: usize,
    /// Switch each crate to edition 2024, run `check --fix`, and list what rustc still rejects
    #[arg(long)]
    migrate: bool,
    /// Make this many blind slips in each crate, in place of the chosen kinds, and also fail if over 2% pass `--strict`
    #[arg(long, value_name = "COUNT", conflicts_with = "migrate")]
    slips: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    accepted: usize,
    false_errors: usize,
    rejected: usize,
    reported: usize,
}

struct Trial<'a> {
    rustc: &'a Rustc,
    product: &'a Product,
    folder: &'a Path,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let (rustc, product) = (Rustc::for_rules(Rules::Current)?, Product::find()?);
        let mut tallies: BTreeMap<Kind, Tally> = BTreeMap::new();
        let mut of_slips = blind::Tally::default();
        for krate in self.selection.crates() {
            // One path for all, so that their dependencies are built once.
            let folder = cache_folder()?.join(if self.migrate { "migrations" } else { "breaks" }).join("crate");
            krate.copy_unpinned(&folder)?;
            let trial = Trial { rustc: &rustc, product: &product, folder: &folder };
            if self.migrate {
                trial.migrate(&krate)?;
                continue;
            }
            if let Some(count) = self.slips {
                let slips = blind::Slips { rustc: &rustc, product: &product, folder: &folder, seed: self.seed, count };
                slips.make(&krate, &mut of_slips)?;
                continue;
            }
            for (file, edit) in trial.chosen_edits(self.seed, self.per_kind)? {
                let original = fs::read_to_string(folder.join(&file))?;
                fs::write(folder.join(&file), edit.applied(&original))?;
                let label = format!("{krate} {file}:{} {:?}", edit.line, edit.kind);
                trial.judge(&label, tallies.entry(edit.kind).or_default())?;
                fs::write(folder.join(&file), original)?;
            }
        }
        match self.slips {
            _ if self.migrate => Ok(()),
            Some(_) => of_slips.report(),
            None => report(&tallies),
        }
    }
}

impl Trial<'_> {
    fn chosen_edits(&self, seed: u64, per_kind: usize) -> Result<Vec<(String, Edit)>> {
        let judgement = self.rustc.judge_package(self.folder, Solver::Old)?;
        ensure!(judgement.errors.is_empty(), "it does not compile as it is: {:?}", judgement.errors[0]);
        let files = judgement.opaques.iter().filter(|it| Path::new(&it.file).is_relative()).map(|it| &it.file);
        let mut edits = Vec::new();
        for file in BTreeSet::from_iter(files) {
            let found = edits_in(&fs::read_to_string(self.folder.join(file))?)?;
            edits.extend(found.into_iter().map(|edit| (file.clone(), edit)));
        }
        edits.extend(self.edition_switch()?.map(|edit| ("Cargo.toml".to_owned(), edit)));
        fastrand::Rng::with_seed(seed).shuffle(&mut edits);
        let mut taken: BTreeMap<Kind, usize> = BTreeMap::new();
        edits.retain(|(_, edit)| {
            let count = taken.entry(edit.kind).or_default();
            *count += 1;
            *count <= per_kind
        });
        Ok(edits)
    }

    fn edition_switch(&self) -> Result<Option<Edit>> {
        let (manifest, old) = (fs::read_to_string(self.folder.join("Cargo.toml"))?, "edition = \"2021\"");
        // Cargo refuses an edition that is newer than `rust-version`, which comes next.
        Ok(manifest.find(old).map(|start| {
            let rest = manifest[start + old.len()..].strip_prefix("\nrust-version").and_then(|it| it.find('\n'));
            let end = start + old.len() + rest.map_or(0, |length| "\nrust-version".len() + length);
            Edit { kind: Kind::Edition2024, line: 1, range: start..end, text: "edition = \"2024\"" }
        }))
    }

    fn judge(&self, label: &str, tally: &mut Tally) -> Result<()> {
        let expected = self.rustc.errors_in_package(self.folder, Solver::Old)?;
        let mut found = self.product.check(self.folder, &["--lib", "--solver=old"])?;
        found.retain(Diagnostic::is_error);
        let is_covered = |error: &Finding| found.iter().any(|ours| ours.seen_in(&error.file).covers(&error.as_error()));
        let (is_reported, ours) = (expected.iter().any(is_covered), found.first());
        match expected.first() {
            None => {
                (tally.accepted, tally.false_errors) =
                    (tally.accepted + 1, tally.false_errors + usize::from(ours.is_some()))
            }
            Some(_) => {
                (tally.rejected, tally.reported) = (tally.rejected + 1, tally.reported + usize::from(is_reported))
            }
        }
        if !is_reported && (ours.is_some() || !expected.is_empty()) {
            let rustcs = expected.first().map(|it| format!("{} {:?} {}", it.place(), it.code, it.text));
            let ours = ours.map(|it| format!("{}:{} {:?} {}", it.file, it.line, it.code, it.message));
            eprintln!("{label}\n  rustc: {}\n  ours:  {}", rustcs.unwrap_or_default(), ours.unwrap_or_default());
        }
        Ok(())
    }

    fn migrate(&self, krate: &Crate) -> Result<()> {
        let (manifest, Some(switch)) = (self.folder.join("Cargo.toml"), self.edition_switch()?) else {
            anyhow::bail!("{krate} is not of edition 2021");
        };
        fs::write(&manifest, switch.applied(&fs::read_to_string(&manifest)?))?;
        let before = self.rustc.errors_in_package(self.folder, Solver::Old)?.len();
        self.product.fix(self.folder, &["--lib", "--solver=old"])?;
        let left = self.rustc.errors_in_package(self.folder, Solver::Old)?;
        println!("{krate}: {before} errors before `--fix`, {} after", left.len());
        left.iter().for_each(|error| println!("  {} {:?} {}", error.place(), error.code, error.text));
        Ok(())
    }
}

fn report(tallies: &BTreeMap<Kind, Tally>) -> Result<()> {
    let sum = |count: fn(&Tally) -> usize| tallies.values().map(count).sum();
    let all = Tally {
        accepted: sum(|it| it.accepted),
        false_errors: sum(|it| it.false_errors),
        rejected: sum(|it| it.rejected),
        reported: sum(|it| it.reported),
    };
    print_head(&["edit", "rustc rejects", "reported on its line", "rustc accepts", "false errors"]);
    for (name, it) in
        tallies.iter().map(|(kind, tally)| (format!("{kind:?}"), tally)).chain([("**all**".to_owned(), &all)])
    {
        print_row(&[
            name,
            it.rejected.to_string(),
            share(it.reported, it.rejected),
            it.accepted.to_string(),
            it.false_errors.to_string(),
        ]);
    }
    ensure!(all.false_errors == 0, "some edits that rustc accepts got an error");
    ensure!(all.rejected > 0 && all.reported * 100 >= all.rejected * 95, "too few of rustc's errors were reported");
    Ok(())
}

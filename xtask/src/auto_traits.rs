//! Compares our `Send`, `Sync` and `Unpin` answers with rustc's, by compiling probes in a copy of each crate.

mod probe;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use opaque_fixtures::{Rules, Solver};

use self::probe::{Outcome, ProbedFile, Question};
use crate::cache_folder;
use crate::functions::opaque_fns;
use crate::product::Product;
use crate::published::{Crate, Selection, copy_folder};
use crate::rustc::Rustc;
use crate::table::{print_head, print_row, share};

const AUTO_TRAITS: [&str; 3] = ["Send", "Sync", "Unpin"];

/// Compare Send, Sync and Unpin answers with rustc's, and fail if any is wrong or over 5% are unknown
///
/// The subjects are the free functions and inherent methods that are async or return a bare `impl Trait`. An answer
/// is "not probed" if its probe does not compile, as when a condition is about an anonymous parameter.
#[derive(clap::Args)]
pub struct Task {
    #[command(flatten)]
    selection: Selection,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let (product, rustc) = (Product::find()?, Rustc::for_rules(Rules::Current)?);
        let mut rows = Vec::new();
        let mut all = Vec::new();
        for krate in self.selection.crates() {
            let outcomes = probe_crate(&krate, &product, &rustc).with_context(|| format!("in {krate}"))?;
            rows.push(row(&krate.to_string(), &outcomes));
            all.extend(outcomes);
        }
        print_head(&["crate", "opaques", "answers", "right", "wrong", "unknown", "not probed"]);
        rows.iter().chain([&row("**all**", &all)]).for_each(|row| print_row(row));
        ensure!(count(&all, Outcome::Wrong) == 0, "some answers are wrong");
        ensure!(count(&all, Outcome::Unknown) * 20 <= all.len(), "over 5% of the answers are unknown");
        ensure!(count(&all, Outcome::Right) > 0, "no answer could be probed");
        Ok(())
    }
}

fn probe_crate(krate: &Crate, product: &Product, rustc: &Rustc) -> Result<Vec<Outcome>> {
    let (folder, judgement) = (krate.folder()?, krate.judgement(rustc, Solver::Old)?);
    eprintln!("== {krate}");
    let ours = product.reveal(&folder, &["--solver=old"])?;
    let copy = tempfile::tempdir_in(cache_folder()?)?;
    copy_folder(&folder, copy.path())?;

    let written = judgement.opaques.iter().filter(|opaque| !opaque.in_macro);
    let names: BTreeSet<_> = written.map(|opaque| opaque.file.as_str()).collect();
    let mut files = Vec::new();
    // A full path is that of a file made by the build script, which is not in the copy.
    for name in names.into_iter().filter(|name| !Path::new(name).has_root()) {
        let source = std::fs::read_to_string(folder.join(name))?;
        let functions = opaque_fns(&source, name, &judgement.opaques).with_context(|| name.to_owned())?;
        let questions = functions.iter().flat_map(|function| {
            let opaque = ours.iter().find(|opaque| opaque.is_at(name, function.line, function.column));
            AUTO_TRAITS.map(|auto_trait| Question {
                function,
                auto_trait,
                ours: opaque.and_then(|opaque| opaque.auto_traits.get(auto_trait)),
            })
        });
        let file = ProbedFile::new(name, &source, questions);
        std::fs::write(copy.path().join(name), &file.text)?;
        files.push(file);
    }

    let errors = rustc.errors_in_package(copy.path(), Solver::Old)?;
    let outcomes = files.iter().map(|file| file.outcomes(&errors)).collect::<Result<Vec<_>>>()?;
    Ok(outcomes.concat())
}

fn count(outcomes: &[Outcome], wanted: Outcome) -> usize {
    outcomes.iter().filter(|&&outcome| outcome == wanted).count()
}

fn row(name: &str, outcomes: &[Outcome]) -> [String; 7] {
    [
        name.to_owned(),
        (outcomes.len() / AUTO_TRAITS.len()).to_string(),
        outcomes.len().to_string(),
        share(count(outcomes, Outcome::Right), outcomes.len()),
        count(outcomes, Outcome::Wrong).to_string(),
        share(count(outcomes, Outcome::Unknown), outcomes.len()),
        count(outcomes, Outcome::NotProbed).to_string(),
    ]
}

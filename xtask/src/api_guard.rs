//! Holds `api --against` to rustc: it must report an item exactly when a crate that uses the item stops compiling.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use opaque_fixtures::{Rules, Solver};
use walkdir::WalkDir;

use crate::cache_folder;
use crate::edits::{Kind, edits_in};
use crate::process::Run;
use crate::product::Product;
use crate::published::{Crate, Selection};
use crate::rustc::Rustc;

const TRAITS: [&str; 5] = ["Send", "Sync", "Unpin", "std::panic::UnwindSafe", "std::panic::RefUnwindSafe"];
/// A snapshot does not say what a function takes, so many lists are tried. `any()` suits all but a generic parameter.
const ARGUMENTS: [&str; 14] = [
    "",
    "any()",
    "any(), any()",
    "any(), any(), any()",
    "any(), any(), any(), any()",
    "any(), any(), any(), any(), any()",
    "\"\"",
    "\"\", \"\"",
    "\"\", any()",
    "any(), \"\"",
    "any(), \"\", any()",
    "async {}",
    "any(), async {}",
    "|| ()",
];

/// Edit the bodies of published crates, and compare `api --against` with a probe crate under rustc
///
/// The probe asks each auto trait of each public opaque that it finds arguments for.
#[derive(clap::Args)]
pub struct Task {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many edits to make in each crate
    #[arg(long, default_value_t = 20)]
    edits: usize,
    /// In place of edits, go from each crate to the next of the same name
    #[arg(long)]
    releases: bool,
}

/// A library, its snapshot, and a crate that relies on all it can.
struct Guard<'a> {
    rustc: &'a Rustc,
    product: &'a Product,
    library: PathBuf,
    probe: PathBuf,
    snapshot: PathBuf,
    /// The path that each line of the probe uses, if that line compiles.
    lines: Vec<Option<String>>,
}

/// What came of one change to a library.
struct Outcome {
    breaks_probe: bool,
    is_reported: bool,
    /// Of the items that the probe uses, exactly those that broke are reported.
    agrees: bool,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let (rustc, product) = (Rustc::for_rules(Rules::Current)?, Product::find()?);
        let (crates, mut outcomes) = (self.selection.crates(), Vec::new());
        for (index, krate) in crates.iter().enumerate() {
            if self.releases {
                let Some(next) = crates.get(index + 1).filter(|next| next.name == krate.name) else { continue };
                let guard = Guard::of(krate, &rustc, &product)?;
                next.copy_unpinned(&guard.library)?;
                outcomes.extend(guard.compare(&format!("{krate} to {}", next.version))?);
            } else {
                outcomes.extend(Guard::of(krate, &rustc, &product)?.try_edits(krate, self.seed, self.edits)?);
            }
        }
        let count = |is_so: fn(&Outcome) -> bool| outcomes.iter().filter(|it| is_so(it)).count();
        let (breaking, wrong) = (count(|it| it.breaks_probe), count(|it| !it.agrees));
        let unprobed = count(|it| it.is_reported && !it.breaks_probe && it.agrees);
        println!("{} changes: {breaking} break the probe, {wrong} are judged otherwise", outcomes.len());
        println!("{unprobed} more are reported, for items that the probe cannot call");
        ensure!(!outcomes.is_empty() && wrong == 0, "`api --against` and rustc differ");
        Ok(())
    }
}

impl<'a> Guard<'a> {
    fn of(krate: &Crate, rustc: &'a Rustc, product: &'a Product) -> Result<Self> {
        let [library, probe, snapshot] =
            ["crate", "probe", "api.txt"].map(|name| cache_folder().map(|it| it.join("api").join(name)));
        let mut guard =
            Guard { rustc, product, library: library?, probe: probe?, snapshot: snapshot?, lines: Vec::new() };
        krate.copy_unpinned(&guard.library)?;
        let text = Command::new(&product.path).args(["api", "--quiet"]).arg(&guard.library).stdout_text()?;
        fs::write(&guard.snapshot, &text)?;

        let mut code = "fn any<T>() -> T { loop {} }\n".to_owned();
        guard.lines.push(None);
        for path in text.lines().filter_map(|line| line.strip_prefix("opaque ")) {
            let is_callable = syn::parse_str::<syn::ExprPath>(path).is_ok() && !path.contains("::_::");
            let calls = ARGUMENTS.into_iter().flat_map(|arguments| TRAITS.map(|it| (arguments, it)));
            for (arguments, bound) in calls.filter(|_| is_callable) {
                code +=
                    &format!("const _: fn() = || {{ fn holds(_: impl {bound}) {{}} holds({path}({arguments})) }};\n");
                guard.lines.push(Some(path.to_owned()));
            }
        }
        fs::create_dir_all(guard.probe.join("src"))?;
        let dependency = format!("{} = {{ path = \"../crate\" }}", krate.name);
        let manifest =
            format!("[workspace]\n[package]\nname = \"probe\"\nedition = \"2021\"\n[dependencies]\n{dependency}\n");
        fs::write(guard.probe.join("Cargo.toml"), manifest)?;
        fs::write(guard.probe.join("src/lib.rs"), &code)?;
        let failing = guard.failing_lines()?.context("the crate does not compile as it is")?;
        failing.iter().for_each(|&line| guard.lines[line - 1] = None);
        let kept = (1..).zip(code.lines()).map(|(line, text)| if failing.contains(&line) { "" } else { text });
        fs::write(guard.probe.join("src/lib.rs"), Vec::from_iter(kept).join("\n"))?;
        ensure!(guard.failing_lines()? == Some(BTreeSet::new()), "the probe of {krate} does not compile");
        Ok(guard)
    }

    /// `None` if the library itself does not compile.
    fn failing_lines(&self) -> Result<Option<BTreeSet<usize>>> {
        let errors = self.rustc.errors_in_package(&self.probe, Solver::Old)?;
        let is_in_probe = |file: &str| Path::new(file).is_relative();
        Ok(errors.iter().map(|error| is_in_probe(&error.file).then_some(error.line)).collect())
    }

    fn try_edits(&self, krate: &Crate, seed: u64, count: usize) -> Result<Vec<Outcome>> {
        let mut edits = Vec::new();
        for entry in WalkDir::new(self.library.join("src")).sort_by_file_name() {
            let file = entry?.into_path();
            if file.extension().is_some_and(|it| it == "rs") {
                let in_bodies = edits_in(&fs::read_to_string(&file)?)?
                    .into_iter()
                    .filter(|it| matches!(it.kind, Kind::HoldRc | Kind::HoldGuard));
                edits.extend(in_bodies.map(|edit| (file.clone(), edit)));
            }
        }
        fastrand::Rng::with_seed(seed).shuffle(&mut edits);
        let mut outcomes = Vec::new();
        while let Some((file, edit)) = edits.pop().filter(|_| outcomes.len() < count) {
            let original = fs::read_to_string(&file)?;
            fs::write(&file, edit.applied(&original))?;
            let name = file.strip_prefix(&self.library)?.display();
            outcomes.extend(self.compare(&format!("{krate} {name}:{} {:?}", edit.line, edit.kind))?);
            fs::write(&file, original)?;
        }
        Ok(outcomes)
    }

    /// `None` if the library does not compile.
    fn compare(&self, label: &str) -> Result<Option<Outcome>> {
        let Some(failing) = self.failing_lines()? else { return Ok(None) };
        let broken: BTreeSet<&str> = failing.iter().filter_map(|&line| self.lines[line - 1].as_deref()).collect();
        let mut reported = self.product.api_changes(&self.library, &self.snapshot)?;
        reported.retain(|change| change.is_error());
        let mut confirmed = BTreeSet::new();
        for change in &reported {
            let path = change.message.split('`').nth(1).unwrap_or_default();
            let is_probed = self.lines.iter().any(|line| line.as_deref() == Some(path));
            confirmed.extend(is_probed.then_some(path));
            let verdict = if broken.contains(path) {
                "confirmed"
            } else if is_probed {
                "NOT CONFIRMED"
            } else {
                "not probed"
            };
            eprintln!("{label}: {verdict}: {}", change.message);
        }
        broken.difference(&confirmed).for_each(|path| eprintln!("{label}: MISSED: `{path}`"));
        Ok(Some(Outcome {
            breaks_probe: !broken.is_empty(),
            is_reported: !reported.is_empty(),
            agrees: broken == confirmed,
        }))
    }
}

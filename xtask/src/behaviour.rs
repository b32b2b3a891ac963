//! The property that `check --fix` leaves a program alone, or makes it compile and do what it was meant to.

mod generate;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::fixtures::report;
use crate::process::Run;
use crate::product::Product;

const PRELUDE: &str = include_str!("../../test-fixtures/behaviour/prelude.rs");
/// How many programs are modules of one package.
const BATCH: usize = 50;
const EDITIONS: [&str; 2] = ["2024", "2021"];
/// Parts the output of one module from the next.
const MARK: &str = "== module\n";

/// Run generated async bodies before and after `check --fix`, and compare what they print
#[derive(clap::Args)]
pub struct Task {
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to try
    #[arg(long, default_value_t = 100)]
    count: u64,
}

struct Package<'a> {
    folder: &'a Path,
    edition: &'a str,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let (product, seeds) = (Product::find()?, Vec::from_iter(self.seed..self.seed + self.count));
        let (folder, mut outcomes) = (tempfile::tempdir()?, Vec::new());
        for batch in seeds.chunk_by(|one, other| one / BATCH as u64 == other / BATCH as u64) {
            let edition = EDITIONS[batch[0] as usize / BATCH % EDITIONS.len()];
            outcomes.extend(Package { folder: folder.path(), edition }.fix_and_compare(&product, batch)?);
        }
        println!("{} of {} programs were changed", outcomes.len(), seeds.len());
        ensure!(!outcomes.is_empty(), "no program was changed, so nothing is shown");
        report(outcomes)
    }
}

impl Package<'_> {
    /// One outcome for each program that is changed.
    fn fix_and_compare(&self, product: &Product, seeds: &[u64]) -> Result<Vec<Result<()>>> {
        let manifest = format!("[workspace]\n[package]\nname = \"bodies\"\nedition = \"{}\"\n", self.edition);
        fs::create_dir_all(self.folder.join("src"))?;
        fs::write(self.folder.join("Cargo.toml"), manifest)?;
        fs::write(self.folder.join("src/prelude.rs"), PRELUDE)?;
        let file = |seed: u64| self.folder.join(format!("src/p{seed}.rs"));
        seeds.iter().try_for_each(|&seed| fs::write(file(seed), generate::program(seed)))?;
        let meant = self.printed(seeds, &["--cfg=unchecked"]).context("a generated program is faulty")?;

        let log = product.fix(self.folder, &[])?;
        ensure!(!log.contains("took back"), "rustc rejected a preferred fix:\n{log}");
        let is_changed =
            |&(&seed, _): &(&u64, _)| fs::read_to_string(file(seed)).is_ok_and(|it| it != generate::program(seed));
        let (changed, meant): (Vec<u64>, Vec<String>) = seeds.iter().zip(meant).filter(is_changed).unzip();
        let printed = self.printed(&changed, &[]).context("a changed program does not compile")?;
        let compare = |((&seed, meant), printed): ((&u64, String), String)| {
            let difference = meant.lines().zip(printed.lines()).find(|(meant, printed)| meant != printed);
            let (before, after) = (generate::program(seed), fs::read_to_string(file(seed))?);
            ensure!(meant == printed, "seed {seed}: meant and printed {difference:?}\n{before}\nbecame\n{after}");
            Ok(())
        };
        Ok(changed.iter().zip(meant).zip(printed).map(compare).collect())
    }

    /// What each of these programs prints, for several inputs, run to its end and cancelled at each of its first awaits.
    fn printed(&self, seeds: &[u64], flags: &[&str]) -> Result<Vec<String>> {
        let modules = String::from_iter(seeds.iter().map(|seed| format!("mod p{seed};\n")));
        let starts = String::from_iter(seeds.iter().map(|seed| format!("p{seed}::start, ")));
        let main = format!(
            "#![allow(warnings)]\nmod prelude;\n{modules}
            fn main() {{
                let starts: &[fn()] = &[{starts}];
                for start in starts {{
                    print!({MARK:?});
                    for input in [0, u32::MAX, 0x5555_5555, 0xaaaa_aaaa, 0x3333_3333, 0x8888_8888] {{
                        for polls in [0, 1, 2, 3, 1000] {{
                            prelude::reset();
                            prelude::INPUT.set(input);
                            prelude::POLLS.set(polls);
                            start();
                        }}
                    }}
                }}
            }}"
        );
        let (root, binary) = (self.folder.join("src/main.rs"), self.folder.join("program"));
        fs::write(&root, main)?;
        Command::new("rustc")
            .arg(&root)
            .args(["--edition", self.edition])
            .args(flags)
            .arg("-o")
            .arg(&binary)
            .stdout_text()?;
        Ok(Command::new(binary).stdout_text()?.split(MARK).skip(1).map(str::to_owned).collect())
    }
}

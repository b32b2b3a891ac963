//! Copies of published crates, and what rustc says about them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use opaque_fixtures::Solver;
use walkdir::WalkDir;

use crate::cache_folder;
use crate::process::Run;
use crate::rustc::{Judgement, Rustc};

/// Which crates to run on. With neither flag, those of `many-opaques` and `assorted`.
#[derive(clap::Args)]
pub struct Selection {
    /// A list in xtask/crates
    #[arg(long = "list", value_name = "LIST")]
    lists: Vec<List>,
    /// A listed crate's name, or any NAME@VERSION
    #[arg(long = "crate", value_name = "CRATE", value_parser = Crate::named)]
    crates: Vec<Crate>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum List {
    /// Crates that use opaque types heavily
    ManyOpaques,
    /// Crates of many kinds that have some
    Assorted,
    /// Async crates that are quick to check, half of them `no_std`
    SmallAsync,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Crate {
    pub name: String,
    pub version: String,
}

impl Selection {
    pub fn crates(self) -> Vec<Crate> {
        if self.lists.is_empty() && self.crates.is_empty() {
            return listed_crates().collect();
        }
        self.lists.into_iter().flat_map(List::crates).chain(self.crates).collect()
    }
}

impl List {
    fn crates(self) -> impl Iterator<Item = Crate> {
        let text = match self {
            List::ManyOpaques => include_str!("../crates/many-opaques.txt"),
            List::Assorted => include_str!("../crates/assorted.txt"),
            List::SmallAsync => include_str!("../crates/small-async.txt"),
        };
        text.lines().filter_map(|line| line.split_once(' ')).map(Crate::new)
    }
}

fn listed_crates() -> impl Iterator<Item = Crate> {
    [List::ManyOpaques, List::Assorted].into_iter().flat_map(List::crates)
}

impl Crate {
    pub fn named(name: &str) -> Result<Crate> {
        let listed = || listed_crates().find(|listed| listed.name == name);
        name.split_once('@').map(Crate::new).or_else(listed).context("no list has this crate: give NAME@VERSION")
    }

    fn new((name, version): (&str, &str)) -> Crate {
        Crate { name: name.to_owned(), version: version.to_owned() }
    }

    /// The crate as it was published, fetched on first use. Work that edits it takes a copy.
    pub fn folder(&self) -> Result<PathBuf> {
        let cache = cache_folder()?;
        let folder = cache.join(self.folder_name());
        if !folder.exists() {
            // Cargo unpacks a crate that it is asked about.
            let spec = format!("{}@{}", self.name, self.version);
            Command::new("cargo").args(["info", "--quiet", &spec]).current_dir(&cache).stdout_text()?;
            let unfinished = tempfile::tempdir_in(&cache)?;
            copy_folder(&self.unpacked_by_cargo()?, unfinished.path())?;
            std::fs::rename(unfinished.keep(), &folder)?;
        }
        Ok(folder)
    }

    /// Replaces `folder`. Crates that take the newest of their dependencies can share the builds of those, and
    /// the toolchain that a crate asks for is not our reference.
    pub fn copy_unpinned(&self, folder: &Path) -> Result<()> {
        if folder.exists() {
            std::fs::remove_dir_all(folder)?;
        }
        copy_folder(&self.folder()?, folder)?;
        let pins = ["Cargo.lock", "rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name));
        Ok(pins.iter().filter(|pin| pin.exists()).try_for_each(std::fs::remove_file)?)
    }

    /// What rustc says about the crate. Asking takes a build, so the answer is saved.
    pub fn judgement(&self, rustc: &Rustc, solver: Solver) -> Result<Judgement> {
        let suffix = if solver == Solver::Next { ".next" } else { "" };
        let saved = cache_folder()?.join(format!("{}{suffix}.json", self.folder_name()));
        if let Some(judgement) = std::fs::read(&saved).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(judgement);
        }
        eprintln!("asking rustc's {solver} solver about {self}");
        let judgement = rustc.judge_package(&self.folder()?, solver)?;
        let is_reference = solver == Solver::Next || judgement.errors.is_empty();
        ensure!(is_reference, "{self} does not compile here: {:?}", judgement.errors[0]);
        std::fs::write(saved, serde_json::to_vec(&judgement)?)?;
        Ok(judgement)
    }

    pub fn folder_name(&self) -> String {
        format!("{}-{}", self.name, self.version)
    }

    fn unpacked_by_cargo(&self) -> Result<PathBuf> {
        let default_home = || Some(dirs::home_dir()?.join(".cargo"));
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default_home).context("no Cargo home")?;
        let registries = std::fs::read_dir(home.join("registry").join("src"))?.flatten();
        let mut candidates = registries.map(|registry| registry.path().join(self.folder_name()));
        candidates.find(|folder| folder.is_dir()).with_context(|| format!("Cargo did not unpack {self}"))
    }
}

impl fmt::Display for Crate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

/// Copies a package's sources, without what has been built in it.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).into_iter().filter_entry(|entry| entry.path() != from.join("target")) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(copy)?;
        } else {
            std::fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_is_named_from_the_lists_or_with_its_version() {
        assert_eq!(Crate::named("nom").unwrap(), Crate::new(("nom", "7.1.3")));
        assert_eq!(Crate::named("nom@8.0.0").unwrap(), Crate::new(("nom", "8.0.0")));
        assert!(Crate::named("unlisted").is_err());
    }
}

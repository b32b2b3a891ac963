//! A record of all that was loaded, which can be checked without loading anything.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::LoadOptions;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// Of the opened path, the options and the environment.
    key: u64,
    /// Those that build scripts asked to be run again for.
    variables: Vec<String>,
    stamps: Vec<(PathBuf, Stamp)>,
}

impl Inputs {
    pub(super) fn new(
        path: &Path,
        options: &LoadOptions,
        variables: Vec<String>,
        stamps: Vec<(PathBuf, Stamp)>,
    ) -> Self {
        Self { key: key(path, options, &variables), variables, stamps }
    }

    /// Whether opening `path` with `options` now would load the same program. Takes milliseconds, and runs nothing.
    pub fn are_current(&self, path: &Path, options: &LoadOptions) -> bool {
        self.key == key(path, options, &self.variables) && self.stamps.iter().all(|(path, stamp)| stamp.holds(path))
    }
}

fn key(path: &Path, options: &LoadOptions, variables: &[String]) -> u64 {
    let matters = |name: &OsString| {
        let name = name.to_string_lossy();
        name.starts_with("CARGO")
            || name.starts_with("RUST")
            || name == "PATH"
            || variables.iter().any(|it| *it == name)
    };
    let mut environment: Vec<_> = env::vars_os().filter(|(name, _)| matters(name)).collect();
    environment.sort();
    hash((path, format!("{options:?}"), environment))
}

/// What was at a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stamp {
    #[default]
    Missing,
    Contents(u64),
    /// Size and time of writing, for files that are too large to read.
    Metadata(u64),
    /// The names in a folder where Cargo discovers targets or members.
    Listing(u64),
    /// The metadata of all files at or below a path.
    Tree(u64),
}

impl Stamp {
    pub(super) fn of_bytes(bytes: &[u8]) -> Stamp {
        Stamp::Contents(hash(bytes))
    }

    pub(super) fn of_contents(path: &Path) -> Stamp {
        fs::read(path).map_or(Stamp::Missing, |bytes| Stamp::of_bytes(&bytes))
    }

    pub(super) fn of_metadata(path: &Path) -> Stamp {
        fs::metadata(path).map_or(Stamp::Missing, |found| Stamp::Metadata(hash((found.len(), found.modified().ok()))))
    }

    pub(super) fn of_listing(folder: &Path) -> Stamp {
        let is_discovered = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "rs")
                || ["main.rs", super::manifest::NAME].iter().any(|name| path.join(name).is_file())
        };
        Stamp::Listing(hash(Vec::from_iter(entries(folder).into_iter().filter(is_discovered))))
    }

    pub(super) fn of_tree(path: &Path) -> Stamp {
        fn walk(path: &Path) -> u64 {
            let is_source = |inner: &PathBuf| {
                let is_hidden = inner.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                !is_hidden && !inner.join("CACHEDIR.TAG").exists() && !inner.ends_with("target")
            };
            match fs::symlink_metadata(path) {
                Ok(found) if found.is_dir() => {
                    hash(Vec::from_iter(entries(path).into_iter().filter(is_source).map(|it| (walk(&it), it))))
                }
                _ => hash(fs::metadata(path).ok().map(|found| (found.len(), found.modified().ok()))),
            }
        }
        Stamp::Tree(walk(path))
    }

    pub(super) fn holds(self, path: &Path) -> bool {
        match self {
            Stamp::Missing => !path.is_file(),
            Stamp::Contents(_) => self == Stamp::of_contents(path),
            Stamp::Metadata(_) => self == Stamp::of_metadata(path),
            Stamp::Listing(_) => self == Stamp::of_listing(path),
            Stamp::Tree(_) => self == Stamp::of_tree(path),
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The same in every run of one build of this program.
pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

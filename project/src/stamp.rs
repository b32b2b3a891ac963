//! What was at a path, in a form that can be checked again.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// What was at a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stamp {
    #[default]
    Missing,
    Contents(u64),
    /// What a TOML file says, whatever its comments and layout.
    Table(u64),
    /// Size and time of writing, for files that are too large to read.
    Metadata(u64),
    /// The names in a folder where Cargo discovers targets or members.
    Listing(u64),
    /// The metadata of all files at or below a path.
    Tree(u64),
    /// The metadata of the files of a package that are no Rust sources.
    Assets(u64),
    /// The names of the Rust sources of a package.
    SourceNames(u64),
}

impl Stamp {
    pub fn of_bytes(bytes: &[u8]) -> Stamp {
        Stamp::Contents(hash(bytes))
    }

    pub fn of_contents(path: &Path) -> Stamp {
        fs::read(path).map_or(Stamp::Missing, |bytes| Stamp::of_bytes(&bytes))
    }

    pub fn of_table(path: &Path) -> Stamp {
        let table = fs::read_to_string(path).ok().and_then(|text| text.parse::<toml::Table>().ok());
        table.map_or_else(|| Stamp::of_contents(path), |table| Stamp::Table(hash(format!("{table:?}"))))
    }

    pub fn of_metadata(path: &Path) -> Stamp {
        fs::metadata(path).map_or(Stamp::Missing, |found| Stamp::Metadata(hash((found.len(), found.modified().ok()))))
    }

    pub fn of_listing(folder: &Path) -> Stamp {
        let is_discovered = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "rs")
                || ["main.rs", crate::manifest::NAME].iter().any(|name| path.join(name).is_file())
        };
        Stamp::Listing(hash(Vec::from_iter(entries(folder).into_iter().filter(is_discovered))))
    }

    pub fn of_tree(path: &Path) -> Stamp {
        Stamp::Tree(hash(Vec::from_iter(files_below(path, |_| true).map(with_metadata))))
    }

    pub fn of_assets(package: &Path) -> Stamp {
        // Editors leave backups beside a file, and Cargo's own files count by their contents.
        let is_asset = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            ![".rs", "~", "#", "Cargo.lock", "Cargo.toml"].iter().any(|end| name.ends_with(end))
        };
        Stamp::Assets(hash(Vec::from_iter(files_of_package(package).filter(is_asset).map(with_metadata))))
    }

    pub fn of_source_names(package: &Path) -> Stamp {
        let sources = files_of_package(package).filter(|file| file.extension().is_some_and(|it| it == "rs"));
        Stamp::SourceNames(hash(Vec::from_iter(sources)))
    }

    /// Whether a change to any file below the path can break it, whatever its name.
    pub(crate) fn covers_a_tree(self) -> bool {
        matches!(self, Stamp::Tree(_) | Stamp::Assets(_))
    }

    pub fn holds(self, path: &Path) -> bool {
        match self {
            Stamp::Missing => !path.is_file(),
            Stamp::Contents(_) => self == Stamp::of_contents(path),
            Stamp::Table(_) => self == Stamp::of_table(path),
            Stamp::Metadata(_) => self == Stamp::of_metadata(path),
            Stamp::Listing(_) => self == Stamp::of_listing(path),
            Stamp::Tree(_) => self == Stamp::of_tree(path),
            Stamp::Assets(_) => self == Stamp::of_assets(path),
            Stamp::SourceNames(_) => self == Stamp::of_source_names(path),
        }
    }
}

fn files_of_package(package: &Path) -> impl Iterator<Item = PathBuf> {
    files_below(package, |folder| !folder.join(crate::manifest::NAME).exists())
}

/// In a fixed order, through links, and without what is hidden or built.
fn files_below(top: &Path, enters: fn(&Path) -> bool) -> impl Iterator<Item = PathBuf> {
    let is_wanted = move |entry: &walkdir::DirEntry| {
        let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
        let is_built = || matches!(&*name, "target" | "node_modules") || path.join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !name.starts_with('.') && (!entry.file_type().is_dir() || !is_built() && enters(path))
    };
    let entries = walkdir::WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn with_metadata(file: PathBuf) -> (Stamp, PathBuf) {
    (Stamp::of_metadata(&file), file)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The same in every run of one build of this program.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Tells this build of the program from others. `None` if its own file cannot be read.
pub fn this_build() -> Option<Stamp> {
    static BUILD: LazyLock<Option<Stamp>> = LazyLock::new(|| {
        Some(Stamp::of_metadata(&std::env::current_exe().ok()?)).filter(|&stamp| stamp != Stamp::Missing)
    });
    *BUILD
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_holds_through_comments_and_not_through_values() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let stamp_after = |text: &str| fs::write(&file, text).map(|()| Stamp::of_table(file.path())).unwrap();
        let first = stamp_after("[package]\nname = \"a\"\n");
        assert_eq!(stamp_after("# Ours.\n[package]\nname   = 'a'\n"), first);
        for changed in ["[package]\nname = \"b\"\n", "[package"] {
            assert!(stamp_after(changed).holds(file.path()) && !first.holds(file.path()), "{changed}");
        }
    }
}

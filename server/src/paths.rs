//! Paths as `opaque-insight` wants them, and where our own files go.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use opaque_insight::manifest;

/// `path` made absolute, with symbolic links resolved as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = absolute.ancestors().find_map(|existing| {
        let mut resolved = dunce::canonicalize(existing).ok()?;
        resolved.extend(absolute.strip_prefix(existing).ok()?);
        Some(resolved)
    });
    resolved.unwrap_or(absolute)
}

/// `path` itself, if it is a folder.
pub fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|_| !path.is_dir()).unwrap_or(path).to_owned()
}

/// The folder for all that we can make again: saved answers, target folders, std's sources.
pub fn cache_dir() -> PathBuf {
    let chosen = env::var_os("OPAQUE_LSP_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    resolve(&chosen.unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(env::temp_dir).join("opaque-lsp")))
}

/// Whether `path` is a source of std or of a downloaded crate, which is read as a part of the user's project.
pub fn is_library(path: &Path) -> bool {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")));
    let is_downloaded = cargo_home
        .is_some_and(|home| ["registry", "git"].iter().any(|kind| path.starts_with(resolve(&home.join(kind)))));
    is_downloaded || path.starts_with(cache_dir()) || is_std(path)
}

/// Whether `path` is among the sources of std that a toolchain holds.
pub fn is_std(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with("rustlib/src"))
}

/// The package of a file, or else its folder, if another of `files` has its name.
pub fn qualifier<'a>(file: &Path, files: impl Iterator<Item = &'a Path>) -> Option<String> {
    let mut namesakes = files.filter(|other| *other != file && other.file_name() == file.file_name()).peekable();
    let package = namesakes.peek().map(|_| manifest::package_name(file))?;
    let is_own = namesakes.all(|other| manifest::package_name(other) != package);
    package.filter(|_| is_own).or_else(|| Some(file.parent()?.file_name()?.display().to_string()))
}

/// A hash that is stable for one build of this program, and fit for a file name.
pub fn digest(value: &(impl Hash + ?Sized)) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

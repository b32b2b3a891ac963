//! One spelling for each path, and one way to write a file.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// Resolves symbolic links as far as the path exists.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.components().next_back()) {
        (Some(parent), Some(last)) => without_dots(&canonical(parent).join(last)),
        _ => path.to_owned(),
    })
}

pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

/// Writes a file, and its folder, so that no reader sees half of it.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.persist(path)?;
    Ok(())
}

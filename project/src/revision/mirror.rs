//! A folder in the cache that stands for the whole disk, with a repository's files replaced.
//!
//! What lies beside the repository, and beside each folder above it, is there as a link. So a relative path that leaves
//! the repository, in a manifest, a `#[path]` or a build script, leads where it does from the working tree.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::hash;

/// A copy keeps the revision's build scripts from writing to the working tree. What is larger than this is linked.
const MOST_BYTES_COPIED: u64 = 64 << 20;
const MOST_FILES_COPIED: usize = 4096;

pub(super) struct Mirror {
    top: PathBuf,
    /// A repository has one place, so that its dependencies are built once.
    _lock: File,
}

impl Mirror {
    /// The repository's own folder is left empty.
    pub(super) fn around(repository: &Path, cache: &Path) -> io::Result<Mirror> {
        let folder = cache.join("revisions").join(format!("{:016x}", hash(repository)));
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(crate::cache::LOCK))?;
        lock.lock()?;
        let mirror = Mirror { top: folder.join("files"), _lock: lock };
        remove(&mirror.top)?;
        fs::create_dir_all(mirror.of(repository))?;
        for entry in repository.ancestors().skip(1).flat_map(fs::read_dir).flatten().flatten() {
            let (real, name) = (entry.path(), entry.file_name());
            // Cargo writes to the one, and a build script might to the other.
            if name != "Cargo.lock" && name != ".git" && !repository.starts_with(&real) {
                // Windows may allow no links. Cargo then names the dependency that it misses.
                _ = link(&real, &mirror.of(&real));
            }
        }
        Ok(mirror)
    }

    pub(super) fn top(&self) -> &Path {
        &self.top
    }

    /// What stands for an absolute path.
    pub(super) fn of(&self, real: &Path) -> PathBuf {
        let mut path = self.top.clone();
        path.extend(real.components().filter(|part| matches!(part, Component::Normal(_))));
        path
    }

    /// Removes what stands for `real`, and has `write` put something else there. Does nothing if its folder is missing,
    /// or is a link that leads out of the mirror.
    pub(super) fn replace(&self, real: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let path = self.of(real);
        let folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
        if folder.is_some_and(|folder| folder.starts_with(&self.top)) {
            remove(&path).and_then(|()| write(&path))
        } else {
            Ok(())
        }
    }

    /// Brings a file or folder of the working tree along, unless the revision has its own, or it is a target folder.
    pub(super) fn add(&self, real: &Path) -> io::Result<()> {
        if self.of(real).symlink_metadata().is_ok() || real.join("CACHEDIR.TAG").exists() || self.top.starts_with(real)
        {
            return Ok(());
        }
        let walk = WalkDir::new(real).follow_root_links(false).into_iter().flatten();
        let entries = Vec::from_iter(walk.take(MOST_FILES_COPIED + 1));
        let bytes: u64 = entries.iter().filter_map(|entry| Some(entry.metadata().ok()?.len())).sum();
        self.replace(real, |copy| {
            if entries.len() > MOST_FILES_COPIED || bytes > MOST_BYTES_COPIED {
                return link(real, copy);
            }
            entries.iter().try_for_each(|entry| match (entry.file_type(), self.of(entry.path())) {
                (kind, copy) if kind.is_dir() => fs::create_dir(copy),
                (kind, copy) if kind.is_file() && fs::copy(entry.path(), &copy).is_ok() => Ok(()),
                // A link, a socket, or a file that we may not read.
                (_, copy) => link(entry.path(), &copy),
            })
        })
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        _ = remove(&self.top);
    }
}

/// A link is removed, and not followed.
fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        // Windows counts a link to a folder as a folder.
        Ok(_) => fs::remove_file(path).or_else(|_| fs::remove_dir(path)),
        Err(_) => Ok(()),
    }
}

#[cfg(unix)]
fn link(real: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(real, at)
}

#[cfg(windows)]
fn link(real: &Path, at: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if real.is_dir() { symlink_dir(real, at) } else { symlink_file(real, at) }
}

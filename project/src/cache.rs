//! Keeps the cache folder under a size, by deleting what has gone unused for longest.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

/// The folders whose entries are each deleted whole. The user may have named a cache folder that holds other things too.
const SHELVES: [&str; 7] = ["answers", "explanations", "interfaces", "revisions", "rust-src", "rustc", "targets"];
/// How the folder of each embedded std begins.
pub const EMBEDDED: &str = "embedded-";
/// In an entry that is a folder. Whoever uses the entry holds it.
pub(crate) const LOCK: &str = "lock";
const LAST_PRUNING: &str = "pruned";
/// Measuring reads every file's size, so it waits this long, unless a project is new.
const PRUNING_INTERVAL: Duration = Duration::from_secs(3600);
const DEFAULT_LIMIT_MIB: u64 = 4096;

struct Entry {
    path: PathBuf,
    bytes: u64,
    used: Option<SystemTime>,
}

/// In bytes.
pub fn limit() -> u64 {
    let chosen = std::env::var("OPAQUE_LSP_CACHE_LIMIT").ok().and_then(|it| it.parse().ok());
    chosen.unwrap_or(DEFAULT_LIMIT_MIB).saturating_mul(1 << 20)
}

pub(crate) fn size(cache: &Path) -> u64 {
    entries(cache).map(|it| it.bytes).sum()
}

/// Marks an entry as used now. No process deletes it while the result lives.
pub(crate) fn lease(entry: &Path) -> io::Result<File> {
    fs::create_dir_all(entry)?;
    let lock = File::options().create(true).truncate(false).read(true).write(true).open(entry.join(LOCK))?;
    lock.lock_shared()?;
    lock.set_modified(SystemTime::now())?;
    Ok(lock)
}

pub fn prune_if_due(cache: &Path) {
    let modified = |name: &str| cache.join(name).metadata().and_then(|it| it.modified()).ok();
    let is_recent = |last: SystemTime| {
        last.elapsed().is_ok_and(|age| age < PRUNING_INTERVAL)
            && ["revisions", "targets"].into_iter().all(|shelf| modified(shelf) <= Some(last))
    };
    if !modified(LAST_PRUNING).is_some_and(is_recent) {
        prune(cache, limit());
        // A cache that cannot be written does not grow either.
        _ = fs::write(cache.join(LAST_PRUNING), "\n");
    }
}

fn prune(cache: &Path, limit: u64) {
    let mut all = Vec::from_iter(entries(cache));
    all.sort_by_key(|it| it.used);
    let mut total: u64 = all.iter().map(|it| it.bytes).sum();
    for entry in all {
        if total > limit && remove_unless_used(&entry.path).is_ok() {
            total -= entry.bytes;
        }
    }
}

fn remove_unless_used(entry: &Path) -> io::Result<()> {
    if !entry.is_dir() {
        return fs::remove_file(entry);
    }
    let lock = File::options().create(true).append(true).read(true).open(entry.join(LOCK))?;
    lock.try_lock()?;
    fs::remove_dir_all(entry)
}

fn entries(cache: &Path) -> impl Iterator<Item = Entry> {
    let within = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let embedded = within(cache).filter(|it| it.file_name().to_string_lossy().starts_with(EMBEDDED));
    let shelved = SHELVES.into_iter().flat_map(move |shelf| within(&cache.join(shelf)));
    let ours = shelved.chain(embedded).filter(|it| it.file_type().is_ok_and(|kind| !kind.is_symlink()));
    ours.map(|it| it.path()).filter(|path| is_named_by_us(path)).map(|path| {
        let files = WalkDir::new(&path).into_iter().flatten().filter_map(|it| it.metadata().ok());
        let last_use = |file: &Metadata| file.modified().ok().max(file.accessed().ok());
        let files = files.filter(Metadata::is_file);
        let (bytes, used) =
            files.fold((0, None), |(bytes, used), file| (bytes + file.len(), last_use(&file).max(used)));
        Entry { path, bytes, used }
    })
}

/// Each name ends in a hash, but for the releases of std's sources.
fn is_named_by_us(entry: &Path) -> bool {
    let stem = if entry.is_dir() { entry.file_name() } else { entry.file_stem() };
    let digits = stem.unwrap_or_default().to_string_lossy().chars().rev().take_while(char::is_ascii_hexdigit).count();
    digits >= 6 || entry.parent().is_some_and(|shelf| shelf.ends_with("rust-src")) && entry.join("conda-meta").is_dir()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_go_first_and_none_that_is_in_use_or_not_ours() {
        let cache = tempfile::tempdir().unwrap();
        let files = [
            "targets/notes/todo.txt",
            "targets/open-00000000000000a1/build/a",
            "revisions/00000000000000a2/files/b",
            "interfaces/00000000000000a3",
            "targets/new-00000000000000a4/build/c",
        ];
        let _open = lease(&cache.path().join("targets/open-00000000000000a1")).unwrap();
        for (minutes, name) in (1..).zip(files) {
            let path = cache.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let file = File::create(path).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() + Duration::from_secs(minutes * 60)).unwrap();
        }
        assert_eq!(size(cache.path()), 400);
        prune(cache.path(), 250);
        assert_eq!(files.map(|name| cache.path().join(name).exists()), [true, true, false, false, true]);
    }

    #[test]
    fn an_old_entry_that_was_read_lately_stays() {
        let cache = tempfile::tempdir().unwrap();
        fs::create_dir(cache.path().join("interfaces")).unwrap();
        let days_ago = |days: u64| SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        let paths = [("00000000000000a1", 9, 1), ("00000000000000a2", 5, 5)].map(|(name, written, read)| {
            let path = cache.path().join("interfaces").join(name);
            let file = File::create(&path).unwrap();
            file.set_len(100).unwrap();
            file.set_times(fs::FileTimes::new().set_modified(days_ago(written)).set_accessed(days_ago(read))).unwrap();
            path
        });
        prune(cache.path(), 150);
        assert_eq!(paths.map(|path| path.exists()), [true, false]);
    }
}

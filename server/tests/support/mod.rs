//! A folder to work in, and an editor and a shell to work with.

mod editor;
mod shell;
mod transport;

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

pub use self::editor::{Editor, Setup, hidden_type_in};
pub use self::shell::Finished;

/// Only a hang takes this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(180);

/// Compiles under the old solver, and needs an annotation under the next one.
pub const COUNTER: &str = "\
pub fn counter(n: u32) -> impl std::ops::Deref<Target = u32> {
    let value = if n == 0 { 0 } else { *counter(n - 1) + 1 };
    Box::new(value)
}
";

/// Both solvers reject this, with E0277.
pub const UNMET_BOUND: &str = "pub trait Ripe {}\npub fn fruit() -> impl Ripe { 1u8 }\n";

pub const MANIFEST: &str = "[package]\nname = \"plot\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[workspace]\n";

/// Of a package with no workspace of its own. `more` follows its `[package]` table.
pub fn manifest_of(name: &str, more: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{more}\n")
}

/// What the tests of one run share, so that rustc is probed and std's interface is saved only once. The first process to use it
/// empties it.
static SHARED_CACHE: LazyLock<(PathBuf, File)> = LazyLock::new(|| {
    // Not in the target folder, where Cargo would take the copy of a revision for a member of our workspace.
    let name = format!(
        "opaque-lsp-tests-{:x}",
        BuildHasherDefault::<DefaultHasher>::new().hash_one(env!("CARGO_TARGET_TMPDIR"))
    );
    let folder = dunce::canonicalize(std::env::temp_dir()).unwrap().join(name);
    let lock = File::create(folder.with_extension("lock")).unwrap();
    if lock.try_lock().is_ok() {
        _ = fs::remove_dir_all(&folder);
        lock.unlock().unwrap();
    }
    lock.lock_shared().unwrap();
    (folder, lock)
});

/// A temporary project. Files are named relative to it.
pub struct Folder {
    root: PathBuf,
    cache: PathBuf,
    temporary: TempDir,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let temporary = TempDir::new().unwrap();
        let root = dunce::canonicalize(temporary.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        let folder = Folder { root, cache: SHARED_CACHE.0.clone(), temporary };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn package(files: &[(&str, &str)]) -> Folder {
        Folder::with(&[&[("Cargo.toml", MANIFEST)], files].concat())
    }

    /// A copy of a workspace in `test-fixtures/workspaces`.
    pub fn workspace(name: &str) -> Folder {
        let folder = Folder::with(&[]);
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../test-fixtures/workspaces").join(name), &folder.root);
        folder
    }

    /// For a test that looks into the cache, or needs a first start.
    pub fn with_own_cache(self) -> Folder {
        Folder { cache: self.temporary.path().join("cache"), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// A name with a scheme, such as `untitled:1`, is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { Url::from_file_path(self.path(name)).unwrap().into() }
    }

    pub fn cache(&self) -> PathBuf {
        self.cache.clone()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in {name}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Written by another process: while we held it open, a thread that forks could keep it from being run.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        let write = "mkdir -p \"$(dirname \"$1\")\" && printf '#!/bin/sh\\n%s\\n' \"$2\" > \"$1\" && chmod +x \"$1\"";
        let mut shell = Command::new("/bin/sh");
        assert!(shell.args(["-c", write, "sh", name, body]).current_dir(&self.root).status().unwrap().success());
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn rename(&self, old: &str, new: &str) {
        fs::rename(self.path(old), self.path(new)).unwrap();
    }

    /// The binary, free of the variables by which a developer's shell would steer it.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_opaque-lsp"));
        command.current_dir(&self.root).env("OPAQUE_LSP_CACHE_DIR", self.cache());
        let of_rustc = ["RUST_SRC_PATH", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_BOOTSTRAP"];
        for variable in of_rustc.into_iter().chain(["CLICOLOR_FORCE", "OPAQUE_LSP_LOG", "OPAQUE_LSP_CACHE_LIMIT"]) {
            command.env_remove(variable);
        }
        command
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "target") {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// `None` once the process has ended.
pub fn inspect<T>(id: u32, look: impl FnOnce(&Process) -> T) -> Option<T> {
    let (mut system, id) = (System::new(), Pid::from_u32(id));
    let details = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, details);
    system.process(id).filter(|process| process.status() != ProcessStatus::Zombie).map(look)
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "no `{part}` in:\n{}", text.as_ref());
}

pub fn git(folder: &Folder, arguments: &[&str]) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let output = Command::new("git").current_dir(folder.path("")).args(identity).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

//! One file in an editor, and the real compiler.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use opaque_insight::{Cancel, Edition, Fix, Opaque, Options, Problem, Rules, Scope, Solver, Workspace};
use tempfile::TempDir;

/// Marks a place to ask about.
pub const CURSOR: &str = "/*^*/";

pub struct Editor {
    pub workspace: Workspace,
    pub path: PathBuf,
    pub text: String,
    folder: TempDir,
}

/// Runs a test on a thread with the stack that a workspace needs.
pub fn with_editor(test: impl FnOnce(&mut Editor) + Send) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(Workspace::STACK_SIZE);
        let outcome = thread.spawn_scoped(scope, || test(&mut Editor::new())).unwrap().join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    });
}

impl Editor {
    fn new() -> Editor {
        let folder = TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let workspace = Workspace::open(&root, options_in(&root, ""), Cancel::default(), Arc::new(|_| {})).unwrap();
        Editor { workspace, path: root.join("case.rs"), text: String::new(), folder }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap()
    }

    /// What the `//@ name: value` lines of a program ask for.
    pub fn options(&self, text: &str) -> Options {
        options_in(self.folder(), text)
    }

    /// Shows a program, under its own options. Gives the offsets of its cursors.
    pub fn show(&mut self, program: &str) -> Vec<usize> {
        self.workspace.set_options(self.options(program)).unwrap();
        self.type_in(&program.replace(CURSOR, ""));
        program.match_indices(CURSOR).enumerate().map(|(earlier, (at, _))| at - earlier * CURSOR.len()).collect()
    }

    pub fn type_in(&mut self, text: &str) {
        self.text = text.to_owned();
        self.workspace.set_text(&self.path, text);
    }

    pub fn reveal(&mut self) -> Vec<Opaque> {
        self.workspace.reveal(Scope::File(&self.path)).unwrap()
    }

    pub fn problems(&mut self) -> Vec<Problem> {
        self.workspace.problems(Scope::File(&self.path)).unwrap()
    }

    pub fn problems_with_fixes(&mut self) -> Vec<Problem> {
        let mut problems = self.problems();
        opaque_fixes::add_fixes(&mut self.workspace, &mut problems).unwrap();
        problems
    }

    /// Line and column, from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1)
    }

    pub fn fixed(&self, fix: &Fix) -> String {
        let mut edits: Vec<_> = fix.edits.iter().collect();
        edits.sort_by_key(|edit| edit.span.range.start);
        let mut text = self.text.clone();
        for edit in edits.into_iter().rev() {
            assert_eq!(edit.span.path, self.path);
            text.replace_range(edit.span.range.clone(), &edit.text);
        }
        text
    }

    /// rustc's complaints, if it rejects the program.
    pub fn rustc(&self, program: &str, solver: Solver) -> Result<(), String> {
        let file = self.folder.path().join("for_rustc.txt");
        std::fs::write(&file, program).unwrap();
        let output = Command::new("rustc")
            .env("RUSTC_BOOTSTRAP", "1")
            .arg(&file)
            .args(["--crate-type=lib", "--emit=metadata", "--cap-lints=allow", "--edition"])
            .arg(header(program, "edition").unwrap_or("2024"))
            .arg(if solver == Solver::Next { "-Znext-solver=globally" } else { "-Znext-solver=coherence" })
            .arg("--out-dir")
            .arg(self.folder.path())
            .output()
            .expect("these tests need rustc");
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
    }
}

fn options_in(folder: &Path, program: &str) -> Options {
    fn parse<T: serde::de::DeserializeOwned>(program: &str, name: &str) -> Option<T> {
        header(program, name).map(|value| serde_json::from_value(value.into()).unwrap())
    }
    Options {
        edition: parse::<Edition>(program, "edition"),
        rules: parse(program, "rules").unwrap_or(Rules::Auto),
        solver: parse(program, "solver").or(Some(Solver::Old)),
        embedded_std: true,
        cache_dir: Some(folder.join("cache")),
        ..Options::default()
    }
}

fn header<'a>(program: &'a str, name: &str) -> Option<&'a str> {
    program.lines().find_map(|line| line.strip_prefix("//@ ")?.strip_prefix(name)?.strip_prefix(": "))
}

/// Gives a function that tells how often this thread has panicked since, whether or not the panic was caught.
pub fn count_panics_of_this_thread() -> impl Fn() -> usize {
    let (thread, count) = (std::thread::current().id(), Arc::new(AtomicUsize::new(0)));
    let (earlier_hook, counted) = (std::panic::take_hook(), count.clone());
    std::panic::set_hook(Box::new(move |info| {
        counted.fetch_add(usize::from(std::thread::current().id() == thread), Ordering::Relaxed);
        earlier_hook(info);
    }));
    move || count.load(Ordering::Relaxed)
}

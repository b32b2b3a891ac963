//! What is offered for each program in `cases`, on the embedded standard library.
//!
//! The answers are in the snapshot beside it; run with `INSTA_UPDATE=always` to rewrite them, and read the difference.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use opaque_insight::{Cancel, Fix, Options, Scope, Solver, Workspace};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

/// Marks a place to ask about.
const CURSOR: &str = "/*^*/";

struct Case<'a> {
    workspace: &'a mut Workspace,
    path: PathBuf,
    text: String,
    cursors: Vec<usize>,
}

/// Each program has one problem, so rustc must accept it under both solvers after any one fix.
#[test]
fn fixes() {
    check("fixes", |case| {
        let fixes = case.fixes();
        assert!(!fixes.is_empty(), "no fix for\n{}", case.text);
        fixes.iter().map(|fix| case.compiled(fix, &[Solver::Old, Solver::Next])).collect()
    });
}

/// No edit keeps what these programs do, so each gets guesses, or nothing.
#[test]
fn unproved() {
    check("unproved", |case| {
        let fixes = case.fixes();
        assert!(fixes.iter().all(|fix| !fix.is_preferred), "{fixes:#?} for\n{}", case.text);
        fixes.iter().fold(format!("{} offered\n", fixes.len()), |text, fix| text + &case.compiled(fix, &[Solver::Old]))
    });
}

/// Each fix leaves another culprit.
#[test]
fn partial() {
    check("partial", |case| case.fixes().iter().map(|fix| case.shown(fix)).collect());
}

#[test]
fn rewrites() {
    check("rewrites", |case| {
        let mut text = String::new();
        for offset in case.cursors.clone() {
            writeln!(text, "on line {}", case.text[..offset].lines().count()).unwrap();
            for fix in opaque_fixes::rewrites(case.workspace, &case.path, offset..offset).unwrap() {
                text += &case.compiled(&fix, &[Solver::Old]);
            }
        }
        text
    });
}

fn check(topic: &str, question: impl Fn(&mut Case<'_>) -> String + Sync) {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(topic);
    let mut programs: Vec<_> = cases.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    assert!(!programs.is_empty());
    let run = || {
        let temporary = tempfile::tempdir().unwrap();
        let folder = dunce::canonicalize(temporary.path()).unwrap();
        let mut workspace =
            Workspace::open(&folder, options("", &folder), Cancel::default(), Arc::new(|_| {})).unwrap();
        for file in &programs {
            let program = std::fs::read_to_string(file).unwrap();
            let cursors =
                program.match_indices(CURSOR).enumerate().map(|(nth, (at, _))| at - nth * CURSOR.len()).collect();
            let (path, text) = (folder.join("case.rs"), program.replace(CURSOR, ""));
            workspace.set_options(options(&text, &folder)).unwrap();
            workspace.set_text(&path, &text);
            let answer = question(&mut Case { workspace: &mut workspace, path, text, cursors });
            insta::with_settings!({snapshot_path => &cases, prepend_module_to_snapshot => false, omit_expression => true}, {
                insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), answer);
            });
        }
    };
    std::thread::scope(|scope| {
        drop(std::thread::Builder::new().stack_size(Workspace::STACK_SIZE).spawn_scoped(scope, run))
    });
}

/// What the `//@ name: value` lines of a program ask for.
fn options(program: &str, folder: &Path) -> Options {
    fn parse<T: serde::de::DeserializeOwned>(program: &str, name: &str) -> Option<T> {
        let value = program.lines().find_map(|line| line.strip_prefix("//@ ")?.strip_prefix(name)?.strip_prefix(": "));
        value.map(|value| serde_json::from_value(value.into()).unwrap())
    }
    Options {
        edition: parse(program, "edition"),
        rules: parse(program, "rules").unwrap_or_default(),
        solver: parse(program, "solver").or(Some(Solver::Old)),
        embedded_std: true,
        cache_dir: Some(folder.join("cache")),
        ..Options::default()
    }
}

impl Case<'_> {
    fn fixes(&mut self) -> Vec<Fix> {
        let mut problems = self.workspace.problems(Scope::File(&self.path)).unwrap();
        assert!(!problems.is_empty(), "no problem in\n{}", self.text);
        opaque_fixes::add_fixes(self.workspace, &mut problems).unwrap();
        problems.into_iter().flat_map(|problem| problem.fixes).collect()
    }

    fn fixed(&self, fix: &Fix) -> String {
        let mut edits = Vec::from_iter(&fix.edits);
        edits.sort_by_key(|edit| edit.span.range.start);
        let mut text = self.text.clone();
        edits.into_iter().rev().for_each(|edit| text.replace_range(edit.span.range.clone(), &edit.text));
        text
    }

    /// A fix's title, and the lines that it makes.
    fn shown(&self, fix: &Fix) -> String {
        let fixed = self.fixed(fix);
        let [old, new] = [&self.text, &fixed].map(|text| Vec::from_iter(text.lines()));
        let changes =
            capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().flat_map(|it| it.iter_changes(&old, &new));
        let title = format!("{} {}\n", if fix.is_preferred { "*" } else { "-" }, fix.title);
        changes.filter(|it| it.tag() == ChangeTag::Insert).fold(title, |text, line| text + "    " + line.value() + "\n")
    }

    /// As [`Self::shown`], once rustc has accepted the result.
    fn compiled(&self, fix: &Fix, solvers: &[Solver]) -> String {
        let (file, fixed) = (self.path.with_file_name("fixed.txt"), self.fixed(fix));
        std::fs::write(&file, &fixed).unwrap();
        let edition = options(&fixed, &file).edition.map_or(2024, |edition| edition.year());
        for &solver in solvers {
            let mut rustc = Command::new("rustc");
            rustc.env("RUSTC_BOOTSTRAP", "1").arg(&file).arg("--out-dir").arg(file.with_file_name(""));
            rustc.args(["--crate-type=lib", "--emit=metadata", "--cap-lints=allow", &format!("--edition={edition}")]);
            rustc.arg(if solver == Solver::Next { "-Znext-solver=globally" } else { "-Znext-solver=coherence" });
            let output = rustc.output().expect("these tests need rustc");
            let complaints = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.success(),
                "after \"{}\", the {solver} solver rejects\n{fixed}\n{complaints}",
                fix.title
            );
        }
        self.shown(fix)
    }
}

//! The `api` command.

use crate::support::{Folder, assert_has, git};

const SNAPSHOT: &str = include_str!("fixtures/api-format-1.txt");
const LIBRARY: &str = "
mod inner {
    pub async fn fetch(id: u8) -> u8 { super::settle().await; id }
    pub fn unreachable() -> impl Sized {}
}
pub use inner::fetch;
async fn settle() {}
pub fn wrap<T>(value: T) -> impl Sized { value }
pub fn ignore<T>(_value: T) -> impl Sized {}
pub fn length(text: &str) -> impl Copy + use<> { text.len() }
#[doc(hidden)]
pub fn internal() -> impl Sized {}
pub trait Store { fn load(&self) -> impl Future<Output = u8> + Send; }
";

fn library() -> Folder {
    let manifest = "[package]\nname = \"shop\"\nedition = \"2024\"\n";
    Folder::with(&[("Cargo.toml", manifest), ("src/lib.rs", LIBRARY), ("api.txt", SNAPSHOT)])
}

/// The status and the output of a comparison with the snapshot, after one edit.
fn after(old: &str, new: &str, flags: &[&str]) -> (i32, String) {
    let folder = library();
    folder.replace("src/lib.rs", old, new);
    let run = folder.run(&[&["api", "--against=api.txt", "--format=short"], flags].concat());
    (run.status, run.stdout)
}

#[test]
fn a_snapshot_stays_the_same_when_code_moves_or_a_body_changes() {
    let folder = library();
    assert_eq!(folder.run(&["api"]).stdout, SNAPSHOT);
    folder.replace("src/lib.rs", "async fn settle() {}", "\n\nasync fn settle() { let _count = 1u8; }");
    folder.replace("src/lib.rs", "text.len()", "text.is_empty()");
    assert_eq!(folder.run(&["api"]).stdout, SNAPSHOT);
    assert_eq!(folder.run(&["api", "--against", "api.txt"]).status, 0);
}

#[test]
fn what_breaks_callers_fails_on_its_guilty_line() {
    let (status, lost) =
        after("fn settle() {}", "fn settle() { let _held = std::rc::Rc::new(1); async {}.await }", &[]);
    assert_eq!(status, 1);
    assert_has(lost, "src/lib.rs:7:25: error[api-lost-auto-trait]: `shop::fetch` is no longer `Send`");

    let (status, stricter) = after("(_value: T) -> impl Sized {}", "(_value: T) -> impl Sized { _value }", &[]);
    assert_eq!(status, 1);
    assert_has(stricter, "error[api-stricter-condition]: `shop::ignore` is now `Send` only if `T: Send`");

    let (status, captured) = after(" + use<>", "", &[]);
    assert_eq!(status, 1);
    assert_has(captured, "error[api-new-capture]: `shop::length`");
}

#[test]
fn a_gain_is_a_note_and_an_unknown_fails_only_if_strict() {
    let (status, gained) = after("{ value }", "{ drop(value) }", &[]);
    assert_eq!(status, 0);
    assert_has(gained, "note[api-gain]: `shop::wrap`");

    let (status, unknown) = after("text.len()", "missing(text)", &[]);
    assert_eq!(status, 0);
    assert_has(unknown, "warning[api-unknown]: `shop::length`");
    assert_eq!(after("text.len()", "missing(text)", &["--strict"]).0, 1);
}

#[test]
fn a_damaged_or_newer_snapshot_is_refused() {
    let folder = library();
    let cases = [(SNAPSHOT.replace("format 1", "format 2"), "newer"), (SNAPSHOT.replace("\nend", ""), "cut short")];
    for (text, complaint) in cases {
        folder.write("api.txt", text);
        let run = folder.run(&["api", "--against", "api.txt"]);
        assert_eq!(run.status, 2);
        assert_has(run.stderr, complaint);
    }
}

#[test]
fn a_revision_is_read_without_touching_the_working_tree_or_the_index() {
    let folder = library();
    for step in [&["init"][..], &["add", "."], &["commit", "--message=first"]] {
        git(&folder, step);
    }
    folder.replace("src/lib.rs", "text.len()", "text.as_ptr()");
    let state = || (std::fs::read(folder.path(".git/index")).unwrap(), folder.read("src/lib.rs"));
    let before = state();
    assert_eq!(folder.run(&["api", "--against-rev", "HEAD"]).status, 1);
    assert_eq!(state(), before);
    let missing = folder.run(&["api", "--against-rev=--no-such"]);
    assert_eq!(missing.status, 2);
    assert_has(missing.stderr, "cannot read the revision");
}

#[test]
fn a_new_capture_is_narrowed_again_unless_the_hidden_type_needs_it() {
    let folder = library();
    let fix = || folder.run(&["api", "--against=api.txt", "--fix"]).status;
    folder.replace("src/lib.rs", " + use<>", "");
    assert_eq!((fix(), folder.read("src/lib.rs").as_str()), (0, LIBRARY));

    folder.replace("src/lib.rs", " + use<> { text.len() }", " { text }");
    let borrowing = folder.read("src/lib.rs");
    assert_eq!((fix(), folder.read("src/lib.rs")), (1, borrowing));
}

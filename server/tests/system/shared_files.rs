//! A file that several crates include.

use serde_json::{Value, json};

use crate::support::{Editor, Folder, assert_has, manifest_of};

const SHARED: &str = "pub fn seed() -> impl Send { crate::SEED }\n";
const SOUND: &str = "mod shared;\nconst SEED: u8 = 0;\nfn main() {}\n";
const UNSOUND: &str = "mod shared;\nconst SEED: *const u8 = &0;\nfn main() {}\n";

#[track_caller]
fn wait_for_the_error(editor: &mut Editor<'_>, file: &str, in_crate: &str) {
    let shown = editor.wait_for_diagnostics(file, |shown| !shown.is_empty());
    assert_eq!(shown.len(), 1);
    assert_has(shown[0]["message"].as_str().unwrap(), "is not `Send`");
    assert_has(
        shown[0]["message"].as_str().unwrap(),
        &format!("2 crates include this file, and this is so in {in_crate}"),
    );
}

#[test]
fn a_module_of_a_library_and_a_binary_is_checked_in_both() {
    let folder = Folder::package(&[("src/lib.rs", SOUND), ("src/main.rs", UNSOUND), ("src/shared.rs", SHARED)]);
    for path in [".", "src/shared.rs"] {
        let checked = folder.json(&["check", path]);
        assert_eq!(checked["diagnostics"].as_array().unwrap().len(), 1, "{path}");
    }
    assert_eq!(folder.json(&["check", "src/shared.rs"])["coverage"], json!({ "checked": 1, "skipped": [] }));
    assert_eq!(folder.run(&["explain", "src/shared.rs:1:31"]).status, 1);

    let mut editor = folder.editor();
    editor.open("src/shared.rs");
    wait_for_the_error(&mut editor, "src/shared.rs", "`plot` (main.rs)");
    editor.replace("src/shared.rs", "crate::SEED", "crate::SEED as usize");
    assert!(editor.diagnostics("src/shared.rs").is_empty());
    editor.replace("src/shared.rs", " as usize", "");
    assert_eq!(editor.diagnostics("src/shared.rs").len(), 1);
}

#[test]
fn a_problem_of_both_crates_is_reported_once() {
    let folder = Folder::package(&[("src/lib.rs", UNSOUND), ("src/main.rs", UNSOUND), ("src/shared.rs", SHARED)]);
    let problems = folder.json(&["check"])["diagnostics"].take();
    assert_eq!(problems.as_array().unwrap().len(), 1);
    assert!(!problems.to_string().contains("crates include"));
}

#[test]
fn a_file_that_another_member_names_by_its_path_is_checked_there_too() {
    let folder = Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"east\", \"west\"]\nresolver = \"3\""),
        ("east/Cargo.toml", &manifest_of("east", "")),
        ("east/src/lib.rs", SOUND),
        ("east/src/shared.rs", SHARED),
        ("west/Cargo.toml", &manifest_of("west", "")),
        ("west/src/lib.rs", &format!("#[path = \"../../east/src/shared.rs\"]\n{UNSOUND}")),
    ]);
    let mut editor = folder.editor_with(json!({ "diagnostics": { "workspace": false } }));
    editor.open("east/src/shared.rs");
    wait_for_the_error(&mut editor, "east/src/shared.rs", "`west` (lib.rs)");
    folder.replace("west/src/lib.rs", "*const u8 = &0", "u8 = 0");
    editor.wait_for_diagnostics("east/src/shared.rs", <[Value]>::is_empty);
}

#[test]
fn a_module_of_two_tests_is_checked_in_both() {
    let files = [("src/lib.rs", ""), ("tests/a.rs", SOUND), ("tests/b.rs", UNSOUND), ("tests/shared/mod.rs", SHARED)];
    let folder = Folder::package(&files);
    let mut editor = folder.editor();
    editor.open("tests/shared/mod.rs");
    wait_for_the_error(&mut editor, "tests/shared/mod.rs", "`b` (b.rs)");
}

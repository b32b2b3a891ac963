//! `verify` tells all that rustc said, and what it did not get to.

use serde_json::json;

use crate::support::{Folder, assert_has, manifest_of};

const SOUND: &str = "pub fn one() -> impl Copy { 1u8 }\n";
const MISTYPED: &str = "pub fn two() -> u8 { true }\n";

/// `app` uses `api`, which uses `store`.
fn layers(store: &str, api: &str) -> Folder {
    let using =
        |name: &str, used: &str| manifest_of(name, &format!("[dependencies]\n{used} = {{ path = \"../{used}\" }}"));
    Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"app\", \"api\", \"store\"]\nresolver = \"3\""),
        ("store/Cargo.toml", &manifest_of("store", "")),
        ("store/src/lib.rs", store),
        ("api/Cargo.toml", &using("api", "store")),
        ("api/src/lib.rs", api),
        ("app/Cargo.toml", &using("app", "api")),
        ("app/src/main.rs", "fn main() {}"),
    ])
}

#[test]
fn an_error_in_another_module_is_told_at_its_place() {
    let folder = Folder::package(&[("src/lib.rs", "mod a; mod b;"), ("src/a.rs", SOUND), ("src/b.rs", MISTYPED)]);
    let expected = "rejects the code: mismatched types: expected `u8`, found `bool` (src/b.rs:1:22)";
    assert_has(folder.run(&["verify", "src/a.rs"]).stdout, expected);

    let mut editor = folder.editor_with(json!({ "compareSolvers": false }));
    editor.open("src/a.rs");
    editor.execute(&json!({ "command": "opaque-lsp.verify", "arguments": [folder.uri("src/a.rs")] }));
    editor.wait_for_message(expected);
    let shown = editor.wait_for_diagnostics("src/b.rs", |shown| shown.len() == 1);
    assert_has(shown[0]["message"].as_str().unwrap(), "expected `u8`, found `bool`");
}

#[test]
fn an_error_in_a_dependency_is_told_once_with_the_crates_that_it_keeps_rustc_from() {
    let folder = layers(MISTYPED, SOUND);
    let of_one = folder.run(&["verify", "api", "--solver=old"]).stdout;
    assert_has(&of_one, "found `bool` (store/src/lib.rs:1:22); it did not reach `api`, `app (bin)`");

    let of_all = folder.json(&["verify", "--solver=old"]);
    assert_eq!(of_all["reached"], json!(["store"]));
    assert_eq!(of_all["unreached"].as_array().unwrap().len(), 2);
    let [error] = &of_all["verdicts"][0]["rustc"].as_array().unwrap()[..] else { panic!("{of_all:#}") };
    assert_eq!([&error["file"], &error["label"]], ["store/src/lib.rs", "expected `u8`, found `bool`"]);
}

#[test]
fn only_the_crates_that_rustc_checked_are_said_to_be_accepted() {
    let verified = layers(SOUND, MISTYPED).run(&["verify", "store/src/lib.rs", "--solver=old"]);
    assert_has(verified.stdout, "accepts `store`; it did not reach `api`, `app (bin)`; it agrees on 1 of 1");
}

#[test]
fn a_file_is_compiled_in_each_crate_that_includes_it() {
    let folder = Folder::package(&[
        ("src/lib.rs", "mod shared; const SEED: u8 = 0;"),
        ("src/main.rs", "mod shared; const SEED: *const u8 = &0; fn main() {}"),
        ("src/shared.rs", "pub fn seed() -> impl Send { crate::SEED }"),
    ]);
    let verified = folder.json(&["verify", "src/shared.rs", "--solver=old"]);
    assert_eq!(verified["verdicts"][0]["rustc"][0]["code"], "E0277");
    assert_eq!((&verified["verdicts"][0]["agreement"], &verified["unreached"]), (&json!("same"), &json!([])));
}

//! An impl counts wherever it stands, in a library as in the user's own code, and however the text is laid out.

use serde_json::json;

use super::{LARDER, package};
use crate::support::Folder;

const PROGRAM: &str = include_str!("../../../../test-fixtures/programs/nested_items/impls_in_bodies.rs");

#[test]
fn in_a_library_with_its_interface_and_without() {
    let folder = package();
    let (library, user) = PROGRAM.split_at(PROGRAM.find("pub fn shapes").unwrap());
    let derived = "pub struct Crock;\npub trait Keep { type As; fn keep(self) -> Self::As; }\n\
        fn derived() { #[derive(seal::Sealed)] struct Lid; }";
    folder.write(LARDER, format!("{library}{derived}"));
    let more = "pub fn kept() -> impl Keep { Crock }\npub fn refused() -> impl Shape { 'x' }";
    folder.write("src/lib.rs", format!("{more}\nuse larder::*;\n{user}"));
    for _ in 0..2 {
        let checked = folder.json(&["check"]);
        let lines = Vec::from_iter(checked["diagnostics"].as_array().unwrap().iter().map(|it| it["line"].clone()));
        assert_eq!((lines, &checked["coverage"]["skipped"]), (vec![json!(2)], &json!([])));
    }
}

#[test]
fn one_that_a_macro_writes_comes_and_goes_with_its_function() {
    let text = "pub trait Shape {}\nmacro_rules! shape { ($ty:ty) => { impl Shape for $ty {} } }\n\
        pub fn byte() -> impl Shape { 1u8 }\n// here\n";
    let folder = Folder::with(&[("a.rs", text)]).with_own_cache();
    let mut editor = folder.editor();
    editor.open("a.rs");
    assert_eq!(editor.diagnostics("a.rs").len(), 1);
    let edits = [
        ("// here", "fn register() { shape!(u8); }", 0),
        ("shape!(u8)", "shape!(u16)", 1),
        ("register() { shape!(u16)", "enrol() { shape!(u8)", 0),
        ("fn enrol() { shape!(u8); }", "", 1),
    ];
    for (old, new, errors) in edits {
        editor.replace("a.rs", old, new);
        assert_eq!(editor.diagnostics("a.rs").len(), errors, "{new}");
    }
}

#[test]
fn one_inside_a_type_is_unknown_and_no_error() {
    let text =
        "pub trait Shape {}\npub struct Row([u8; { impl Shape for u8 {} 1 }]);\npub fn byte() -> impl Shape { 1u8 }";
    let checked = Folder::with(&[("a.rs", text)]).json(&["check", "a.rs"]);
    assert_eq!((&checked["diagnostics"], &checked["coverage"]["skipped"][0]["line"]), (&json!([]), &json!(3)));
}

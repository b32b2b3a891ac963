//! A session on a workspace with two crates, a crates.io dependency, a build script and a derive macro.

use serde_json::json;

use crate::support::{COUNTER, Folder, assert_has};

const HARVEST: &str = "harvest/src/lib.rs";
const MARKET: &str = "market/src/lib.rs";

#[test]
fn open_edit_hover_diagnostics_and_lenses() {
    let folder = Folder::workspace("orchard");
    let mut editor = folder.editor();
    editor.open(HARVEST);
    assert_eq!(editor.hidden(HARVEST, "fn pick"), "Either<Apple, u8>");
    assert_eq!(editor.hidden(HARVEST, "fn sticker"), "&'static str");
    assert_eq!(editor.hidden(HARVEST, "fn season"), "i16");
    assert_eq!(editor.hidden(HARVEST, "fn colour"), "char");
    assert_eq!(editor.lenses(HARVEST).len(), 6);
    assert!(editor.diagnostics(HARVEST).is_empty());

    editor.open(MARKET);
    assert_has(editor.hover(MARKET, "delivery").unwrap(), "[Apple; 1]");
    editor.replace(HARVEST, "[fruit]", "(fruit, 'x')");
    assert_has(editor.hover(MARKET, "delivery").unwrap(), "(Apple, char)");

    editor.replace(MARKET, "pub fn stall", &format!("{COUNTER}pub fn stall"));
    let [warning] = &editor.diagnostics(MARKET)[..] else { panic!("expected one diagnostic") };
    assert_has(warning["message"].as_str().unwrap(), "needs annotations under the next solver");
    editor.replace(MARKET, "*counter(n - 1) + 1", "n");
    assert!(editor.diagnostics(MARKET).is_empty());

    editor.configure(json!({ "cargo": { "features": ["harvest/heavy"] } }));
    assert_eq!(editor.hidden(HARVEST, "fn weight"), "u64");
    assert_eq!(editor.hidden(HARVEST, "fn crated"), "(T, char)");

    assert_eq!(editor.wait_until_ready("ok")["solver"], "old");
    assert_eq!(editor.messages(), [""; 0]);
    assert!(!folder.path("target").exists());
    editor.quit();
}

#[test]
fn tests_and_dependencies_are_answered_when_they_are_opened() {
    let folder = Folder::workspace("orchard");
    let mut editor = folder.editor();
    editor.open(MARKET);
    assert_eq!(editor.hidden(MARKET, "fn sample"), "f32");
    editor.open("market/tests/opening.rs");
    assert_eq!(editor.hidden("market/tests/opening.rs", "fn shopper"), "Apple");

    editor.open(HARVEST);
    let definitions = editor.list("textDocument/typeDefinition", editor.at_opaque(HARVEST, "fn pick"));
    let library = definitions[0]["uri"].as_str().unwrap();
    assert_has(library, "/either-");
    let path = tower_lsp::lsp_types::Url::parse(library).unwrap().to_file_path().unwrap();
    let text = std::fs::read_to_string(path).unwrap() + "fn added() -> impl Sized { Either::<u8, ()>::Left(1) }";
    editor.open_with(library, &text);
    assert_eq!(editor.hidden(library, "fn added"), "Either<u8, ()>");
    assert!(editor.diagnostics(library).is_empty());
    editor.wait_until_ready("ok");
}

#[test]
fn an_edited_macro_is_built_again() {
    let folder = Folder::workspace("orchard");
    let mut editor = folder.editor();
    editor.open(HARVEST);
    assert_eq!(editor.hidden(HARVEST, "fn sticker"), "&'static str");
    folder.replace("label-derive/src/lib.rs", "&'static str", "usize");
    folder.replace("label-derive/src/lib.rs", "{name:?}", "0");
    editor.changed_on_disk(&["label-derive/src/lib.rs"]);
    assert_eq!(editor.hidden(HARVEST, "fn sticker"), "usize");
}

#[test]
fn a_future_that_a_procedural_macro_writes_stands_at_the_call() {
    let folder = Folder::workspace("orchard");
    folder.replace(HARVEST, "    Apple.label()", "    label_derive::async_errand!()");
    assert_eq!(folder.reveal(&["harvest"])[1], "sticker = {async block@src/lib.rs:19:5}");
}

#[test]
fn the_command_line_selects_as_cargo_does() {
    let folder = Folder::workspace("orchard");
    let harvest = folder.reveal(&["harvest"]);
    assert_eq!(harvest[..2], ["pick = Either<Apple, u8>", "sticker = &'static str"]);
    assert_eq!(harvest[2..], ["season = i16", "colour = char", "weight = u8", "crated = [T; 1]"]);
    assert_eq!(folder.reveal(&["-p", "harvest", "--features", "heavy"])[4], "weight = u64");
    assert_eq!(folder.reveal(&[]).len(), 7);
    assert_eq!(folder.reveal(&["market", "--tests"])[1..], ["sample = f32", "shopper = Apple"]);
    assert_eq!(folder.reveal(&["market/tests/opening.rs"]), ["shopper = Apple"]);
    assert_eq!(folder.json(&["reveal", "market"])["opaques"][0]["file"], "src/lib.rs");
    assert_eq!(folder.json(&["check", "--all-targets"])["diagnostics"], json!([]));
}

#[test]
fn with_project_code_turned_off_what_needs_it_is_unknown_and_no_error() {
    let folder = Folder::workspace("orchard");
    let hidden = folder.reveal(&["harvest", "--no-build-scripts"]);
    assert_eq!(hidden[..3], ["pick = Either<Apple, u8>", "sticker = unknown", "season = unknown"]);
    assert_eq!(folder.json(&["check", "--no-build-scripts"])["diagnostics"], json!([]));
    assert_eq!(folder.reveal(&["harvest", "--no-proc-macros"])[1..3], ["sticker = unknown", "season = i16"]);
}

//! Code actions, and the commands that they carry.

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::support::{COUNTER, Editor, Folder, Setup, assert_has};

#[track_caller]
fn titled<'a>(actions: &'a [Value], part: &str) -> &'a Value {
    let found = actions.iter().find(|action| action["title"].as_str().unwrap().contains(part));
    found.unwrap_or_else(|| panic!("no `{part}` in {:#}", json!(actions)))
}

#[test]
fn a_quick_fix_clears_its_diagnostic() {
    let folder = Folder::with(&[("a.rs", COUNTER)]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    let problem = editor.diagnostics("a.rs").remove(0);
    let actions = editor.actions("a.rs", problem["range"].clone());
    assert_eq!((&actions[0]["kind"], &actions[0]["diagnostics"]), (&json!("quickfix"), &json!([problem])));
    editor.apply("a.rs", &actions[0]);
    assert!(editor.diagnostics("a.rs").is_empty());
    assert_eq!(editor.hidden("a.rs", "fn counter"), "Box<u32>");
}

#[test]
fn a_rewrite_names_the_hidden_type() {
    let folder = Folder::with(&[("a.rs", "pub fn pair() -> impl Copy { (1u8, 'x') }\npub fn plain() {}")]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    assert!(editor.actions("a.rs", editor.range_of("a.rs", "plain")).is_empty());
    let actions = editor.actions("a.rs", editor.range_of("a.rs", "impl"));
    let rewrite = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with("Replace")).unwrap();
    assert_eq!(rewrite["kind"], "refactor.rewrite");
    editor.apply("a.rs", rewrite);
    assert_has(editor.text("a.rs"), "-> (u8, char) {");
}

#[test]
fn an_explanation_opens_as_a_file_or_is_given_as_data() {
    let folder = Folder::with(&[("a.rs", COUNTER)]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    let explanation = editor.request("opaque-lsp/explain", editor.at("a.rs", "counter(n - 1)"));
    let outcomes = [0, 1].map(|at| (&explanation["proofs"][at]["solver"], &explanation["proofs"][at]["outcome"]));
    assert_eq!(json!(outcomes), json!([["old", "holds"], ["next", "ambiguous"]]));

    let problem = editor.diagnostics("a.rs").remove(0);
    let actions = editor.actions("a.rs", problem["range"].clone());
    editor.execute(&titled(&actions, "Explain")["command"]);
    let shown = Url::parse(editor.wait_for("window/showDocument")["uri"].as_str().unwrap()).unwrap();
    let text = std::fs::read_to_string(shown.to_file_path().unwrap()).unwrap();
    assert_eq!(text.lines().next(), explanation["summary"].as_str());
}

#[test]
fn rustcs_answer_is_labelled_and_dropped_when_the_text_changes() {
    // The embedded std lacks this, so only rustc knows.
    let text = "pub fn spin() -> impl Sized { std::intrinsics::ctpop(1u8) }";
    let folder = Folder::with(&[("a.rs", &format!("#![feature(core_intrinsics)]\n{text}"))]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    assert_has(editor.hidden("a.rs", "fn spin"), "unknown");
    let actions = editor.actions("a.rs", editor.range_of("a.rs", "impl"));
    let verify = &titled(&actions, "Verify with rustc")["command"];
    assert_eq!(editor.execute(verify)["opaques"][0]["rustc"], "u32");
    assert_has(editor.hover("a.rs", "impl").unwrap(), "according to rustc");

    editor.replace("a.rs", "1u8", "2u8");
    assert_has(editor.hidden("a.rs", "fn spin"), "unknown");
    assert_eq!(editor.execute(verify), Value::Null);
    editor.wait_for_message("save `a.rs` first");
}

#[test]
fn commands_that_the_client_runs_are_not_offered_twice() {
    let folder = Folder::with(&[]);
    let mut capabilities = Setup::default().capabilities;
    capabilities["experimental"]["opaqueLsp"]["commands"] = json!(["opaque-lsp.explain"]);
    let editor = Editor::start(&folder, Setup { capabilities, ..Setup::default() });
    let expected =
        json!(["opaque-lsp.showLocations", "opaque-lsp.showFuture", "opaque-lsp.verify", "opaque-lsp.reload"]);
    assert_eq!(editor.offered["executeCommandProvider"]["commands"], expected);
}

#[test]
fn reloading_reads_what_nobody_reported() {
    let folder = Folder::package(&[
        ("src/lib.rs", "mod a; fn f() -> impl Sized { a::A }"),
        ("src/a.rs", "pub const A: u8 = 0;"),
    ]);
    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    assert_eq!(editor.hidden("src/lib.rs", "fn f"), "u8");
    folder.replace("src/a.rs", "u8", "i8");
    editor.execute(&json!({ "command": "opaque-lsp.reload" }));
    assert_eq!(editor.hidden("src/lib.rs", "fn f"), "i8");
}

#[test]
fn verify_shows_rustcs_error_at_its_place_until_the_text_changes() {
    let folder = Folder::with(&[("a.rs", "pub fn one() -> impl Copy { 1u8 }\npub fn two() -> u8 { nowhere }\n")]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    editor.execute(&json!({ "command": "opaque-lsp.verify", "arguments": [folder.uri("a.rs")] }));
    let message = editor.wait_for_message("rejects the code: cannot find value `nowhere`");
    assert!(!message.contains("agrees"), "{message}");
    let error = editor.wait_for_diagnostics("a.rs", |shown| shown.len() == 1).remove(0);
    assert_eq!((editor.text_in("a.rs", &error["range"]), &error["code"]), ("nowhere", &json!("E0425")));
    editor.replace("a.rs", "nowhere", "2");
    assert!(editor.diagnostics("a.rs").is_empty());
}

#[test]
fn a_client_that_takes_only_commands_gets_its_edits_through_one() {
    let folder = Folder::with(&[("a.rs", COUNTER)]);
    let mut editor = Editor::start(&folder, Setup { capabilities: json!({}), ..Setup::default() });
    assert_eq!(editor.offered["codeActionProvider"], true);
    editor.open("a.rs");
    let problem = editor.diagnostics("a.rs").remove(0);
    let commands = editor.actions("a.rs", problem["range"].clone());
    assert!(commands.iter().all(|command| command["command"].is_string()));
    editor.execute(&commands[0]);
    let request = editor.wait_for("workspace/applyEdit");
    editor.apply("a.rs", &request);
    assert!(editor.diagnostics("a.rs").is_empty());
}

#[test]
fn an_untitled_buffer_goes_by_the_name_on_its_tab() {
    let folder = Folder::with(&[]);
    let mut editor = folder.editor();
    editor.open_with("untitled:Untitled-1", "pub fn job() -> impl Sized { || () }");
    assert_eq!(editor.hidden("untitled:Untitled-1", "fn job"), "{closure@Untitled-1:1:30}");
}

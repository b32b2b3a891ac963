//! Hovers, diagnostics, lenses, navigation, hints and settings.

use serde_json::{Value, json};

use crate::support::{COUNTER, Editor, Folder, Setup, UNMET_BOUND, assert_has};

const TICKETS: &str = "\
#![feature(type_alias_impl_trait)]

pub struct Stub<T>(T);

pub type Ticket = impl Sized;

#[define_opaque(Ticket)]
pub fn first() -> Ticket {
    Stub(1u8)
}

#[define_opaque(Ticket)]
pub fn second() -> Ticket {
    Stub(2u8)
}

pub fn seat(row: &u32) -> impl Sized {
    let ticket = first();
    Stub(row)
}

pub async fn queue() -> u8 {
    3
}
";

fn editing<'a>(folder: &'a Folder, settings: Value) -> Editor<'a> {
    let mut editor = folder.editor_with(settings);
    editor.open("a.rs");
    editor
}

fn lines(locations: &[Value]) -> Vec<u64> {
    locations.iter().map(|location| location["range"]["start"]["line"].as_u64().unwrap() + 1).collect()
}

#[test]
fn hovers_as_an_editor_gets_them() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let mut editor = editing(&folder, json!({}));
    let hovers = ["Ticket =", "impl Sized {", "ticket =", "async"]
        .map(|at| format!("# on `{at}`\n\n{}", editor.hover("a.rs", at).unwrap().replace(&folder.uri(""), "")));
    insta::assert_snapshot!(hovers.join("\n\n"));
    assert_eq!(editor.hover("a.rs", "row: &u32"), None);
}

#[test]
fn a_client_without_markdown_gets_plain_text() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["plaintext"] } } });
    let mut editor = Editor::start(&folder, Setup { capabilities, ..Setup::default() });
    editor.open("a.rs");
    let hover = editor.hover("a.rs", "Ticket =").unwrap();
    assert!(hover.starts_with("Stub<u8>\n") && !hover.contains("]("), "{hover}");
}

#[test]
fn a_client_may_do_without_links() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let capabilities = json!({ "experimental": { "opaqueLsp": { "hoverLinks": false } } });
    let mut editor = Editor::start(&folder, Setup { capabilities, ..Setup::default() });
    editor.open("a.rs");
    assert_has(editor.hover("a.rs", "ticket =").unwrap(), "Hidden type of `Ticket`, defined at line 9, line 14\n");
}

#[test]
fn lenses_give_the_scope_and_lead_to_the_defining_uses() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let mut editor = editing(&folder, json!({}));
    let lenses = editor.lenses("a.rs");
    let title = |line: u64| {
        let lens = lenses.iter().find(|lens| lens["range"]["start"]["line"] == line - 1).unwrap();
        lens["command"]["title"].as_str().unwrap()
    };
    assert_eq!(title(5), "2 defining uses · scope: items with #[define_opaque]");
    assert_eq!(title(8), "defines Ticket");
    assert_eq!(title(17), "1 defining use · scope: fn seat");

    editor.execute(&lenses[0]["command"]);
    let shown = editor.wait_for("window/showDocument");
    assert_eq!(editor.text_in("a.rs", &shown["selection"]), "Stub(1u8)");
    editor.wait_for_message("also at a.rs:14");
}

#[test]
fn navigation_answers_only_where_rust_analyzer_has_nothing() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let mut editor = editing(&folder, json!({}));
    let mut on_keyword = editor.at("a.rs", "impl Sized;");
    assert_eq!(lines(&editor.list("textDocument/definition", on_keyword.clone())), [9, 14]);
    assert_eq!(lines(&editor.list("textDocument/typeDefinition", editor.at("a.rs", "ticket ="))), [3]);
    on_keyword["context"] = json!({ "includeDeclaration": true });
    assert_eq!(lines(&editor.list("textDocument/references", on_keyword)), [9, 14]);
    for elsewhere in ["Sized;", "first();", "Stub(row)"] {
        assert_eq!(editor.request("textDocument/definition", editor.at("a.rs", elsewhere)), Value::Null);
    }
}

#[test]
fn hints_are_off_until_a_setting_turns_them_on() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let mut editor = editing(&folder, json!({}));
    let mut parameters = editor.about("a.rs");
    parameters["range"] = editor.range_of("a.rs", "pub type Ticket = impl Sized;");
    let mut labels_with = |settings| {
        editor.configure(settings);
        let hints = editor.list("textDocument/inlayHint", parameters.clone());
        hints.iter().map(|hint| hint["label"].clone()).collect::<Vec<_>>()
    };
    assert!(labels_with(json!({})).is_empty());
    assert_eq!(labels_with(json!({ "inlayHints": { "enable": true } })), ["= Stub<u8>"]);
    assert_eq!(labels_with(json!({ "inlayHints": { "enable": true, "maxLength": 6 } })), ["= Stub<…"]);
}

#[test]
fn a_diagnostic_comes_and_goes_with_the_text_and_with_the_file() {
    let folder = Folder::with(&[("a.rs", UNMET_BOUND)]);
    let mut editor = editing(&folder, json!({}));
    let [error] = &editor.diagnostics("a.rs")[..] else { panic!("expected one diagnostic") };
    assert_eq!(
        (&error["code"], &error["severity"], &error["source"]),
        (&json!("E0277"), &json!(1), &json!("opaque-lsp"))
    );
    assert_eq!(error["codeDescription"]["href"], "https://doc.rust-lang.org/error_codes/E0277.html");

    editor.replace("a.rs", "{}", "{} impl Ripe for u8 {}");
    assert!(editor.diagnostics("a.rs").is_empty());
    editor.replace("a.rs", "1u8", "1u16");
    assert_eq!(editor.diagnostics("a.rs").len(), 1);
    editor.close("a.rs");
    editor.wait_for_diagnostics("a.rs", <[Value]>::is_empty);
}

#[test]
fn settings_apply_without_a_restart() {
    let folder = Folder::with(&[("a.rs", COUNTER)]);
    let mut editor = editing(&folder, json!({}));
    assert_eq!(editor.diagnostics("a.rs")[0]["severity"], 2);

    editor.configure(json!({ "opaque-lsp": { "solver": "next" } }));
    let errors = editor.wait_for_diagnostics("a.rs", |shown| shown.iter().any(|it| it["severity"] == 1));
    assert_has(errors[0]["message"].as_str().unwrap(), "type annotations needed");
    editor.wait_until(|editor| editor.sent("opaque-lsp/status").find(|status| status["solver"] == "next").map(drop));
    editor.wait_for("workspace/codeLens/refresh");

    editor.configure(json!({ "diagnostics": { "enable": false }, "lens": { "enable": false }, "rules": "1999" }));
    editor.wait_for_diagnostics("a.rs", <[Value]>::is_empty);
    assert!(editor.lenses("a.rs").is_empty());
    editor.wait_for_message("`opaque-lsp.rules` is ignored");
}

#[test]
fn settings_are_pulled_from_a_client_that_keeps_them() {
    let folder = Folder::with(&[("a.rs", COUNTER)]);
    let capabilities = json!({ "workspace": { "configuration": true } });
    let mut editor = Editor::start(&folder, Setup { capabilities, ..Setup::default() });
    editor.configuration = json!({ "solver": "next" });
    editor.open("a.rs");
    assert_eq!(editor.diagnostics("a.rs")[0]["severity"], 1);
    editor.configuration = json!({ "compareSolvers": false });
    editor.configure(Value::Null);
    editor.wait_for_diagnostics("a.rs", <[Value]>::is_empty);
}

#[test]
fn a_half_typed_function_leaves_the_others_their_answers() {
    let folder = Folder::with(&[("a.rs", TICKETS)]);
    let mut editor = editing(&folder, json!({}));
    editor.replace("a.rs", "let ticket = first();", "let ticket = first(.; if");
    assert_eq!(editor.hidden("a.rs", "type Ticket"), "Stub<u8>");
    assert!(editor.diagnostics("a.rs").is_empty());
}

#[test]
fn progress_that_begins_ends() {
    let folder = Folder::package(&[("src/lib.rs", TICKETS)]);
    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    editor.wait_until_ready("ok");
    editor.wait_until(|editor| {
        let count = |kind: &str| editor.sent("$/progress").filter(|step| step["value"]["kind"] == kind).count();
        (count("report") > 0 && count("begin") == count("end")).then_some(())
    });
}

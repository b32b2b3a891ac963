//! What futures hold at their awaits: the `futures` command, hovers, highlights and hints.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has};

const UPLOAD: &str = "\
static LIMIT: u8 = 0; async fn send(_: &[u8]) {}
pub async fn upload() {
    let name = &raw const LIMIT;
    let chunk = [0u8; 4000];
    send(&chunk).await;
    drop(name);
}
pub fn later() -> impl Sized { async { let page = [0u8; 9000]; send(&page).await } }
";

#[test]
fn futures_are_listed_largest_first_with_what_each_await_holds() {
    let folder = Folder::with(&[("a.rs", UPLOAD)]);
    let futures = folder.json(&["futures", "a.rs"])["futures"].take();
    assert_eq!(Vec::from_iter(futures.as_array().unwrap().iter().map(|it| &it["owner"])), ["later", "upload", "send"]);
    let at = &futures[1]["awaits"][0];
    let chunk = at["holds"].as_array().unwrap().iter().find(|it| it["name"] == "chunk").unwrap();
    assert_eq!(
        [&at["line"], &chunk["type"], &chunk["bytes"], &chunk["live"]],
        [&json!(5), &json!("[u8; 4000]"), &json!(4000), &json!(true)]
    );
    assert_eq!(folder.json(&["reveal", "a.rs", "--item=upload"])["opaques"][0]["awaits"], futures[1]["awaits"]);
    assert_has(folder.run(&["futures", "a.rs", "--item=upload"]).stdout, "the future of `send`");
}

#[test]
fn the_page_loads_nothing_and_keeps_names_as_text() {
    let folder = Folder::with(&[("<!--<script>.rs", UPLOAD)]);
    let page = folder.run(&["futures", "<!--<script>.rs", "--format=html"]).stdout;
    assert_has(&page, "chunk");
    assert!(!page.contains("<!--<script>") && !page.contains(" src=") && !page.contains("<link"));
}

#[test]
fn an_editor_shows_it_at_the_await_and_at_the_local() {
    let folder = Folder::with(&[("a.rs", UPLOAD)]);
    let mut editor = folder.editor_with(json!({ "inlayHints": { "awaitBytes": true } }));
    editor.open("a.rs");
    let hover = editor.hover("a.rs", "await").unwrap();
    ["4000 bytes", "not `Send`", "cancelled"].into_iter().for_each(|part| assert_has(&hover, part));

    let marked = editor.list("textDocument/documentHighlight", editor.at("a.rs", "name"));
    assert_eq!(Vec::from_iter(marked.iter().map(|it| editor.text_in("a.rs", &it["range"]))), ["name", "name", "await"]);
    let mut whole = editor.about("a.rs");
    whole["range"] = editor.whole("a.rs");
    assert_eq!(editor.list("textDocument/inlayHint", whole).len(), 2);
    let lines = editor.lenses("a.rs").iter().map(|it| it["range"]["start"]["line"].clone()).collect::<Vec<Value>>();
    assert_eq!(lines, [7], "an `async fn` has no lens");
}

#[test]
fn the_budget_blames_a_generic_function_once_and_a_caller_for_its_own_bytes() {
    let program = "\
async fn padded<T>(value: T) { let pad = [0u8; 20_000]; async {}.await; let _ = (&pad, &value); }
pub async fn one() { padded(1u8).await }
pub async fn two() { padded(2u16).await }
pub async fn own() { let more = [0u8; 50_000]; padded(()).await; let _ = &more; }
";
    let folder = Folder::with(&[("a.rs", program)]);
    assert_eq!(folder.reported(&["a.rs"]), ["1: warning[large-future]", "4: warning[large-future]"]);
    assert_has(folder.run(&["check", "a.rs"]).stdout, "keep `more` on the heap");
}

#[test]
fn a_chain_too_deep_to_lay_out_is_an_error_under_the_crates_own_limit() {
    let chain = String::from_iter((0..12).map(|n| format!("pub async fn step{n}() {{ step{}().await }}\n", n + 1)));
    let program = format!("{chain}async fn step12() {{}}\n");
    let folder = Folder::with(&[("a.rs", &program), ("b.rs", &format!("#![recursion_limit = \"32\"]\n{program}"))]);
    assert!(folder.reported(&["a.rs"]).is_empty());
    assert_eq!(folder.reported(&["b.rs"]), ["2: error[]"]);
}

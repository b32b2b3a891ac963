//! Allowing and denying codes: by comments, flags, manifests and an editor's settings.

use serde_json::json;

use crate::support::{COUNTER, Folder, MANIFEST, UNMET_BOUND, assert_has, manifest_of};

const DISCARDS: &str = "async fn flush() {}\npub async fn close() {\n    let _ = flush();\n}\n";
const WARNED: [&str; 1] = ["3: warning[never-awaited]"];
const DENIED: [&str; 1] = ["3: error[never-awaited]"];
const NOTHING: [&str; 0] = [];

#[test]
fn the_last_flag_that_names_a_code_wins() {
    let folder = Folder::with(&[("a.rs", DISCARDS), ("b.rs", COUNTER), ("c.rs", UNMET_BOUND)]);
    assert_eq!(folder.reported(&["a.rs", "-D", "never-awaited", "-A", "never_awaited"]), NOTHING);
    assert_eq!(folder.reported(&["a.rs", "-A", "never-awaited", "-W", "never-awaited"]), WARNED);
    assert_eq!(folder.reported(&["a.rs", "-Dwarnings"]), DENIED);
    assert_eq!(folder.reported(&["a.rs", "-D", "warnings", "-A", "never-awaited"]), NOTHING);
    assert_eq!(folder.run(&["check", "b.rs", "-D", "next-solver"]).status, 1);
    assert_eq!(folder.reported(&["c.rs", "-A", "E0277", "-A", "warnings"]), ["2: error[E0277]"]);

    let misspelled = folder.run(&["check", "a.rs", "-A", "never-awaitd"]);
    assert_eq!(misspelled.status, 0);
    assert_has(misspelled.stderr, "unknown-lint: no code is named `never-awaitd`; did you mean `never-awaited`?");
}

#[test]
fn a_package_wins_over_its_workspace_and_a_flag_over_both() {
    let workspace = "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"3\"\n\
                     [workspace.metadata.opaque-lsp.lints]\nnever-awaited = \"deny\"\nfuture-lock = \"allow\"\n";
    let own = manifest_of("b", "[package.metadata.opaque-lsp.lints]\nnever_awaited = { level = \"warn\" }");
    let folder = Folder::with(&[
        ("Cargo.toml", workspace),
        ("a/Cargo.toml", &manifest_of("a", "")),
        ("a/src/lib.rs", DISCARDS),
        ("b/Cargo.toml", &own),
        ("b/src/lib.rs", DISCARDS),
    ]);
    assert_eq!(folder.reported(&["--strict"]), ["6: warning[unknown-lint]", DENIED[0], WARNED[0]]);
    assert_eq!(folder.reported(&["-A", "never-awaited", "-A", "unknown-lint"]), NOTHING);

    folder.replace("b/Cargo.toml", "{ level = \"warn\" }", "\"loud\"");
    assert_has(folder.run(&["check"]).stderr, "for `never_awaited`, expected `allow`, `warn` or `deny`");
}

#[test]
fn a_comment_speaks_of_what_follows_it_or_of_its_own_line() {
    let program = "\u{feff}async fn flush() {}
// opaque-lsp: allow(never_awaited)

mod inline { pub async fn a() { let _ = super::flush(); } }
// opaque-lsp: allow(never-awaited)
mod outer;
pub struct Door;
// opaque-lsp: allow(never-awaited)
impl Door {
    pub async fn b() { let _ = flush(); }
    #[inline]
    // opaque-lsp: deny(never-awaited)
    pub async fn c() { let _ = flush(); }
}
pub async fn d() {
    // opaque-lsp: allow(never-awaited)
    let _ =
        flush();
    let _ = flush();
    let _ = flush(); // opaque-lsp: allow(large-future, never-awaited, größe)
    let _ = flush();
    let _text = \"
    // opaque-lsp: allow(nothing)\";
}
mod whole;
";
    let discards = "pub async fn e() {}\npub async fn f() { let _ = e(); }\n";
    let folder = Folder::package(&[
        ("src/lib.rs", &program.replace('\n', "\r\n")),
        ("src/outer.rs", "mod inner;\n"),
        ("src/outer/inner.rs", discards),
        ("src/whole.rs", &format!("//! opaque-lsp: allow(never-awaited)\n{discards}")),
    ]);
    assert_eq!(
        folder.reported(&[]),
        [
            "13: error[never-awaited]",
            "19: warning[never-awaited]",
            "20: warning[unknown-lint]",
            "21: warning[never-awaited]"
        ]
    );
}

#[test]
fn skipped_bodies_are_problems_where_that_is_asked_for() {
    let folder = Folder::with(&[("a.rs", "pub fn other() { missing() }\n")]);
    assert_eq!(folder.reported(&["a.rs", "-D", "warnings"]), NOTHING);
    assert_eq!(folder.reported(&["a.rs", "-W", "skipped"]), ["1: warning[skipped]"]);
}

#[test]
fn an_action_writes_the_comment() {
    let folder = Folder::with(&[("a.rs", &DISCARDS.replace('\n', "\r\n")), ("b.rs", UNMET_BOUND)]);
    let mut editor = folder.editor();
    let mut allowances = |file: &str| {
        editor.open(file);
        let mut actions = editor.actions(file, editor.whole(file));
        actions.retain(|it| it["title"].as_str().unwrap().starts_with("Allow"));
        actions
    };
    assert!(allowances("b.rs").is_empty());
    let offered = allowances("a.rs");
    assert_eq!(offered[0]["isPreferred"], false);
    editor.apply("a.rs", &offered[0]);
    assert_has(editor.text("a.rs"), "{\r\n    // opaque-lsp: allow(never-awaited)\r\n    let _");
    editor.wait_for_diagnostics("a.rs", <[_]>::is_empty);
}

#[test]
fn an_editor_wins_over_the_manifest_also_with_the_default() {
    let large = "pub async fn big() { let buffer = [0u8; 20000]; async {}.await; let _ = &buffer; }\n";
    let manifest = format!("{MANIFEST}[package.metadata.opaque-lsp]\nmax-future-size = 0\n");
    let folder = Folder::with(&[("Cargo.toml", &manifest), ("src/lib.rs", large)]);
    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    assert!(editor.diagnostics("src/lib.rs").is_empty());
    editor.configure(json!({ "maxFutureSize": 16384 }));
    editor.wait_for_diagnostics("src/lib.rs", |found| found.first().is_some_and(|it| it["severity"] == 2));
    editor.configure(json!({ "maxFutureSize": 16384, "lints": { "large-future": "deny" } }));
    editor.wait_for_diagnostics("src/lib.rs", |found| found.first().is_some_and(|it| it["severity"] == 1));
}

#[test]
fn the_api_guard_holds_a_project_to_what_it_promises() {
    let before = "pub async fn load() {}\npub async fn ping() {}\n";
    let folder = Folder::package(&[("src/lib.rs", before)]);
    folder.write("api.txt", folder.run(&["api"]).stdout);
    let against = |flags: &[&str]| folder.run(&[&["api", "--against=api.txt"], flags].concat());
    let configure =
        |setting: &str| folder.write("Cargo.toml", format!("{MANIFEST}[package.metadata.opaque-lsp]\n{setting}"));

    folder.replace(
        "src/lib.rs",
        "load() {}",
        "load() { let cell = std::cell::Cell::new(0); async {}.await; cell.get(); }",
    );
    assert_has(against(&[]).stdout, "list the traits that you promise in `api-auto-traits`");
    assert_eq!([against(&[]).status, against(&["-W", "api-lost-auto-trait"]).status], [1, 0]);
    configure("api-auto-traits = [\"Send\"]");
    assert_eq!(against(&[]).status, 0);
    configure("api-auto-traits = [\"Send\", \"Sync\"]");
    assert_eq!(against(&[]).status, 1);
    folder.replace("src/lib.rs", "pub async fn load", "// opaque-lsp: allow(api-lost-auto-trait)\npub async fn load");
    assert_eq!(against(&[]).status, 0);

    folder.replace("src/lib.rs", "pub async fn ping", "async fn ping");
    assert_has(against(&[]).stdout, "add its path to `api-allow`");
    configure("api-allow = [\"plot::ping\"]");
    assert_eq!(against(&[]).status, 0);
}

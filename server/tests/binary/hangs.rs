//! How the warnings of hangs meet settings, errors and hovers. `xtask hangs` tries what they find.

use crate::support::{Folder, MANIFEST, assert_has};

const HOLDS: &str = "\
pub async fn visit(count: &std::sync::Mutex<u32>) {
    let mut visits = count.lock().unwrap();
    async {}.await;
    *visits += 1;
}
";
const WARNED: [&str; 1] = ["2: warning[blocking-guard]"];

#[test]
fn a_guard_that_an_error_names_gets_no_warning_too() {
    let spawns = "fn spawn(_: impl Send) {}\npub fn start(count: &std::sync::Mutex<u32>) { spawn(visit(count)) }\n";
    let folder = Folder::with(&[("a.rs", HOLDS), ("b.rs", &format!("{HOLDS}{spawns}"))]);
    assert_eq!(folder.reported(&["a.rs"]), WARNED);
    assert_eq!(folder.reported(&["b.rs"]), ["7: error[]"]);

    let mut editor = folder.editor();
    editor.open("b.rs");
    assert!(editor.diagnostics("b.rs").iter().all(|it| it["code"].is_null()));
    assert_has(editor.hover("b.rs", "await").unwrap(), "a guard that blocks other threads");
}

#[test]
fn its_fix_is_never_applied_unasked() {
    let folder = Folder::with(&[(
        "a.rs",
        &HOLDS.replace("    async {}.await;\n    *visits += 1;", "    *visits += 1;\n    async {}.await;"),
    )]);
    let fixes = folder.json(&["check", "a.rs"])["diagnostics"][0]["fixes"].take();
    assert_eq!(fixes[0]["preferred"], false);
    let before = folder.read("a.rs");
    folder.run(&["check", "a.rs", "--fix"]);
    assert_eq!(folder.read("a.rs"), before);
}

#[test]
fn what_clippy_is_told_holds_here_too() {
    let folder = Folder::package(&[("src/lib.rs", &format!("#[allow(clippy::await_holding_lock)] {HOLDS}"))]);
    assert!(folder.reported(&[]).is_empty());
    folder.write("src/lib.rs", HOLDS);
    assert_eq!(folder.reported(&[]), WARNED);
    folder.write("Cargo.toml", format!("{MANIFEST}[lints.clippy]\nawait_holding_lock = \"allow\"\n"));
    assert!(folder.reported(&[]).is_empty());

    folder.write(
        "src/lib.rs",
        "pub struct Span(pub u8);\npub async fn trace(open: fn() -> Span) { let _span = open(); async {}.await }\n",
    );
    folder.write(
        "clippy.toml",
        "await-holding-invalid-types = [{ path = \"plot::Span\", reason = \"it is per thread\" }]",
    );
    assert_eq!(folder.reported(&[]), WARNED);
    assert_has(folder.run(&["check"]).stdout, "it is per thread");
}

#[test]
fn a_project_names_its_own_locks() {
    let program = "pub struct Gate;\npub struct Pass;\nimpl Gate { pub async fn enter(&self) -> Pass { Pass } }\n\
                   pub async fn twice(gate: &Gate, other: &Gate) {\nlet _first = gate.enter().await;\n\
                   let _other = other.enter().await;\nlet _second = gate.enter().await;\n}\n";
    let folder = Folder::package(&[("src/lib.rs", program)]);
    assert!(folder.reported(&[]).is_empty());
    let settings = "[package.metadata.opaque-lsp]\nlocks = [\"plot::Gate\"]\nasync-guards = [\"plot::Pass\"]\n";
    folder.write("Cargo.toml", format!("{MANIFEST}{settings}"));
    assert_eq!(folder.reported(&[]), ["7: warning[self-deadlock]"]);
}

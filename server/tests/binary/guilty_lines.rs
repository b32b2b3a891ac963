//! Diagnostics across a workspace: in closed files, and on the lines that cause them.

use serde_json::{Value, json};

use crate::support::{Editor, Folder, assert_has};

const STORE: &str = "store/src/lib.rs";
const JOBS: &str = "jobs/src/lib.rs";
const API: &str = "api/src/lib.rs";

const SOUND: &str = "let count = 1u8;";
const GUILTY: &str = "let count = std::rc::Rc::new(1u8);";

/// `api` spawns a future of `jobs`, which awaits one of `store`.
fn three_crates() -> Folder {
    let manifest = |name: &str, needs: &str| {
        let dependency =
            if needs.is_empty() { String::new() } else { format!("{needs} = {{ path = \"../{needs}\" }}") };
        format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n")
    };
    let store = "async fn report(_: bool) {}\npub async fn load() {\n    let count = 1u8;\n    let is_big = count.pow(2) > 9;\n    report(is_big).await;\n}\n";
    Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"api\", \"jobs\", \"store\"]\nresolver = \"3\"\n"),
        ("store/Cargo.toml", &manifest("store", "")),
        ("jobs/Cargo.toml", &manifest("jobs", "store")),
        ("api/Cargo.toml", &manifest("api", "jobs")),
        (STORE, store),
        (JOBS, "pub async fn refresh() {\n    store::load().await\n}\n"),
        (API, "fn spawn(_: impl Send) {}\npub fn start() {\n    spawn(jobs::refresh());\n}\n"),
    ])
}

#[track_caller]
fn only(editor: &mut Editor<'_>, file: &str) -> Value {
    editor.wait_for_diagnostics(file, |shown| shown.len() == 1).remove(0)
}

#[track_caller]
fn wait_until_clear(editor: &mut Editor<'_>, files: &[&str]) {
    files.iter().for_each(|file| drop(editor.wait_for_diagnostics(file, <[_]>::is_empty)));
}

fn links_to(diagnostic: &Value, uri: &str, range: &Value) -> bool {
    let related = diagnostic["relatedInformation"].as_array().unwrap();
    related.iter().any(|note| note["location"] == json!({ "uri": uri, "range": range }))
}

#[test]
fn an_edit_marks_its_own_line_and_the_closed_caller_two_crates_away_until_it_is_mended() {
    let folder = three_crates();
    let mut editor = folder.editor();
    editor.open(STORE);
    editor.replace(STORE, SOUND, GUILTY);
    let (guilty, error) = (only(&mut editor, STORE), only(&mut editor, API));
    assert_eq!(editor.text_in(STORE, &guilty["range"]), "count");
    assert_has(guilty["message"].as_str().unwrap(), "lives across the `.await` below, so `api::start` cannot pass");
    assert!(links_to(&guilty, &folder.uri(API), &error["range"]));
    assert!(links_to(&error, &folder.uri(STORE), &guilty["range"]));

    editor.replace(STORE, "pub async", "\n\npub async");
    let moved = editor.diagnostics(STORE).remove(0);
    assert_eq!(editor.text_in(STORE, &moved["range"]), "count");

    let fix = editor.actions(STORE, moved["range"].clone()).remove(0);
    assert_eq!((&fix["isPreferred"], &fix["diagnostics"]), (&json!(true), &json!([moved])));
    editor.apply(STORE, &fix);
    wait_until_clear(&mut editor, &[STORE, API]);
}

#[test]
fn closed_files_follow_the_disk_and_keep_their_diagnostics_when_opened_and_closed() {
    let folder = three_crates();
    folder.replace(STORE, SOUND, GUILTY);
    let mut editor = folder.editor();
    editor.open(JOBS);
    let (guilty, error) = (only(&mut editor, STORE), only(&mut editor, API));
    for (file, shown) in [(STORE, guilty), (API, error)] {
        editor.open(file);
        assert_eq!(only(&mut editor, file), shown);
        editor.close(file);
        assert_eq!(only(&mut editor, file), shown);
    }
    folder.replace(STORE, GUILTY, SOUND);
    editor.changed_on_disk(&[STORE]);
    wait_until_clear(&mut editor, &[STORE, API]);
}

#[test]
fn deleting_the_file_with_the_error_clears_its_guilty_line() {
    let folder = three_crates();
    folder.replace(STORE, SOUND, GUILTY);
    folder.write("api/src/start.rs", folder.read(API));
    folder.write(API, "mod start;");
    let mut editor = folder.editor();
    editor.open(STORE);
    only(&mut editor, STORE);
    folder.remove("api/src/start.rs");
    editor.changed_on_disk(&["api/src/start.rs"]);
    wait_until_clear(&mut editor, &[STORE, "api/src/start.rs"]);
}

#[test]
fn a_setting_keeps_diagnostics_to_open_files() {
    let folder = three_crates();
    folder.replace(STORE, SOUND, GUILTY);
    let mut editor = folder.editor();
    editor.open(API);
    only(&mut editor, STORE);
    editor.configure(json!({ "diagnostics": { "workspace": false } }));
    wait_until_clear(&mut editor, &[STORE]);
    editor.open(STORE);
    only(&mut editor, STORE);
    editor.close(API);
    wait_until_clear(&mut editor, &[STORE, API]);
}

#[test]
fn fix_all_mends_the_guilty_lines_of_a_file() {
    let folder = three_crates();
    folder.replace(STORE, SOUND, GUILTY);
    let mut editor = folder.editor();
    editor.open(STORE);
    only(&mut editor, STORE);
    let mut parameters = editor.about(STORE);
    parameters["range"] = editor.range_of(STORE, "async");
    parameters["context"] = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let [action] = &editor.list("textDocument/codeAction", parameters)[..] else { panic!("expected one action") };
    assert_eq!(action["kind"], "source.fixAll.opaque-lsp");
    editor.apply(STORE, action);
    wait_until_clear(&mut editor, &[STORE, API]);
}

#[test]
fn one_cause_is_one_report_for_people_and_one_diagnostic_for_each_error_in_json() {
    let folder = three_crates();
    folder.replace(STORE, SOUND, GUILTY);
    folder.replace(API, "    spawn(jobs::refresh());\n", &"    spawn(jobs::refresh());\n".repeat(3));
    assert_eq!(folder.reported(&[]), ["3: error[]", "4: error[]", "5: error[]"]);
    let printed = folder.run(&["check"]).stdout;
    assert_eq!(printed.lines().filter(|line| line.starts_with("error")).count(), 1);
    ["the same cause breaks 2 more places", "api/src/lib.rs:5:"]
        .into_iter()
        .for_each(|part| assert_has(&printed, part));
    assert_eq!(folder.run(&["check", "--format=github"]).stdout.matches("::error file=store").count(), 1);
}

#[test]
fn a_note_in_a_file_of_the_same_name_says_which_package() {
    let folder = three_crates();
    folder.replace(STORE, SOUND, GUILTY);
    let mut editor = folder.editor();
    editor.open(API);
    let notes = only(&mut editor, API)["relatedInformation"].take();
    let in_store = notes.as_array().unwrap().iter().find(|note| note["location"]["uri"] == folder.uri(STORE)).unwrap();
    assert!(in_store["message"].as_str().unwrap().starts_with("in `store`: "));
    assert_has(editor.hover(API, "refresh").unwrap(), "in store");
}

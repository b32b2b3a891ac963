//! Files, manifests and folders that change under the server.

use serde_json::{Value, json};

use crate::support::{Editor, Folder, MANIFEST, Setup, UNMET_BOUND, assert_has};

const LIB: &str = "src/lib.rs";
const USES_SEED: &str =
    "mod seed;\npub trait Ripe {}\nimpl Ripe for u8 {}\npub fn grown() -> impl Ripe { seed::SEED }\n";

fn seed(ty: &str) -> String {
    format!("pub const SEED: {ty} = 0;")
}

#[test]
fn a_module_is_created_changed_renamed_and_deleted() {
    let folder = Folder::package(&[(LIB, USES_SEED)]);
    let mut editor = folder.editor();
    editor.open(LIB);
    assert_has(editor.hidden(LIB, "fn grown"), "unknown");

    folder.write("src/seed.rs", seed("u8"));
    editor.changed_on_disk(&["src/seed.rs"]);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");

    folder.write("src/seed/mod.rs", seed("i8"));
    folder.remove("src/seed.rs");
    editor.changed_on_disk(&["src/seed.rs", "src/seed"]);
    editor.wait_for_diagnostics(LIB, |shown| shown.len() == 1);

    folder.rename("src/seed", "src/husk");
    editor.changed_on_disk(&["src/seed", "src/husk"]);
    editor.wait_for_diagnostics(LIB, <[Value]>::is_empty);
    assert_has(editor.hidden(LIB, "fn grown"), "unknown");
}

#[test]
fn a_buffer_counts_before_it_is_saved_and_not_after_it_is_closed() {
    let folder = Folder::package(&[(LIB, USES_SEED)]);
    let mut editor = folder.editor();
    editor.open(LIB);
    editor.open_with("src/seed.rs", &seed("i8"));
    editor.wait_for_diagnostics(LIB, |shown| shown.len() == 1);
    editor.close("src/seed.rs");
    editor.wait_for_diagnostics(LIB, <[Value]>::is_empty);
}

#[test]
fn a_file_joins_its_package_when_a_module_names_it() {
    let folder =
        Folder::package(&[(LIB, "pub struct Pip;"), ("src/new.rs", "pub fn pip() -> impl Sized { crate::Pip }")]);
    let mut editor = folder.editor();
    editor.open(LIB);
    editor.open("src/new.rs");
    assert_has(editor.hidden("src/new.rs", "fn pip"), "unknown");
    editor.replace(LIB, "pub struct", "mod new; pub struct");
    assert_eq!(editor.hidden("src/new.rs", "fn pip"), "Pip");
}

#[test]
fn a_changed_manifest_adds_a_dependency_and_changes_the_edition() {
    let text = "pub fn grown() -> impl Sized { seed::SEED }\npub fn view(n: &u8) -> impl Sized { n }";
    let folder = Folder::package(&[(LIB, text), ("seed/src/lib.rs", &seed("u8"))]);
    folder.write("seed/Cargo.toml", "[package]\nname = \"seed\"\nedition = \"2024\"");
    let mut editor = folder.editor();
    editor.open(LIB);
    assert!(editor.diagnostics(LIB).is_empty());
    folder.write("Cargo.toml", MANIFEST.replace("2024", "2021") + "[dependencies]\nseed = { path = \"seed\" }");
    editor.changed_on_disk(&["Cargo.toml"]);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    editor.wait_for_diagnostics(LIB, |shown| shown.iter().any(|it| it["code"] == "E0700"));
}

#[test]
fn a_manifest_that_appears_makes_a_package_of_loose_files() {
    let folder = Folder::with(&[(LIB, "mod a; struct Pip;"), ("src/a.rs", "fn pip() -> impl Sized { crate::Pip }")]);
    let mut editor = folder.editor();
    editor.open("src/a.rs");
    assert_has(editor.hidden("src/a.rs", "fn pip"), "unknown");
    folder.write("Cargo.toml", MANIFEST);
    editor.changed_on_disk(&["Cargo.toml"]);
    assert_eq!(editor.hidden("src/a.rs", "fn pip"), "Pip");
}

#[test]
fn a_branch_switch_is_noticed_in_an_editor_that_does_not_watch() {
    switch_branches(Setup { capabilities: json!({}), ..Setup::default() });
}

#[test]
fn a_branch_switch_is_noticed_in_an_editor_that_offers_to_watch_and_reports_nothing() {
    switch_branches(Setup::default());
}

fn switch_branches(setup: Setup) {
    let folder = Folder::package(&[(LIB, USES_SEED), ("src/seed.rs", &seed("u8"))]);
    let git = |arguments: &str| {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
        assert!(git.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap().status.success());
    };
    ["init -b spring", "add .", "commit -m spring", "switch -c autumn", "rm src/seed.rs"].into_iter().for_each(git);
    folder.write("src/seed/mod.rs", "#[cfg(feature = \"late\")] mod late; pub use late::*;");
    folder.write("src/seed/late.rs", seed("i64"));
    folder.write("Cargo.toml", format!("{MANIFEST}[features]\ndefault = [\"late\"]\nlate = []"));
    ["add .", "commit -m autumn", "switch spring"].into_iter().for_each(git);

    let mut editor = Editor::start(&folder, setup);
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    for _ in 0..2 {
        git("switch autumn");
        editor.wait_for_diagnostics(LIB, |shown| shown.iter().any(|it| it["message"].to_string().contains("i64")));
        git("switch spring");
        editor.wait_for_hidden(LIB, "fn grown", "u8");
        editor.wait_for_diagnostics(LIB, <[Value]>::is_empty);
    }
}

#[test]
fn several_workspace_folders_keep_their_own_answers_and_see_each_others_buffers() {
    let uses_east = format!("{}[dependencies]\nplot = {{ path = \"../east\" }}", MANIFEST.replace("plot", "west"));
    let folder = Folder::with(&[
        ("east/Cargo.toml", MANIFEST),
        ("east/src/lib.rs", &format!("{}\n{UNMET_BOUND}", seed("u8"))),
        ("west/Cargo.toml", &uses_east),
        ("west/src/lib.rs", "pub fn grown() -> impl Sized { plot::SEED }"),
    ]);
    let mut editor = Editor::start(&folder, Setup { folders: vec!["east"], ..Setup::default() });
    let [east, west] = ["east", "west"].map(|name| json!({ "uri": folder.uri(name), "name": name }));
    editor.open("east/src/lib.rs");
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [west], "removed": [] } }));
    editor.replace("east/src/lib.rs", "SEED: u8", "SEED: u16");
    editor.open("west/src/lib.rs");
    assert_eq!(editor.hidden("west/src/lib.rs", "fn grown"), "u16");
    assert_eq!(editor.diagnostics("east/src/lib.rs").len(), 1);
    assert!(editor.diagnostics("west/src/lib.rs").is_empty());

    editor.close("east/src/lib.rs");
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": [east] } }));
    assert_eq!(editor.hidden("west/src/lib.rs", "fn grown"), "u8");
    folder.write("east/src/lib.rs", seed("u32"));
    editor.wait_for_hidden("west/src/lib.rs", "fn grown", "u32");
}

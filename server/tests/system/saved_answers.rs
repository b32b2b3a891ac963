//! Answers saved on disk are shown before the project has loaded, and never when they may be stale.
//!
//! A build script holds the loading back while a file named `hold` exists, so an answer then can only be a saved one.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Editor, Folder, Setup, eventually, hidden_type_in};

const LIB: &str = "src/lib.rs";

/// Cargo runs it for every load, since it asks to be run again for a file that does not exist.
const HOLDING_SCRIPT: &str = r#"
fn main() {
    println!("cargo::rerun-if-changed=never");
    while std::path::Path::new("hold").exists() {
        std::fs::write("held", "").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}"#;

const SEED: &str = "\
#[cfg(not(any(feature = \"wide\", wide)))] pub const SEED: u8 = 0;
#[cfg(any(feature = \"wide\", wide))] pub const SEED: u64 = 0;";

fn after_a_session() -> Folder {
    let lib = "mod seed;\npub fn grown() -> impl Sized { seed::SEED }";
    let folder =
        Folder::package(&[(LIB, lib), ("src/seed/mod.rs", SEED), ("build.rs", HOLDING_SCRIPT)]).with_own_cache();
    folder.replace("Cargo.toml", "[workspace]", "[workspace]\n[features]\nwide = []");
    save(&folder);
    folder
}

fn save(folder: &Folder) {
    let _ = fs::remove_dir_all(folder.cache().join("answers"));
    let mut editor = folder.editor();
    editor.open(LIB);
    eventually("answers to be saved", || saved_file(folder));
}

fn saved_file(folder: &Folder) -> Option<PathBuf> {
    let files = fs::read_dir(folder.cache().join("answers")).ok()?.flatten().map(|entry| entry.path());
    files.into_iter().find(|file| file.extension().is_some_and(|extension| extension == "json"))
}

/// The first hover of a session whose loading ends only after a saved answer has had its chance.
fn first_hover(folder: &Folder, setup: Setup, prepare: impl FnOnce(&mut Editor<'_>)) -> String {
    folder.write("hold", "");
    let mut editor = Editor::start(folder, setup);
    editor.open(LIB);
    prepare(&mut editor);
    let hover = editor.ask("textDocument/hover", editor.at(LIB, "impl"));
    eventually("the build script", || fs::remove_file(folder.path("held")).ok());
    folder.remove("hold");
    hidden_type_in(&editor.response(&hover)["result"])
}

#[track_caller]
fn assert_answers_without_loading(folder: &Folder) {
    folder.write("hold", "");
    let mut editor = folder.editor();
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    drop(editor);
    folder.remove("hold");
}

#[test]
fn an_unchanged_project_answers_before_it_has_loaded() {
    assert_answers_without_loading(&after_a_session());
}

#[test]
fn other_settings_variables_or_buffers_get_a_fresh_answer() {
    let folder = after_a_session();
    let saved = saved_file(&folder).map(|file| (fs::read(&file).unwrap(), file)).unwrap();
    let assert_fresh = |setup, prepare: fn(&mut Editor<'_>)| {
        fs::write(&saved.1, &saved.0).unwrap();
        assert_eq!(first_hover(&folder, setup, prepare), "u64");
    };
    let settings: Value = json!({ "cargo": { "features": ["wide"] } });
    assert_fresh(Setup { settings, ..Setup::default() }, |_| ());
    assert_fresh(Setup { variables: vec![("RUSTFLAGS", "--cfg wide")], ..Setup::default() }, |_| ());
    assert_fresh(Setup::default(), |editor| editor.replace(LIB, "seed::SEED", "0u64"));
    assert_fresh(Setup::default(), |editor| editor.open_with("src/seed/mod.rs", "pub const SEED: u64 = 0;"));
}

#[test]
fn other_files_get_a_fresh_answer() {
    let changes: [fn(&Folder); 4] = [
        |folder| folder.replace("src/seed/mod.rs", "u8", "u64"),
        |folder| folder.write("src/seed.rs", "pub const SEED: u64 = 0;"),
        |folder| folder.replace("Cargo.toml", "wide = []", "wide = []\ndefault = [\"wide\"]"),
        |folder| folder.write(".cargo/config.toml", "[build]\nrustflags = [\"--cfg\", \"wide\"]"),
    ];
    for change in changes {
        let folder = after_a_session();
        change(&folder);
        assert_eq!(first_hover(&folder, Setup::default(), |_| ()), "u64");
    }
}

#[test]
fn a_damaged_file_is_ignored_and_rebuilt() {
    let folder = after_a_session();
    let file = saved_file(&folder).unwrap();
    let damaged = fs::read_to_string(&file).unwrap().replace("\"u8\"", "\"i8\"");
    fs::write(&file, &damaged).unwrap();
    assert_eq!(first_hover(&folder, Setup::default(), |_| ()), "u8");

    fs::write(&file, b"\xff\x00").unwrap();
    let mut editor = folder.editor();
    editor.open(LIB);
    eventually("answers to be saved again", || fs::read_to_string(&file).ok());
    editor.quit();
    assert_answers_without_loading(&folder);
}

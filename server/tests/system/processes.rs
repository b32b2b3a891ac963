//! Build scripts that hang, macro servers that die, editors that go away. No process is left behind.

use serde_json::json;

use crate::support::{Editor, Folder, Setup, assert_has, eventually, hidden_type_in, inspect};

const LIB: &str = "src/lib.rs";
const ONE: &str = "pub fn one() -> impl Copy { 1u8 }";

/// Notes its process id, then waits until a file named `go` appears.
const WAITING_SCRIPT: &str = r#"
use std::io::Write;
fn main() {
    let mut ids = std::fs::File::options().create(true).append(true).open("ids").unwrap();
    ids.write_all(format!("{}\n", std::process::id()).as_bytes()).unwrap();
    while !std::path::Path::new("go").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}"#;

fn with_waiting_script() -> Folder {
    Folder::package(&[(LIB, ONE), ("build.rs", WAITING_SCRIPT)])
}

fn noted_process(folder: &Folder, file: &str) -> u32 {
    eventually("a process to start", || std::fs::read_to_string(folder.path(file)).ok()?.lines().last()?.parse().ok())
}

#[track_caller]
fn assert_ends(process: u32) {
    eventually("a child process to end", || inspect(process, |_| ()).is_none().then_some(()));
}

#[test]
fn a_hung_build_script_is_stopped_at_its_limit() {
    let folder = with_waiting_script();
    let mut editor = folder.editor_with(json!({ "buildScripts": { "timeout": 1 } }));
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn one"), "u8");
    assert_has(editor.wait_for_message("stopped at the limit of 1 second"), "turn build scripts off");
    let started = std::fs::read_to_string(folder.path("ids")).unwrap_or_default();
    started.lines().for_each(|id| assert_ends(id.parse().unwrap()));
}

#[test]
fn a_hung_build_script_can_be_mended_or_turned_off_without_waiting_for_it() {
    let fixes: [fn(&Folder, &mut Editor<'_>); 2] = [
        |_, editor| editor.configure(json!({ "buildScripts": { "enable": false } })),
        |folder, editor| {
            folder.write("build.rs", "fn main() {}");
            editor.changed_on_disk(&["build.rs"]);
        },
    ];
    for fix in fixes {
        let folder = with_waiting_script();
        let mut editor = folder.editor();
        editor.open(LIB);
        let script = noted_process(&folder, "ids");
        fix(&folder, &mut editor);
        assert_eq!(editor.hidden(LIB, "fn one"), "u8");
        assert_ends(script);
    }
}

#[test]
fn typing_and_cancelling_do_not_start_a_slow_build_script_over() {
    let folder = with_waiting_script();
    let mut editor = folder.editor();
    editor.open(LIB);
    let script = noted_process(&folder, "ids");
    let cancelled = editor.ask("textDocument/hover", editor.at(LIB, "impl"));
    editor.notify("$/cancelRequest", json!({ "id": cancelled }));
    assert_eq!(editor.response(&cancelled)["error"]["code"], -32800);
    let outdated = editor.ask("textDocument/hover", editor.at(LIB, "impl"));
    editor.replace(LIB, "1u8", "1u16");
    assert_eq!(editor.response(&outdated)["error"]["code"], -32801);

    let hover = editor.ask("textDocument/hover", editor.at(LIB, "impl"));
    folder.write("go", "");
    assert_eq!(hidden_type_in(&editor.response(&hover)["result"]), "u16");
    assert_eq!(folder.read("ids"), format!("{script}\n"));
}

#[test]
fn however_the_server_ends_its_children_end() {
    let endings: &[fn(Editor<'_>)] = &[
        |editor| editor.quit(),
        |mut editor| {
            drop(editor.server.process.stdin.take());
            assert_eq!(editor.server.exit_status(), Some(1));
        },
        |mut editor| editor.server.process.kill().unwrap(),
    ];
    for end in endings {
        let folder = with_waiting_script();
        let mut editor = folder.editor();
        editor.open(LIB);
        let script = noted_process(&folder, "ids");
        end(editor);
        assert_ends(script);
    }
}

#[test]
fn the_server_ends_with_its_editor_though_its_input_stays_open() {
    let folder = with_waiting_script();
    let mut stand_in = folder.editor();
    let setup = Setup { process_id: Some(stand_in.server.process.id()), ..Setup::default() };
    let mut editor = Editor::start(&folder, setup);
    editor.open(LIB);
    let script = noted_process(&folder, "ids");
    stand_in.server.process.kill().unwrap();
    assert_eq!(editor.server.exit_status(), Some(1));
    assert_ends(script);
}

fn with_macros() -> Folder {
    let macros = r#"
        use proc_macro::TokenStream;
        #[proc_macro]
        pub fn same(input: TokenStream) -> TokenStream {
            std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/id"), format!("{}\n", std::process::id())).unwrap();
            input
        }
        #[proc_macro]
        pub fn fatal(_: TokenStream) -> TokenStream {
            std::process::exit(9)
        }"#;
    let folder =
        Folder::package(&[(LIB, "pub fn one() -> impl Copy { macros::same!(1u8) }"), ("macros/src/lib.rs", macros)]);
    folder.write("macros/Cargo.toml", "[package]\nname = \"macros\"\nedition = \"2024\"\n[lib]\nproc-macro = true");
    folder.replace("Cargo.toml", "[workspace]", "[workspace]\n[dependencies]\nmacros = { path = \"macros\" }");
    folder
}

#[test]
fn a_dead_proc_macro_server_is_started_again() {
    let folder = with_macros();
    let mut editor = folder.editor();
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn one"), "u8");
    let first = noted_process(&folder, "macros/id");
    assert_eq!(inspect(first, |process| process.kill()), Some(true));
    assert_ends(first);
    editor.replace(LIB, "1u8", "1u16");
    assert_eq!(editor.hidden(LIB, "fn one"), "u16");

    editor.replace(LIB, "pub fn", "pub fn two() -> impl Copy { macros::fatal!() }\npub fn");
    assert_has(editor.hidden(LIB, "fn two"), "unknown");
    editor.wait_for_message("the proc macro `fatal` brought its server down");
    editor.replace(LIB, "1u16", "1u32");
    assert_eq!(editor.hidden(LIB, "fn one"), "u32");
    assert!(editor.diagnostics(LIB).is_empty());

    let last = noted_process(&folder, "macros/id");
    editor.quit();
    assert_ends(last);
}

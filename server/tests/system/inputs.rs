//! Whatever was read is watched, and a project that did not load is loaded again once it is repaired.

use serde_json::json;

use crate::support::{Editor, Folder, MANIFEST, Setup, assert_has, manifest_of};

const LIB: &str = "src/lib.rs";
const USES_SEED: &str = "pub fn grown() -> impl Sized { seed::SEED }\n";
const GENERATED: &str = "mod seed { include!(concat!(env!(\"OUT_DIR\"), \"/seed.rs\")); }\n";

fn seed(ty: &str) -> String {
    format!("pub const SEED: {ty} = 0;")
}

/// An editor that tells the server of no change.
fn quiet_editor(folder: &Folder) -> Editor<'_> {
    let capabilities = json!({ "experimental": { "opaqueLsp": { "status": true } } });
    Editor::start(folder, Setup { capabilities, ..Setup::default() })
}

/// The hidden type is `u8`, and then `u16`. The editor watches files, but reports none of these.
#[track_caller]
fn follows(folder: &Folder, variables: Vec<(&'static str, &'static str)>, change: impl FnOnce()) {
    let mut editor = Editor::start(folder, Setup { variables, ..Setup::default() });
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    editor.wait_until_ready("ok");
    change();
    editor.wait_for_hidden(LIB, "fn grown", "u16");
}

/// Its build script writes the constant, with the type that `ty` evaluates to.
fn generating(preamble: &str, ty: &str) -> Folder {
    let write =
        r#"std::fs::write(std::env::var("OUT_DIR").unwrap() + "/seed.rs", format!("pub const SEED: {ty} = 0;"))"#;
    let script = format!("fn main() {{ {preamble} let ty = {ty}; {write}.unwrap(); }}");
    Folder::package(&[(LIB, &format!("{GENERATED}{USES_SEED}")), ("build.rs", &script)])
}

#[test]
fn a_mend_in_the_manifest_of_a_member() {
    let folder =
        Folder::package(&[(LIB, USES_SEED), ("seed/src/lib.rs", &seed("u8")), ("seed/Cargo.toml", "[package")]);
    folder.write("Cargo.toml", format!("{MANIFEST}members = [\"seed\"]\n[dependencies]\nseed.path = \"seed\""));
    let mut editor = folder.editor();
    editor.open(LIB);
    editor.wait_until_ready("error");
    assert_has(editor.wait_for_message("Cargo could not read"), "seed");
    folder.write("seed/Cargo.toml", manifest_of("seed", ""));
    editor.changed_on_disk(&["seed/Cargo.toml"]);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    editor.wait_until_ready("ok");
}

#[test]
fn a_crate_that_was_named_before_it_was_made() {
    let cases = [("seed", "members = [\"seed\"]"), ("crates/seed", "members = [\"crates/*\"]"), ("../far/seed", "")];
    for (place, members) in cases {
        let folder = Folder::package(&[(LIB, USES_SEED)]);
        folder.write("Cargo.toml", format!("{MANIFEST}{members}\n[dependencies]\nseed.path = \"{place}\""));
        let mut editor = quiet_editor(&folder);
        editor.open(LIB);
        editor.wait_until_ready("error");
        folder.write(&format!("{place}/Cargo.toml"), manifest_of("seed", ""));
        editor.wait_for_message("no targets specified");
        folder.write(&format!("{place}/src/lib.rs"), seed("u8"));
        editor.wait_for_hidden(LIB, "fn grown", "u8");
    }
}

#[test]
fn what_a_build_script_reads_whether_or_not_it_says_so() {
    for named in ["", "schema", "schema/seed.proto"] {
        let directive =
            if named.is_empty() { "".into() } else { format!("println!(\"cargo::rerun-if-changed={named}\");") };
        let folder = generating(&directive, r#"std::fs::read_to_string("schema/seed.proto").unwrap()"#);
        folder.write("schema/seed.proto", "u8");
        follows(&folder, Vec::new(), || folder.write("schema/seed.proto", "u16"));
    }
}

#[test]
fn what_a_build_script_reads_outside_the_package_in_cargos_new_layout() {
    let folder =
        generating(r#"println!("cargo::rerun-if-changed=../type");"#, r#"std::fs::read_to_string("../type").unwrap()"#);
    folder.write("../type", "u8");
    folder.write(".cargo/config.toml", "[unstable]\nbuild-dir-new-layout = true");
    follows(&folder, vec![("RUSTC_BOOTSTRAP", "1")], || folder.write("../type", "u16"));
}

#[test]
fn a_module_of_a_build_script_also_while_it_does_not_compile() {
    let folder = generating(r#"println!("cargo::rerun-if-changed=build.rs");"#, "choice::TYPE");
    folder.write("build.rs", folder.read("build.rs") + "\nmod choice;");
    let choose = |value: &str| folder.write("choice.rs", format!("pub const TYPE: &str = {value};"));
    choose("\"u8\"");
    let mut editor = quiet_editor(&folder);
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    editor.wait_until_ready("ok");
    choose("16");
    editor.wait_until_ready("warning");
    choose("\"u16\"");
    editor.wait_for_hidden(LIB, "fn grown", "u16");
}

#[test]
fn an_included_file_of_any_name() {
    let folder = Folder::package(&[(LIB, &format!("mod seed {{ include!(\"seed.in\"); }}\n{USES_SEED}"))]);
    folder.write("src/seed.in", seed("u8"));
    follows(&folder, Vec::new(), || folder.write("src/seed.in", seed("u16")));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_and_the_link_itself() {
    use std::os::unix::fs::symlink;

    let folder = Folder::package(&[(LIB, &format!("mod seed;\n{USES_SEED}"))]);
    folder.write("../one/mod.rs", seed("u8"));
    folder.write("../two/mod.rs", seed("u8"));
    symlink(folder.path("../one"), folder.path("src/seed")).unwrap();
    follows(&folder, Vec::new(), || folder.write("../one/mod.rs", seed("u16")));

    folder.remove("src/seed");
    symlink(folder.path("../two"), folder.path("src/seed")).unwrap();
    follows(&folder, Vec::new(), || {
        folder.remove("src/seed");
        symlink(folder.path("../one"), folder.path("src/seed")).unwrap();
    });
}

#[test]
fn a_package_outside_the_folders_runs_no_code_until_its_folder_is_added() {
    let folder = generating(r#"std::fs::write("../ran", "").unwrap();"#, "\"u8\"");
    folder.write(LIB, folder.read(LIB) + "pub fn one() -> impl Sized { 'x' }");
    folder.write(".cargo/config.toml", "[build]\nrustc-wrapper = \"./absent\"");
    let mut editor = Editor::start(&folder, Setup { folders: Vec::new(), ..Setup::default() });
    editor.open(LIB);
    assert_eq!(editor.hidden(LIB, "fn one"), "char");
    assert_has(editor.hidden(LIB, "fn grown"), "unknown");
    assert_has(editor.wait_until_ready("warning")["message"].to_string(), "outside the workspace folders");
    assert!(!folder.path("../ran").exists());

    folder.remove(".cargo/config.toml");
    let verify = json!({ "command": "opaque-lsp.verify", "arguments": [folder.uri(LIB)] });
    assert!(editor.execute(&verify).is_null());
    editor.wait_for_message("it is not trusted");
    assert!(!folder.path("../ran").exists());

    let added = json!([{ "uri": folder.uri(""), "name": "plot" }]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": added, "removed": [] } }));
    assert_eq!(editor.hidden(LIB, "fn grown"), "u8");
    assert_eq!(editor.execute(&verify)["opaques"][0]["rustc"], "u8");
}

#[test]
fn a_buffer_with_no_name_is_no_file() {
    let folder = Folder::with(&[]);
    let mut editor = folder.editor();
    editor.open_with("file://", "pub fn one() -> impl Sized { 'x' }");
    assert_eq!(editor.hidden("file://", "fn one"), "char");
    editor.wait_until_ready("ok");
}

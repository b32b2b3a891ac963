//! Projects and tools that are broken or missing. Each gives one message that names the fix.

use serde_json::json;

use crate::support::{Editor, Finished, Folder, MANIFEST, assert_has};

const LIB: &str = "pub fn one() -> impl Copy { 1u8 }\npub fn other() -> impl Sized { absent::thing() }\n";

/// Breaks the manifest so, then fixes it.
#[track_caller]
fn survives(manifest: &str, complaint: &str) {
    let folder = Folder::with(&[("Cargo.toml", manifest), ("src/lib.rs", LIB)]);
    let finished = folder.run(&["check"]);
    assert_eq!(finished.status, 2);
    assert_has(&finished.stderr, complaint);
    assert_has(&finished.stderr, "help: fix");

    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    assert_eq!(editor.hidden("src/lib.rs", "fn one"), "u8");
    assert!(editor.diagnostics("src/lib.rs").is_empty());
    editor.wait_until_ready("error");
    let [message] = &editor.messages()[..] else { panic!("expected one message: {:?}", editor.messages()) };
    assert_has(message, complaint);

    folder.write("Cargo.toml", MANIFEST);
    editor.changed_on_disk(&["Cargo.toml"]);
    editor.wait_until_ready("ok");
    assert_eq!(editor.hidden("src/lib.rs", "fn one"), "u8");
}

#[test]
fn a_broken_manifest() {
    survives(&format!("{MANIFEST}[dependencies"), "Cargo could not read");
}

#[test]
fn a_fault_in_a_manifest_is_marked_on_its_line_until_it_is_mended() {
    let folder = Folder::with(&[("Cargo.toml", "[package]\n[dependencies\n"), ("src/lib.rs", LIB)]);
    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    let marks = |editor: &Editor| {
        let mut published = editor.sent("textDocument/publishDiagnostics").collect::<Vec<_>>().into_iter();
        let latest = published.rfind(|sent| sent["uri"].as_str().unwrap().ends_with("Cargo.toml"))?;
        latest["diagnostics"].as_array().cloned()
    };
    assert_eq!(editor.wait_until(marks)[0]["range"]["start"]["line"], 1);
    folder.write("Cargo.toml", MANIFEST);
    editor.changed_on_disk(&["Cargo.toml"]);
    editor.wait_until(|editor| marks(editor).filter(Vec::is_empty));
}

#[test]
fn a_missing_dependency() {
    survives(&format!("{MANIFEST}[dependencies]\nabsent = {{ path = \"../absent\" }}"), "absent");
}

#[test]
fn a_failing_build_script() {
    let folder = Folder::package(&[("src/lib.rs", LIB), ("build.rs", "fn main() { std::process::exit(3) }")]);
    let finished = folder.run(&["reveal", "--format=json"]);
    assert_eq!(finished.hidden_types()[0], "one = u8");
    assert_has(finished.stderr, "failed to run custom build command for `plot");
}

#[test]
fn an_unknown_package_feature_or_target() {
    let folder = Folder::package(&[("src/lib.rs", LIB)]);
    for flag in ["--package=nonesuch", "--features=nonesuch", "--target=nonesuch"] {
        let finished = folder.run(&["check", flag]);
        assert_eq!(finished.status, 2, "{flag}");
        assert_has(finished.stderr, "nonesuch");
    }
}

#[test]
fn no_toolchain() {
    let folder = Folder::with(&[("a.rs", LIB)]);
    let mut reveal = folder.command();
    let finished =
        Finished::running(reveal.args(["reveal", "a.rs", "--format=json"]).env("RUSTC", folder.path("none")));
    assert_eq!(finished.hidden_types()[0], "one = u8");
    assert_has(finished.stderr, "install Rust from");
}

/// Where std's sources come from. The toolchain, rustup and conda are scripts, so nothing is downloaded.
#[cfg(unix)]
mod std_sources {
    use std::os::unix::fs::symlink;

    use super::*;

    const IN_SYSROOT: &str = "lib/rustlib/src/rust/library";

    fn machine() -> Folder {
        let folder = Folder::with(&[("a.rs", "pub fn origin() -> impl Sized { core::ORIGIN }"), ("bin/.keep", "")]);
        for (place, ty) in [("setting", "u8"), ("variable", "u16"), ("of-rustup", "u32"), ("of-conda", "u64")] {
            let core = format!("#[lang = \"sized\"] pub trait Sized {{}}\npub const ORIGIN: {ty} = 0;");
            folder.write(&format!("{place}/core/src/lib.rs"), core);
        }
        folder
    }

    fn script(folder: &Folder, name: &str, body: &str) {
        folder.script(&format!("bin/{name}"), &format!("PATH=/usr/bin:/bin\n{body}"));
    }

    fn reveal(folder: &Folder, flags: &[&str], variable: Option<&str>) -> Finished {
        script(folder, "rustc", "if [ $1 = -vV ]; then echo release: 1.95.0; else echo $PWD/sysroot; fi");
        let mut command = folder.command();
        command.args(["reveal", "a.rs", "--quiet", "--format=json"]).args(flags).env("PATH", folder.path("bin"));
        command.env("RUSTC", folder.path("bin/rustc")).env("RUSTUP", folder.path("bin/rustup"));
        Finished::running(command.envs(variable.map(|place| ("RUST_SRC_PATH", folder.path(place)))))
    }

    #[test]
    fn a_setting_comes_before_the_variable_and_that_before_the_toolchain() {
        let folder = machine();
        folder.write("sysroot/lib/rustlib/src/rust/.keep", "");
        symlink(folder.path("of-rustup"), folder.path("sysroot").join(IN_SYSROOT)).unwrap();
        assert_eq!(reveal(&folder, &["--std-path=setting"], Some("variable")).hidden_types(), ["origin = u8"]);
        assert_eq!(reveal(&folder, &[], Some("variable")).hidden_types(), ["origin = u16"]);
        assert_eq!(reveal(&folder, &[], None).hidden_types(), ["origin = u32"]);
    }

    #[test]
    fn an_older_std_has_its_macros_outside_the_prelude() {
        let folder = machine();
        folder.write("a.rs", "pub fn origin() -> impl Sized { format!() }");
        folder
            .write("setting/std/src/lib.rs", "#[macro_export] macro_rules! format { () => { 'x' } }\npub mod prelude;");
        folder.write("setting/std/src/prelude/mod.rs", "pub mod v1; pub mod rust_2024 { pub use super::v1::*; }");
        folder.write("setting/std/src/prelude/v1.rs", "pub use core::Sized;");
        assert_eq!(reveal(&folder, &["--std-path=setting"], None).hidden_types(), ["origin = char"]);
    }

    #[test]
    fn rustup_installs_them_unless_that_is_forbidden() {
        let folder = machine();
        script(
            &folder,
            "rustup",
            &format!("mkdir -p sysroot/{IN_SYSROOT} && cp -R of-rustup/core sysroot/{IN_SYSROOT}"),
        );
        let forbidden = reveal(&folder, &["--no-std-install"], None);
        assert_eq!(forbidden.hidden_types(), ["origin = unknown"]);
        assert_has(forbidden.stderr, "run `rustup component add rust-src`");
        assert_eq!(reveal(&folder, &[], None).hidden_types(), ["origin = u32"]);
    }

    #[test]
    fn conda_installs_them_once_if_rustup_cannot() {
        let folder = machine().with_own_cache();
        script(&folder, "rustup", "echo 'error: no such component' >&2; exit 1");
        assert_has(reveal(&folder, &[], None).stderr, "rustup: no such component; conda: no client");
        let install = format!("mkdir -p $2/{IN_SYSROOT} && cp -R of-conda/core $2/{IN_SYSROOT}");
        script(
            &folder,
            "micromamba",
            &format!("until [ $1 = --prefix ]; do shift; done; [ $3 = rust-src=1.95.0 ] && {install}"),
        );
        assert_eq!(reveal(&folder, &[], None).hidden_types(), ["origin = u64"]);
        folder.remove("bin/micromamba");
        assert_eq!(reveal(&folder, &[], None).hidden_types(), ["origin = u64"]);
    }
}

#[test]
fn an_editor_hears_of_a_wrong_path_to_std() {
    let folder = Folder::with(&[("a.rs", LIB)]);
    let mut editor = folder.editor_with(json!({ "std": { "path": folder.path("nowhere"), "install": false } }));
    editor.open("a.rs");
    editor.wait_for_message("which has no `core/src/lib.rs`");
    assert_eq!(editor.hidden("a.rs", "fn one"), "u8");
}

//! `api --against-rev` builds the revision as it builds the working tree.

use crate::support::{Finished, Folder, assert_has, git, manifest_of};

const SEND: &str = "pub fn make() -> impl Sized { 1u8 }\n";
const NOT_SEND: &str = "pub fn make() -> impl Sized { &1u8 as *const u8 }\n";
const LOST: &str = "::make` is no longer `Send`";

fn commit(folder: &Folder, repository: &str) {
    for step in [&["init", "--initial-branch=main"][..], &["add", "."], &["commit", "--message=next"]] {
        git(folder, &[&["-C", repository], step].concat());
    }
}

fn committed(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    commit(&folder, ".");
    folder
}

fn against(folder: &Folder, revision: &str, flags: &[&str]) -> Finished {
    folder.run(&[&["api", "--against-rev", revision, "--format=short"], flags].concat())
}

#[track_caller]
fn assert_fails_with(run: Finished, message: &str) {
    assert_eq!(run.status, 1, "{run:?}");
    assert_has(run.stdout, message);
}

#[track_caller]
fn assert_passes(run: Finished) {
    assert_eq!(run.status, 0, "{run:?}");
}

/// Two libraries, `east` and `west`.
fn workspace() -> Folder {
    committed(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"3\""),
        ("crates/east/Cargo.toml", &manifest_of("east", "")),
        ("crates/east/src/lib.rs", SEND),
        ("crates/west/Cargo.toml", &manifest_of("west", "")),
        ("crates/west/src/lib.rs", SEND),
    ])
}

#[test]
fn ignored_files_and_todays_configuration_hold_for_both_sides() {
    let folder = committed(&[
        (".gitignore", ".cargo\nsrc/generated"),
        (".cargo/config.toml", "[build]\nrustflags = [\"--cfg\", \"full\"]"),
        ("Cargo.toml", &manifest_of("shop", "")),
        ("src/generated/mod.rs", "pub const SEED: u8 = 0;"),
        ("src/lib.rs", "mod generated;\n#[cfg(full)]\npub fn make() -> impl Sized { generated::SEED }"),
    ]);
    assert_passes(against(&folder, "HEAD", &["--strict"]));
    folder.replace("src/lib.rs", "generated::SEED }", "&generated::SEED as *const u8 }");
    assert_fails_with(against(&folder, "HEAD", &[]), LOST);
}

#[test]
fn the_revisions_own_toolchain_configuration_and_settings_are_not_used() {
    let folder = committed(&[
        ("rust-toolchain.toml", "[toolchain]\npath = \"/absent\""),
        (".cargo/config.toml", "[build]\nrustc = \"./absent\""),
        (
            "Cargo.toml",
            &manifest_of("shop", "[features]\nmore = []\n[package.metadata.opaque-lsp]\nall-features = true"),
        ),
        ("src/lib.rs", &format!("{SEND}#[cfg(feature = \"more\")]\npub async fn more() {{}}")),
    ]);
    ["rust-toolchain.toml", ".cargo/config.toml"].into_iter().for_each(|file| folder.remove(file));
    folder.replace("Cargo.toml", "all-features = true", "");
    let mut command = folder.command();
    command.env_remove("RUSTUP_TOOLCHAIN").args(["api", "--against-rev=HEAD", "--embedded-std", "--quiet"]);
    let run = Finished::running(&mut command);
    assert!(run.status == 0 && !run.stderr.contains("absent"), "{run:?}");
    assert_has(run.stdout, "compared 1 public opaque type");
}

#[test]
fn an_ignored_lock_file_pins_both_sides() {
    let folder = Folder::with(&[
        ("seed/Cargo.toml", &manifest_of("seed", "")),
        ("seed/src/lib.rs", "pub const SEED: *const u8 = &0;"),
        ("shop/.gitignore", "Cargo.lock"),
        ("shop/src/lib.rs", "pub fn make() -> impl Sized { seed::SEED }"),
    ]);
    folder.write(
        "shop/Cargo.toml",
        manifest_of("shop", &format!("[dependencies]\nseed.git = \"{}\"", folder.uri("seed"))),
    );
    ["seed", "shop"].into_iter().for_each(|repository| commit(&folder, repository));
    let run = || {
        let mut command = folder.command();
        command.env("CARGO_HOME", folder.path("home")).args(["api", "shop", "--against-rev=HEAD", "--embedded-std"]);
        Finished::running(&mut command)
    };
    assert_passes(run());
    folder.write("seed/src/lib.rs", "pub const SEED: u8 = 0;");
    commit(&folder, "seed");
    assert_passes(run());
}

#[test]
fn a_deleted_library_is_a_break_and_a_moved_one_is_compared() {
    let folder = workspace();
    folder.write("api.txt", folder.run(&["api", "--workspace"]).stdout);
    folder.rename("crates/west", "crates/sunset");
    folder.write("crates/sunset/src/lib.rs", NOT_SEND);
    assert_fails_with(against(&folder, "HEAD", &["crates/sunset"]), LOST);

    std::fs::remove_dir_all(folder.path("crates/sunset")).unwrap();
    let gone = "error[api-removed]: the library `west` is gone";
    assert_fails_with(against(&folder, "HEAD", &["--workspace"]), gone);
    assert_fails_with(folder.run(&["api", "--against=api.txt", "--workspace"]), gone);
    assert_passes(against(&folder, "HEAD", &["-p", "east"]));
}

#[test]
fn a_new_package_or_feature_can_be_selected() {
    let folder = workspace();
    folder.write("crates/north/Cargo.toml", manifest_of("north", ""));
    folder.write("crates/north/src/lib.rs", SEND);
    assert_passes(against(&folder, "HEAD", &["-p", "north"]));
    folder.write("crates/east/Cargo.toml", manifest_of("east", "[features]\nlocal = []"));
    folder.write("crates/east/src/lib.rs", format!("#[cfg(feature = \"local\")]\n{NOT_SEND}"));
    for feature in ["local", "east/local"] {
        assert_fails_with(against(&folder, "HEAD", &["-p", "east", "-p", "north", "-F", feature]), LOST);
    }
    assert_eq!(against(&folder, "HEAD", &["-F", "misspelled"]).status, 2);
}

#[test]
fn a_submodule_is_read_as_it_was_and_a_dependency_outside_as_it_is() {
    let dependencies = "[dependencies]\nseed = { path = \"seed\" }\nsoil = { path = \"../soil\" }";
    let folder = Folder::with(&[
        ("origin/Cargo.toml", &manifest_of("seed", "")),
        ("origin/src/lib.rs", "pub const SEED: u8 = 0;"),
        ("soil/Cargo.toml", &manifest_of("soil", "")),
        ("soil/src/lib.rs", "pub struct Soil;"),
        ("my shop/Cargo.toml", &manifest_of("shop", dependencies)),
        ("my shop/src/lib.rs", "pub fn make() -> impl Sized { (seed::SEED, soil::Soil) }"),
    ]);
    ["origin", "my shop"].into_iter().for_each(|repository| commit(&folder, repository));
    git(
        &folder,
        &["-C", "my shop", "-c", "protocol.file.allow=always", "submodule", "add", &folder.uri("origin"), "seed"],
    );
    commit(&folder, "my shop");
    folder.write("my shop/seed/src/lib.rs", "pub const SEED: *const u8 = &0;");
    commit(&folder, "my shop/seed");
    assert_fails_with(against(&folder, "HEAD", &["my shop"]), LOST);

    git(&folder, &["-C", "my shop", "mv", "seed", "grain"]);
    folder.replace("my shop/Cargo.toml", "\"seed\"", "\"grain\"");
    assert_fails_with(against(&folder, "HEAD", &["my shop"]), LOST);
    assert_eq!(folder.read("soil/src/lib.rs"), "pub struct Soil;");
}

#[test]
fn three_dots_mean_the_merge_base() {
    let folder = workspace();
    git(&folder, &["branch", "topic"]);
    folder.write("crates/east/src/lib.rs", format!("{SEND}pub async fn later() {{}}"));
    commit(&folder, ".");
    git(&folder, &["switch", "topic"]);
    assert_fails_with(against(&folder, "main", &[]), "`east::later` is gone");
    assert_passes(against(&folder, "main...", &[]));
}

#[cfg(unix)]
#[test]
fn it_works_in_a_hook_of_a_linked_worktree() {
    let folder = workspace();
    git(&folder, &["worktree", "add", "../linked"]);
    let (program, cache) = (env!("CARGO_BIN_EXE_opaque-lsp"), folder.cache());
    let run = format!(
        "OPAQUE_LSP_CACHE_DIR='{}' '{program}' api crates/east --against-rev=HEAD --embedded-std",
        cache.display()
    );
    folder.script(".git/hooks/pre-commit", &format!("{run} > ../said 2>&1; echo \"status $?\" >> ../said"));
    folder.write("../linked/crates/east/src/lib.rs", NOT_SEND);
    git(&folder, &["-C", "../linked", "commit", "--all", "--message=break"]);
    assert_has(folder.read("../said"), LOST);
    assert_has(folder.read("../said"), "status 1");
}

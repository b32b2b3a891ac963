//! The same flags select the same packages as for `cargo check`, and are refused where it refuses them.

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, UNMET_BOUND, assert_has, manifest_of};

/// Each package has one opaque, in a function of its own name.
fn workspace(root: &str) -> Folder {
    let folder = Folder::with(&[("Cargo.toml", root)]);
    for (name, version) in [("apple", "0.1.3"), ("apricot", "1.0.0"), ("quince", "2.0.0-rc.1")] {
        let more = format!("version = \"{version}\"\n[features]\n{name}-jam = []");
        folder.write(&format!("{name}/Cargo.toml"), manifest_of(name, &more));
        folder.write(&format!("{name}/src/lib.rs"), format!("pub fn {name}() -> impl Sized {{}}"));
    }
    folder.write("src/lib.rs", "pub fn root() -> impl Sized {}");
    folder
}

const MEMBERS: &str = "[workspace]\nresolver = \"3\"\nmembers = [\"apple\", \"apricot\", \"quince\"]\n";

/// `None` if it refuses.
fn selected_by_cargo(folder: &Folder, flags: &[&str]) -> Option<Vec<String>> {
    let mut cargo = Command::new("cargo");
    cargo.args(["check", "-Zunstable-options", "--unit-graph"]).args(flags).current_dir(folder.path(""));
    let graph: Value = serde_json::from_slice(&cargo.env("RUSTC_BOOTSTRAP", "1").output().unwrap().stdout).ok()?;
    let name = |root: &Value| graph["units"][root.as_u64()? as usize]["target"]["name"].as_str().map(str::to_owned);
    let mut names: Vec<_> = graph["roots"].as_array()?.iter().filter_map(name).collect();
    names.sort();
    Some(names)
}

#[track_caller]
fn check(folder: &Folder, flags: &str, expected: Option<&[&str]>) {
    let flags = Vec::from_iter(flags.split_whitespace());
    let expected = expected.map(|names| Vec::from_iter(names.iter().map(|name| name.to_string())));
    assert_eq!(selected_by_cargo(folder, &flags), expected, "Cargo, with {flags:?}");
    let finished = folder.run(&[&["reveal", "--format=json"], &flags[..]].concat());
    let ours = (finished.status != 2).then(|| finished.hidden_types().into_iter().map(|it| it.replace(" = ()", "")));
    assert_eq!(ours.map(Vec::from_iter), expected, "{flags:?}: {}", finished.stderr);
}

#[test]
fn without_a_flag_the_default_members_are_selected() {
    let folder = workspace(&format!("{MEMBERS}default-members = [\"ap*\"]"));
    check(&folder, "", Some(&["apple", "apricot"]));
    check(&folder, "--manifest-path quince/Cargo.toml", Some(&["quince"]));
    check(&folder, "--workspace", Some(&["apple", "apricot", "quince"]));
    check(&folder, "-F quince-jam", None);

    folder.write("Cargo.toml", manifest_of("root", MEMBERS));
    check(&folder, "", Some(&["root"]));
}

#[test]
fn a_package_is_named_by_a_pattern_or_with_part_of_its_version() {
    let folder = workspace(MEMBERS);
    check(&folder, "-p ap* -F apple-jam", Some(&["apple", "apricot"]));
    check(&folder, "-p apricot@1 -F apricot-jam", Some(&["apricot"]));
    check(&folder, "--workspace --exclude apple@0.1 --exclude quince@2", Some(&["apricot", "quince"]));
    check(&folder, "--workspace --exclude quince:2.0.0-rc.1 --exclude apricot@1.1", Some(&["apple", "apricot"]));
    check(&folder, &format!("--workspace --exclude {}#0.1", folder.uri("apple")), Some(&["apricot", "quince"]));
}

#[test]
fn what_cargo_refuses_is_refused() {
    let folder = workspace(MEMBERS);
    let refused = [
        "-p ap* -F nonesuch",
        "-p ap* -F quince-jam",
        "-p apricot@1.0.0 -F nonesuch",
        "-p apricot@2",
        "--workspace --exclude ap* --exclude quince",
        "--workspace --exclude quince -F quince-jam",
        "--workspace -p nonesuch",
    ];
    refused.iter().for_each(|flags| check(&folder, flags, None));
}

#[test]
fn a_feature_in_the_projects_settings_may_be_of_a_member_that_is_not_selected() {
    let folder = workspace(&format!("{MEMBERS}[workspace.metadata.opaque-lsp]\nfeatures = [\"quince-jam\"]"));
    assert_eq!(folder.reveal(&["-p", "apple"]), ["apple = ()"]);
}

#[test]
fn an_editor_checks_the_other_members_too_and_keeps_their_features_from_the_default_ones() {
    let folder = workspace(&format!("{MEMBERS}default-members = [\"apple\"]"));
    let dependency = "\n[dependencies]\napple = { path = \"../apple\", features = [\"apple-jam\"] }";
    folder.write("quince/Cargo.toml", folder.read("quince/Cargo.toml") + dependency);
    folder.write("quince/src/lib.rs", UNMET_BOUND);
    let text = "pub fn apple() -> impl Sized { #[cfg(feature = \"apple-jam\")] return 'x'; }";
    folder.write("apple/src/lib.rs", text);
    let mut editor = folder.editor();
    editor.open("apple/src/lib.rs");
    assert_eq!(editor.hidden("apple/src/lib.rs", "fn apple"), "()");
    let marks = editor.wait_until(|editor| {
        let mut published = editor.sent("textDocument/publishDiagnostics");
        Some(published.find(|sent| sent["uri"] == folder.uri("quince/src/lib.rs"))?["diagnostics"].to_string())
    });
    assert_has(marks, "E0277");
}

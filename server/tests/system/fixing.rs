//! `check --fix` and fix-all, and the care that they take with files.

use serde_json::json;

use crate::support::{Editor, Finished, Folder, MANIFEST, Setup, assert_has, git};

const RECURSIVE: &str = "pub async fn down(n: u8) { if n > 0 { down(n - 1).await } }\n";
const BOXED: &str = "pub async fn down(n: u8) { if n > 0 { Box::pin(down(n - 1)).await } }\n";

#[test]
fn it_lists_what_it_did_and_exits_as_check_would() {
    let folder = Folder::with(&[("a.rs", RECURSIVE)]);
    let fixed = folder.run(&["check", "a.rs", "--fix"]);
    assert_eq!((fixed.status, folder.read("a.rs").as_str()), (0, BOXED));
    assert_has(&fixed.stderr, "fixed a.rs:1:39: box the recursive call with `Box::pin`\nchanged 1 file");

    folder.write("a.rs", format!("{RECURSIVE}pub trait Ripe {{}}\npub fn plain() -> impl Ripe {{}}\n"));
    assert_eq!(folder.json(&["check", "a.rs", "--fix"])["diagnostics"].as_array().unwrap().len(), 1);
    assert!(folder.read("a.rs").starts_with(BOXED));
    assert_eq!(folder.run(&["check", "a.rs", "--fix"]).status, 1);
}

#[test]
fn it_refuses_uncommitted_changes_unless_they_are_allowed() {
    let folder = Folder::with(&[("a.rs", RECURSIVE)]);
    git(&folder, &["init"]);
    for stage in [&["status"][..], &["add", "."]] {
        git(&folder, stage);
        let refused = folder.run(&["check", "a.rs", "--fix"]);
        assert_eq!((refused.status, folder.read("a.rs").as_str()), (2, RECURSIVE));
        assert_has(&refused.stderr, "`a.rs`");
        assert_has(&refused.stderr, "--allow-dirty");
    }
    git(&folder, &["commit", "--message=first"]);
    assert_eq!(folder.run(&["check", "a.rs", "--fix"]).status, 0);

    folder.write("a.rs", format!("\n{RECURSIVE}"));
    assert_eq!(folder.run(&["check", "a.rs", "--fix", "--allow-dirty"]).status, 0);
    assert_eq!(folder.read("a.rs"), format!("\n{BOXED}"));
}

#[test]
fn it_keeps_line_ends_tabs_and_a_byte_order_mark() {
    let program = |body: &str| {
        let text = format!(
            "\u{feff}async fn show(_: u8) {{}}\npub fn größe() -> impl Send {{\n\tasync {{\n{body}\t\tshow(n).await\n\t}}\n}}\n"
        );
        text.replace('\n', "\r\n")
    };
    let folder =
        Folder::with(&[("a b.rs", &program("\t\tlet shared = std::rc::Rc::new(1u8);\n\t\tlet n = *shared;\n"))]);
    assert_eq!(folder.run(&["check", "a b.rs", "--fix"]).status, 0);
    let block = "\t\tlet n = {\n\t\t\tlet shared = std::rc::Rc::new(1u8);\n\t\t\t*shared\n\t\t};\n";
    assert_eq!(folder.read("a b.rs"), program(block));
}

#[test]
fn it_touches_nothing_outside_the_workspace() {
    let outside = "pub trait Task { async fn run(self); }\n";
    let folder = Folder::with(&[
        ("outside/Cargo.toml", &MANIFEST.replace("plot", "outside")),
        ("outside/src/lib.rs", outside),
        ("inside/Cargo.toml", &format!("{MANIFEST}[dependencies]\noutside = {{ path = \"../outside\" }}\n")),
        ("inside/src/lib.rs", "pub fn start(task: impl outside::Task) -> impl Send { task.run() }\n"),
    ]);
    assert_eq!(folder.run(&["check", "inside", "--fix"]).status, 1);
    assert_eq!(folder.read("outside/src/lib.rs"), outside);
}

#[test]
fn a_fix_that_guesses_a_type_is_offered_and_not_applied() {
    let program = "pub fn all() -> impl Sized { (0..3u8).collect() }\n";
    let folder = Folder::with(&[("a.rs", program)]);
    let fix = folder.json(&["check", "a.rs", "--fix"])["diagnostics"][0]["fixes"][0].take();
    assert_eq!((fix["preferred"].as_bool(), folder.read("a.rs").as_str()), (Some(false), program));
}

#[cfg(unix)]
#[test]
fn it_keeps_permissions_and_links_and_writes_no_file_if_one_is_read_only() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder =
        Folder::package(&[("src/lib.rs", "mod a;\nmod b;\n"), ("src/real.rs", RECURSIVE), ("src/b.rs", RECURSIVE)]);
    symlink("real.rs", folder.path("src/a.rs")).unwrap();
    let set_mode = |mode| fs::set_permissions(folder.path("src/real.rs"), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o444);
    assert_has(folder.run(&["check", "--fix"]).stderr, "cannot fix `src/real.rs`: it is read-only");
    assert_eq!((folder.read("src/b.rs").as_str(), folder.path("src").read_dir().unwrap().count()), (RECURSIVE, 4));

    set_mode(0o750);
    assert_eq!(folder.run(&["check", "--fix"]).status, 0);
    assert!(folder.path("src/a.rs").is_symlink());
    assert_eq!(folder.path("src/real.rs").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!([folder.read("src/real.rs"), folder.read("src/b.rs")], [BOXED; 2]);
}

#[cfg(unix)]
#[test]
fn it_follows_no_link_out_of_the_workspace_and_splits_no_hard_link() {
    use std::os::unix::fs::{MetadataExt, symlink};

    let folder = Folder::with(&[
        ("inside/Cargo.toml", MANIFEST),
        ("inside/src/lib.rs", "pub mod file;\npub mod folder;\npub mod own;\n"),
        ("inside/src/own.rs", RECURSIVE),
        ("outside/Cargo.toml", MANIFEST),
        ("outside/file.rs", RECURSIVE),
        ("outside/folder/mod.rs", RECURSIVE),
    ]);
    symlink(folder.path("outside/file.rs"), folder.path("inside/src/file.rs")).unwrap();
    symlink(folder.path("outside/folder"), folder.path("inside/src/folder")).unwrap();
    std::fs::hard_link(folder.path("inside/src/own.rs"), folder.path("inside/twin.txt")).unwrap();
    let inode = || folder.path("inside/src/own.rs").metadata().unwrap().ino();
    let before = inode();
    assert_eq!(folder.run(&["check", "inside", "--fix"]).status, 1);
    assert_eq!([folder.read("outside/file.rs"), folder.read("outside/folder/mod.rs")], [RECURSIVE; 2]);
    assert_eq!((folder.read("inside/twin.txt").as_str(), inode()), (BOXED, before));
}

#[test]
fn it_refuses_a_package_that_git_ignores_and_a_dirty_submodule() {
    let folder = Folder::with(&[
        (".gitignore", "/scratch\n"),
        ("scratch/Cargo.toml", MANIFEST),
        ("scratch/src/lib.rs", RECURSIVE),
    ]);
    [&["init"][..], &["add", "."], &["commit", "--message=first"]].into_iter().for_each(|step| git(&folder, step));
    let refused = folder.run(&["check", "scratch", "--fix"]);
    assert_eq!((refused.status, folder.read("scratch/src/lib.rs").as_str()), (2, RECURSIVE));
    assert_has(refused.stderr, "what git ignores");
    assert_eq!(folder.run(&["check", "scratch", "--fix", "--allow-dirty"]).status, 0);

    let modules = "[submodule \"part\"]\npath = src/part\nurl = ./part\nignore = dirty\n";
    let folder = Folder::package(&[
        (".gitignore", "Cargo.lock\n"),
        (".gitmodules", modules),
        ("src/lib.rs", "pub mod part;\n"),
        ("src/part/mod.rs", ""),
    ]);
    for place in ["src/part", "."] {
        for step in [&["init"][..], &["add", "."], &["commit", "--message=first"]] {
            git(&folder, &[&["-C", place], step].concat());
        }
    }
    folder.write("src/part/mod.rs", RECURSIVE);
    assert_eq!((folder.run(&["check", "--fix"]).status, folder.read("src/part/mod.rs").as_str()), (2, RECURSIVE));
}

/// The wrapper stands for an editor: it saves the file when rustc is first asked, which is after the analysis.
#[cfg(unix)]
#[test]
fn a_file_that_is_saved_meanwhile_is_left_as_it_was_saved() {
    for saved in [format!("// a new first line\n{RECURSIVE}"), String::new()] {
        let folder = Folder::package(&[("src/lib.rs", RECURSIVE), ("saved.txt", &saved)]);
        let script = "case \"$*\" in *src/lib.rs*) cp saved.txt src/lib.rs;; esac\nexec rustc \"$@\"";
        folder.script("saving-rustc", script);
        let mut command = folder.command();
        let fixed = Finished::running(
            command.args(["check", "--fix", "--embedded-std"]).env("RUSTC", folder.path("saving-rustc")),
        );
        assert_eq!((fixed.status, folder.read("src/lib.rs")), (2, saved));
        assert_has(fixed.stderr, "it was saved meanwhile");
    }
}

#[test]
fn a_fix_that_brings_a_new_error_is_taken_back_and_the_others_stay() {
    // Only rustc knows that this lint forbids the import that the fix leaves unused.
    let denied = "#![deny(unused_imports)]
use std::future::Future as Later;
pub async fn each<Fut: Later<Output = ()>>(visit: impl Fn(&str) -> Fut) { visit(&String::new()).await }
async fn show(_: &str) {}
pub async fn all() { each(|text| async move { show(text).await }).await }
";
    let folder =
        Folder::package(&[("src/lib.rs", "pub mod a;\npub mod b;\n"), ("src/a.rs", denied), ("src/b.rs", RECURSIVE)]);
    let fixed = folder.run(&["check", "--fix"]);
    assert_has(&fixed.stderr, "took back src/a.rs:3:");
    assert_has(&fixed.stderr, "take an `AsyncFn` in `each`, since rustc then says: unused import");
    assert_eq!((fixed.status, folder.read("src/a.rs").as_str(), folder.read("src/b.rs").as_str()), (1, denied, BOXED));
}

#[test]
fn an_error_that_a_fix_only_uncovers_takes_nothing_back() {
    let folder = Folder::package(&[("src/lib.rs", RECURSIVE), ("src/main.rs", "fn main() { nowhere() }\n")]);
    let fixed = folder.run(&["check", "--fix"]);
    assert!(!fixed.stderr.contains("took back") && !fixed.stderr.contains("unchecked"), "{}", fixed.stderr);
    assert_eq!(folder.read("src/lib.rs"), BOXED);
}

#[test]
fn where_no_code_may_run_it_says_that_the_result_is_unchecked() {
    let script = "fn main() { std::fs::write(\"ran\", \"\").unwrap() }";
    let folder = Folder::package(&[("src/lib.rs", RECURSIVE), ("build.rs", script)]);
    assert_has(folder.run(&["check", "--fix", "--no-build-scripts"]).stderr, "the fixed code is unchecked");
    assert_eq!((folder.read("src/lib.rs").as_str(), folder.path("ran").exists()), (BOXED, false));
}

#[test]
fn fix_all_changes_only_its_own_file_at_its_version_and_logs_that() {
    let caller = format!("mod task;\npub fn start(task: impl task::Task) -> impl Send {{ task.run() }}\n{RECURSIVE}");
    let folder =
        Folder::package(&[("src/lib.rs", &caller), ("src/task.rs", "pub trait Task { async fn run(self); }\n")]);
    let mut capabilities = Setup::default().capabilities;
    capabilities["workspace"]["workspaceEdit"] = json!({ "documentChanges": true });
    let mut editor = Editor::start(&folder, Setup { capabilities, ..Setup::default() });
    editor.open("src/lib.rs");
    editor.replace("src/lib.rs", "n > 0", "n > 1");
    let mut parameters = editor.about("src/lib.rs");
    parameters["range"] = editor.whole("src/lib.rs");
    parameters["context"] = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let changes = editor.list("textDocument/codeAction", parameters).remove(0)["edit"]["documentChanges"].take();
    let documents = Vec::from_iter(changes.as_array().unwrap().iter().map(|change| &change["textDocument"]));
    assert_eq!(json!(documents), json!([{ "uri": folder.uri("src/lib.rs"), "version": 3 }]));
    assert_has(editor.wait_for("window/logMessage")["message"].as_str().unwrap(), "line 3: box the recursive call");

    // A quick fix is chosen by the user, and may reach into a closed file.
    let quick = editor.actions("src/lib.rs", editor.range_of("src/lib.rs", "impl Send")).remove(0);
    assert_eq!(
        quick["edit"]["documentChanges"][0]["textDocument"],
        json!({ "uri": folder.uri("src/task.rs"), "version": null })
    );
}

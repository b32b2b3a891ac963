//! The pages on codes, and what a code host gets.

use serde_json::Value;

use crate::support::{Finished, Folder, UNMET_BOUND, assert_has, git};

fn run_of(folder: &Folder, path: &str) -> Value {
    folder.run(&["check", path, "--format=sarif"]).json()["runs"][0].take()
}

#[test]
fn a_code_has_one_page_for_the_terminal_and_for_sarif() {
    let folder = Folder::with(&[("a.rs", UNMET_BOUND)]);
    let explain = |code: &str| Finished::running(folder.command().args(["--explain", code]));
    let summary = &run_of(&folder, "a.rs")["tool"]["driver"]["rules"][0]["shortDescription"]["text"];
    assert_has(explain("e0277").stdout, summary.as_str().unwrap());
    assert_has(explain("large_future").stdout, "```rust");
    assert_eq!([explain("E0001").status, explain("futurelok").status], [2, 2]);
}

#[test]
fn a_message_links_its_places_and_keeps_brackets_and_braces_as_text() {
    let program = "fn spawn(_: impl Send) {}\npub fn start() {\n    spawn(async {\n        \
                   let list = std::rc::Rc::new([|| ()]);\n        async {}.await;\n    });\n}\n";
    let folder = Folder::with(&[("a: [1].rs", program)]);
    let result = run_of(&folder, "a: [1].rs")["results"][0].take();
    let text = result["message"]["text"].as_str().unwrap();
    assert_has(text, "Rc<\\[{{closure@");
    for related in result["relatedLocations"].as_array().unwrap() {
        assert_has(text, &format!("[{}]({})", related["message"]["text"].as_str().unwrap(), related["id"]));
    }
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%3A%20%5B1%5D.rs");

    folder.write("a: [1].rs", format!("\n\n{program}").replace("    ", "\t"));
    assert_eq!(run_of(&folder, "a: [1].rs")["results"][0]["partialFingerprints"], result["partialFingerprints"]);
}

#[test]
fn a_failed_build_script_is_a_result() {
    let folder = Folder::package(&[("src/lib.rs", ""), ("build.rs", "fn main() { std::process::exit(3) }")]);
    let result = &run_of(&folder, ".")["results"][0];
    assert_eq!(result["ruleId"], "project");
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "Cargo.toml");
}

#[test]
fn a_path_in_a_submodule_starts_at_the_outer_repository() {
    let folder = Folder::with(&[("vendor/inner/a.rs", UNMET_BOUND)]);
    for step in [&["init"][..], &["add", "."], &["commit", "--message=start"]] {
        git(&folder, &[&["-C", "vendor/inner"], step].concat());
    }
    let uri = || {
        run_of(&folder, "vendor/inner/a.rs")["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].take()
    };
    git(&folder, &["init"]);
    assert_eq!(uri(), "a.rs");
    git(&folder, &["submodule", "add", "./vendor/inner", "vendor/inner"]);
    assert_eq!(uri(), "vendor/inner/a.rs");
}

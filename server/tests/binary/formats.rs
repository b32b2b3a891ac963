//! The formats for CI, coverage, and asking about one thing.

use std::process::Command;

use serde_json::json;

use crate::support::{COUNTER, Finished, Folder, UNMET_BOUND, assert_has};

const FUTURES: &str = "
pub mod feed {
    pub async fn small() {}
    pub async fn big() { let buffer = [0u8; 20000]; small().await; let _ = &buffer; }
}
pub struct Db;
impl Db {
    pub async fn get(&self) { feed::big().await }
    pub fn handle(&self) -> impl Sized { &raw const *self }
}
";

#[test]
fn each_format_has_the_place_the_code_and_the_message() {
    let folder = Folder::with(&[("a, b.rs", UNMET_BOUND)]);
    let printed = |format: &str| folder.run(&["check", "a, b.rs", "--format", format]).stdout;
    assert!(printed("short").starts_with("a, b.rs:2:19: error[E0277]: the trait bound `u8: Ripe`"));
    assert!(printed("github").starts_with("::error file=a%2C b.rs,line=2,endLine=2,col=19,endColumn=28,title="));
    assert_eq!((printed("short").lines().count(), printed("github").lines().count()), (1, 1));

    let log: serde_json::Value = serde_json::from_str(&printed("sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        (&log["version"], &result["ruleId"], &result["level"]),
        (&json!("2.1.0"), &json!("E0277"), &json!("error"))
    );
    let region = json!({ "startLine": 2, "startColumn": 19, "endLine": 2, "endColumn": 28 });
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "a%2C%20b.rs" }, "region": region })
    );
    assert_eq!(folder.run(&["doctor", "--format=sarif"]).status, 2);
}

#[test]
fn a_skipped_body_is_counted_and_fails_only_if_strict() {
    let folder = Folder::with(&[("a.rs", "pub fn known() {}\npub fn other() { missing() }\n")]);
    let plain = folder.run(&["check", "a.rs"]);
    assert_eq!(plain.status, 0);
    assert_has(plain.stdout, "checked 1 body, skipped 1");
    assert_eq!(folder.run(&["check", "a.rs", "--strict"]).status, 1);
    let skipped = &folder.json(&["check", "a.rs"])["coverage"]["skipped"][0];
    assert_eq!((&skipped["line"], &skipped["column"]), (&json!(2), &json!(18)));

    let mut editor = folder.editor();
    editor.open("a.rs");
    let counted = json!({ "checked": 1, "skipped": 1 });
    editor.wait_until(|editor| {
        editor.sent("opaque-lsp/status").any(|it| it.to_string().contains(&counted.to_string())).then_some(())
    });
}

#[test]
fn reveal_answers_about_one_place_one_item_or_one_kind() {
    let folder = Folder::with(&[("a.rs", FUTURES)]);
    let owners = |arguments: &[&str]| {
        let opaques = folder.json(&[&["reveal"], arguments].concat())["opaques"].take();
        Vec::from_iter(opaques.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap().to_owned()))
    };
    assert_eq!(owners(&["a.rs:8:37"]), ["a::feed::big"]);
    assert_eq!(owners(&["a.rs", "--item", "feed::big"]), ["a::feed::big"]);
    assert_eq!(owners(&["a.rs", "--item", "Db::get"]), ["a::Db::get"]);
    assert_eq!(owners(&["a.rs", "--not-send"]), ["a::Db::handle"]);
    assert_eq!(owners(&["a.rs", "--sort", "size"]), ["a::Db::get", "a::feed::big", "a::Db::handle", "a::feed::small"]);
    assert_eq!(folder.run(&["reveal", "a.rs", "--format=short"]).stdout.lines().count(), 4);
    assert_eq!(folder.run(&["reveal", "a.rs", "--item", "ig"]).status, 2);
}

#[test]
fn a_large_future_is_reported_once_at_its_cause() {
    let folder = Folder::with(&[("a.rs", FUTURES)]);
    let checked = |flags: &[&str]| {
        let run = folder.run(&[&["check", "a.rs", "--format=short"], flags].concat());
        (run.status, run.stdout)
    };
    let warning = "a.rs:4:18: warning[large-future]: the future of `big` takes 20002 bytes, and the budget is 16384\n";
    assert_eq!(checked(&[]), (0, warning.to_owned()));
    assert_eq!(checked(&["--max-future-size=30000"]), (0, String::new()));
    assert_eq!(checked(&["--max-future-size=100"]).0, 1);

    folder.replace("a.rs", "    pub async fn big", "    // opaque-lsp: allow(large-future)\n    pub async fn big");
    assert_eq!(checked(&["--max-future-size=100"]), (0, String::new()));
}

#[test]
fn a_warning_about_the_next_solver_can_be_allowed_and_an_error_cannot() {
    let allowed = |text: &str| text.replace("pub fn", "// opaque-lsp: allow(next-solver, E0277)\npub fn");
    let folder = Folder::with(&[("a.rs", &allowed(COUNTER)), ("b.rs", &allowed(UNMET_BOUND))]);
    assert_eq!(folder.run(&["check", "a.rs", "--deny-next"]).status, 0);
    assert_eq!(folder.run(&["check", "b.rs"]).status, 1);
}

#[test]
fn cargo_runs_it_as_a_subcommand() {
    let folder = Folder::package(&[("src/lib.rs", UNMET_BOUND)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-opaque"));
    command.envs(folder.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
        .args(["opaque", "check", "--embedded-std", "--workspace", "--offline", "--manifest-path"])
        .arg(folder.path("Cargo.toml"));
    let run = Finished::running(&mut command);
    assert_eq!(run.status, 1);
    assert_has(run.stdout, "E0277");
}

#[test]
fn sizes_are_those_of_the_target() {
    let program = "pub fn pair(text: &'static str) -> impl Sized { (text, 0u64, 0usize) }\n\
                   pub async fn hold(text: &str) { async {}.await; let _ = &text; }\n\
                   pub fn any<T>(value: T) -> impl Sized { (value,) }\n";
    let folder = Folder::with(&[("a.rs", program)]);
    let sizes = |target: &str| {
        let opaques = folder.json(&["reveal", "a.rs", "--target", target])["opaques"].take();
        Vec::from_iter(opaques.as_array().unwrap().iter().map(|it| it["size"]["bytes"].as_u64()))
    };
    assert_eq!(sizes("x86_64-unknown-linux-gnu"), [Some(32), Some(40), None]);
    assert_eq!(sizes("i686-unknown-linux-gnu"), [Some(20), Some(20), None]);
    assert_eq!(sizes("thumbv7em-none-eabi"), [Some(24), Some(20), None]);
}

#[test]
fn a_size_without_end_is_unknown_and_says_why() {
    let doubling: String =
        (1..70).map(|n| format!("fn f{n}() -> impl Sized {{ (f{0}(), f{0}()) }}\n", n - 1)).collect();
    let program = format!("async fn again() {{ again().await }}\nfn f0() -> impl Sized {{ 0u8 }}\n{doubling}");
    let folder = Folder::with(&[("a.rs", &program)]);
    let opaque = |item: &str| folder.json(&["reveal", "a.rs", "--item", item])["opaques"][0].take();
    assert_eq!(opaque("again")["size_unknown"]["message"], "it contains itself");
    assert_eq!(opaque("f20")["size"]["bytes"], 1 << 20);
    assert_eq!(opaque("f69")["size_unknown"]["message"], "it is too big for the target");
}

#[test]
fn boxing_the_awaited_future_keeps_a_budget() {
    let program = "async fn half() { let buffer = [0u8; 600]; async {}.await; let _ = &buffer; }\n\
                   pub async fn whole() { let buffer = [0u8; 600]; half().await; let _ = &buffer; }\n";
    let folder = Folder::with(&[("a.rs", program)]);
    let fixed = Finished::running(folder.command().args([
        "check",
        "a.rs",
        "--fix",
        "--max-future-size=1000",
        "--embedded-std",
    ]));
    assert_has(fixed.stderr, "box the awaited future with `Box::pin`, which leaves about 616 bytes");
    assert_has(folder.read("a.rs"), "Box::pin(half()).await");
}

//! The contract of the command line: its output and its exit status.

use serde_json::{Value, json};

use crate::support::{COUNTER, Finished, Folder, UNMET_BOUND, assert_has};

fn fields(object: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| object[name].clone()).collect()
}

#[test]
fn reveal_places_an_opaque_at_its_keyword_and_spells_it_as_rustc_does() {
    let text =
        "pub fn größe<'a>(n: &'a u8) -> impl Sized {\n    (n, || 1)\n}\npub fn odd() -> impl Sized { missing() }";
    let folder = Folder::package(&[("src/lib.rs", "mod a;"), ("src/a.rs", text)]);
    let opaques = &folder.json(&["reveal", "."])["opaques"];
    let [known, unknown] = [0, 1].map(|at| fields(&opaques[at], &["file", "line", "column", "hidden"]));
    assert_eq!(known, json!(["src/a.rs", 1, 32, "(&'a u8, {closure@src/a.rs:2:9})"]));
    assert_eq!(unknown, json!(["src/a.rs", 4, 17, null]));
    assert_has(opaques[1]["unknown"]["message"].as_str().unwrap(), "`missing`");
    assert_eq!(folder.json(&["reveal", "src/a.rs"])["opaques"][0]["file"], "a.rs");
}

#[test]
fn check_fails_on_what_the_active_solver_rejects() {
    let folder = Folder::with(&[("counter.rs", COUNTER), ("unmet.rs", UNMET_BOUND)]);
    let verdict = |arguments: &[&str]| {
        let finished = folder.run(&[&["check", "--format=json"], arguments].concat());
        (finished.status, fields(&finished.json()["diagnostics"][0], &["file", "line", "severity", "solvers"]))
    };
    assert_eq!(verdict(&["unmet.rs"]), (1, json!(["unmet.rs", 2, "error", ["old", "next"]])));
    assert_eq!(verdict(&["counter.rs"]), (0, json!(["counter.rs", 2, "warning", ["next"]])));
    assert_eq!(verdict(&["counter.rs", "--deny-next"]), (1, json!(["counter.rs", 2, "error", ["next"]])));
    assert_eq!(verdict(&["counter.rs", "--solver=next"]), (1, json!(["counter.rs", 2, "error", ["next"]])));
    assert_eq!(verdict(&["counter.rs", "--solver=old"]), (0, json!([null, null, null, null])));
}

#[test]
fn the_projects_flags_select_the_active_solver() {
    let config = "[build]\nrustflags = [\"-Znext-solver=globally\"]";
    let folder = Folder::package(&[("src/lib.rs", COUNTER), (".cargo/config.toml", config)]);
    let mut check = folder.command();
    assert_eq!(Finished::running(check.args(["check", "--embedded-std"]).env("RUSTC_BOOTSTRAP", "1")).status, 1);
}

#[test]
fn the_edition_of_a_single_file_is_a_flag() {
    let folder = Folder::with(&[("a.rs", "pub fn view(n: &u8) -> impl Sized { n }")]);
    assert_eq!(folder.run(&["check", "a.rs"]).status, 0);
    assert_eq!(folder.json(&["check", "a.rs", "--edition=2021"])["diagnostics"][0]["code"], "E0700");
}

#[test]
fn output_for_people() {
    let folder = Folder::with(&[("unmet.rs", UNMET_BOUND), ("a.rs", "pub fn one() -> impl Copy {\n    1u8\n}\n")]);
    insta::assert_snapshot!(folder.run(&["reveal", "a.rs"]).stdout + "\n" + &folder.run(&["check", "unmet.rs"]).stdout);
}

#[test]
fn explain_opens_with_the_answer() {
    let folder = Folder::with(&[("a.rs", COUNTER), ("plain.rs", "fn plain() {}")]);
    let explained = folder.run(&["explain", "a.rs:2:41"]);
    assert_eq!(explained.stdout.lines().next(), folder.json(&["explain", "a.rs:2:41"])["summary"].as_str());
    assert!(explained.stdout.lines().any(|line| line.contains("old solver:") && line.contains("next solver:")));
    assert_eq!((explained.status, folder.run(&["explain", "a.rs:2:41", "--solver=next"]).status), (0, 1));
}

#[test]
fn verify_shows_rustcs_answer_beside_ours() {
    let folder = Folder::package(&[("src/lib.rs", "pub fn one() -> impl Copy { (1u8, 'x') }")]);
    let verified = folder.json(&["verify"]);
    assert_eq!(
        fields(&verified["opaques"][0], &["ours", "rustc", "agreement"]),
        json!(["(u8, char)", "(u8, char)", "same"])
    );
    assert_eq!([0, 1].map(|at| &verified["verdicts"][at]["agreement"]), ["same", "same"]);
    assert!(!folder.path("target").exists());
}

#[test]
fn doctor_says_how_to_fix() {
    let folder = Folder::with(&[]);
    let health = folder.json(&["doctor"])["checks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["health"].clone())
        .collect::<Vec<_>>();
    assert_eq!(health, ["ok"; 5]);
    let misled = Finished::running(folder.command().args(["doctor", "--std-path", "nowhere"]));
    assert_has(misled.stdout, "help: point it at the `library` folder");
}

#[test]
fn what_cannot_run_says_why_and_exits_with_two() {
    let folder = Folder::with(&[("plain.rs", "fn plain() {}\n"), ("empty/notes.txt", "")]);
    let cases: [(&[&str], &str); 6] = [
        (&["reveal", "missing.rs"], "missing.rs` does not exist"),
        (&["check", "empty"], "there is no `Cargo.toml` in `empty`"),
        (&["check", "plain.rs", "--solver=newest"], "possible values: old, next"),
        (&["explain", "plain.rs"], "expected a place such as"),
        (&["explain", "plain.rs:9:1"], "has no line 9"),
        (&["explain", "plain.rs:1:4"], "nothing to explain"),
    ];
    for (arguments, why) in cases {
        let finished = folder.run(arguments);
        assert_eq!((finished.status, finished.stdout.as_str()), (2, ""), "{arguments:?}");
        assert_has(finished.stderr, why);
    }
}

#[test]
fn an_error_in_plain_code_is_none_of_ours_but_fails_strict() {
    let folder =
        Folder::with(&[("lib.rs", "pub fn twice(name: String) { drop(name); drop(name) }\npub fn bare(_: str) {}\n")]);
    assert_eq!(folder.run(&["check", "lib.rs"]).status, 0);
    let strict = folder.run(&["check", "--strict", "lib.rs"]);
    assert_eq!(strict.status, 1);
    for name in ["twice", "bare"] {
        assert_has(&strict.stdout, &format!("`{name}` is not checked in full, because of an error that rustc reports"));
    }
}

#[test]
fn a_wrong_impl_header_or_turbofish_fails_strict() {
    let program = |bound: &str, late: &str| {
        format!(
            "pub trait Shelf<'a, T: 'a> {{ async fn put(&self, item: T); }}
            impl<'a, T{bound}> Shelf<'a, T> for () {{ async fn put(&self, _: T) {{}} }}
            fn keep<'a{late}>(_: impl Sized) {{}}
            pub fn store<'b>(text: &'b str) {{ keep::<'b>(text) }}"
        )
    };
    for (bound, late, skipped) in [(": 'a", ": 'a", 0), ("", ": 'a", 1), (": 'a", "", 1)] {
        let run = Folder::with(&[("lib.rs", &program(bound, late))]).run(&["check", "lib.rs"]);
        assert_has(run.stdout, &format!("skipped {skipped}"));
    }
}

#[test]
fn a_length_that_needs_a_trait_skips_no_body_that_does_not_compare_it() {
    let program = |end: &str| {
        format!(
            "trait Wide {{ const BYTES: usize; }} impl Wide for u8 {{ const BYTES: usize = 4; }}
            const fn bytes<T: Wide>() -> usize {{ T::BYTES }}
            pub async fn fill() {{ let page = [0u8; bytes::<u8>()]; {end} }}"
        )
    };
    for (end, skipped) in [("drop(page)", 0), ("let _: [u8; 5] = page;", 1)] {
        let run = Folder::with(&[("lib.rs", &program(end))]).run(&["check", "lib.rs"]);
        assert_has(run.stdout, &format!("skipped {skipped}"));
    }
}

#[test]
fn an_output_of_assembly_that_we_cannot_see_is_no_error() {
    let text = "pub async fn copy(from: usize) -> usize {
        let to: usize;
        unsafe { std::arch::asm!(\"/* {0} */\", inout(reg) from => to) };
        async move { to }.await
    }";
    let run = Folder::with(&[("lib.rs", text)]).run(&["check", "lib.rs"]);
    assert_eq!(run.status, 0);
    assert_has(run.stdout, "skipped 1");
}

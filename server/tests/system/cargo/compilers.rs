//! The project's rustc is known by what it accepts. A flag, or a script around rustc, stands in for a newer one.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{LIB, run_with};
use crate::support::{COUNTER, Finished, Folder, MANIFEST, assert_has};

const LOANS: &str = include_str!("../../../../test-fixtures/compilers/polonius.rs");

fn check(folder: &Folder, variables: &[(&str, &str)]) -> Finished {
    let mut command = folder.command();
    command.args(["check", "a.rs", "--edition=2021", "--embedded-std", "--format=json"]);
    Finished::running(command.envs(variables.iter().copied()))
}

/// The lines and codes of the errors, and the reasons for skipping.
fn verdict(finished: &Finished) -> (Vec<(u64, Value)>, Vec<String>) {
    let json = finished.json();
    let errors = json["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    let skipped = json["coverage"]["skipped"].as_array().unwrap().iter().map(|it| it["message"].to_string());
    (errors.map(|it| (it["line"].as_u64().unwrap(), it["code"].clone())).collect(), skipped.collect())
}

fn errors_of_rustc(folder: &Folder, flags: &str) -> Vec<(u64, Value)> {
    let mut rustc = Command::new("rustc");
    rustc.args(["a.rs", "--edition=2021", "--crate-type=lib", "--emit=metadata", "--error-format=json"]);
    rustc.args(flags.split_whitespace()).current_dir(folder.path("")).env("RUSTC_BOOTSTRAP", "1");
    let printed = String::from_utf8(rustc.output().unwrap().stderr).unwrap();
    let error = |line: &str| {
        let it = serde_json::from_str::<Value>(line).ok().filter(|it| it["level"] == "error")?;
        let span = it["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        Some((span["line_start"].as_u64()?, it["code"]["code"].clone()))
    };
    let mut errors = Vec::from_iter(printed.lines().filter_map(error));
    errors.sort_by_key(|error| error.0);
    errors
}

#[test]
fn loans_last_as_under_the_projects_borrow_checker() {
    let folder = Folder::with(&[("a.rs", LOANS)]);
    let counts = ["", "-Zpolonius=next", "-Zpolonius=next -Znext-solver"].map(|flags| {
        let expected = errors_of_rustc(&folder, flags);
        assert_eq!(verdict(&check(&folder, &[("RUSTFLAGS", flags)])), (expected.clone(), Vec::new()), "{flags}");
        expected.len()
    });
    assert_eq!(counts, [12, 6, 6]);
}

#[test]
fn under_an_unknown_borrow_checker_a_borrow_error_is_a_reason_to_skip() {
    let folder = Folder::with(&[("a.rs", LOANS)]);
    let (errors, skipped) = verdict(&check(&folder, &[("RUSTFLAGS", "-Zpolonius=legacy")]));
    assert_eq!((errors.len(), skipped.len()), (0, 11));
    assert_has(&skipped[0], "a borrow checker that opaque-lsp does not know");
}

#[test]
fn the_flags_of_a_profile_select_the_solver_and_the_borrow_checker() {
    let profile = "[profile.dev]\nrustflags = [\"-Znext-solver\", \"-Zpolonius=next\"]";
    let manifest = format!("cargo-features = [\"profile-rustflags\"]\n{}{profile}", MANIFEST.replace("2024", "2021"));
    let folder = Folder::with(&[("Cargo.toml", &manifest), (LIB, &format!("{COUNTER}{LOANS}"))]);
    let (errors, _) = verdict(&run_with(&folder, &[("RUSTC_BOOTSTRAP", "1")], "check"));
    assert_eq!((errors[0].0, errors.len()), (2, 7));
}

/// So a probe's verdict under each rule is the one that the rule gives, and neither solver of this rustc departs.
#[test]
fn our_solvers_judge_each_probe_as_rustc_does() {
    let mut text = String::from("#![feature(type_alias_impl_trait)]\nextern crate alloc;\n");
    for probe in Path::new(env!("CARGO_MANIFEST_DIR")).join("../project/probes").read_dir().unwrap() {
        let path = probe.unwrap().path();
        let (name, source) = (path.file_stem().unwrap().display(), std::fs::read_to_string(&path).unwrap());
        let code = String::from_iter(source.lines().filter(|line| !line.starts_with("//")));
        text.extend(code.contains("impl Sized").then(|| format!("pub mod {name} {{ {code} }}\n")));
    }
    let folder = Folder::with(&[("a.rs", &text)]);
    let lines = |errors: Vec<(u64, Value)>| std::collections::BTreeSet::from_iter(errors.into_iter().map(|it| it.0));
    for flags in ["-Znext-solver=coherence", "-Znext-solver=globally"] {
        let (errors, skipped) = verdict(&check(&folder, &[("RUSTFLAGS", flags)]));
        assert_eq!((lines(errors), skipped), (lines(errors_of_rustc(&folder, flags)), Vec::new()), "{flags}:\n{text}");
    }
}

#[cfg(unix)]
mod behind_a_script {
    use super::*;

    /// `before` runs first, with the folder of the probes in `$probes` if they are being compiled.
    fn check_with(folder: &Folder, before: &str, flags: &str) -> Finished {
        let find = "for last; do :; done; case $last in */lib.rs) probes=${last%/*}; echo >> probed;; esac";
        let script = format!("{find}\n{before}\nRUSTC_BOOTSTRAP=1 exec rustc \"$@\" {flags}");
        if std::fs::read_to_string(folder.path("bin/rustc")).is_ok_and(|known| !known.contains(&script)) {
            folder.remove("bin/rustc");
        }
        if !folder.path("bin/rustc").exists() {
            folder.script("bin/rustc", &script);
        }
        check(folder, &[("RUSTC", folder.path("bin/rustc").to_str().unwrap())])
    }

    #[test]
    fn defaults_are_found_with_no_flag_and_once_for_each_compiler() {
        let folder = Folder::with(&[("a.rs", &format!("{COUNTER}{LOANS}"))]).with_own_cache();
        let errors = |flags| (verdict(&check_with(&folder, "", flags)).0.len(), folder.read("probed").len());
        let newer = "-Zpolonius=next -Znext-solver";
        assert_eq!(["", "", newer, newer].map(errors), [(12, 1), (12, 1), (7, 2), (7, 2)]);

        for saved in folder.cache().join("rustc").read_dir().unwrap() {
            std::fs::write(saved.unwrap().path(), "[0, []]").unwrap();
        }
        assert_eq!(errors(newer), (7, 3));
    }

    #[test]
    fn the_fallback_of_the_never_type_is_found() {
        let text = "pub trait Unit {}\nimpl Unit for () {}\npub fn f() -> impl Unit { loop {} }";
        let folder = Folder::with(&[("a.rs", text)]);
        let as_in_2024 =
            "-Zcrate-attr='feature(rustc_attrs)' -Zcrate-attr='rustc_never_type_options(fallback=\"never\")'";
        assert_eq!(verdict(&check_with(&folder, "", "")).0, []);
        assert_eq!(verdict(&check_with(&folder, "", as_in_2024)).0, [(3, json!("E0277"))]);
    }

    #[test]
    fn a_rule_with_no_model_skips_the_bodies_that_it_bears_on() {
        let text = "\
            pub fn recursive<T>() -> impl Sized { let _: u8 = recursive::<()>(); 0u8 }
            pub trait Ripe {}
            pub fn plain() -> impl Ripe { 1u8 }";
        let folder = Folder::with(&[("a.rs", text)]);
        assert_eq!(verdict(&check_with(&folder, "", "")).0.len(), 2);
        let accepts_more = "[ -z \"$probes\" ] || : > \"$probes/non_defining_use.rs\"";
        let (errors, skipped) = verdict(&check_with(&folder, accepts_more, ""));
        assert_eq!((errors, skipped.len()), (vec![(3, json!("E0277"))], 1));
        assert_has(&skipped[0], "`recursive` is not checked in full, because the project's rustc differs");
        assert_has(&skipped[0], "whether a recursive call may have other generic arguments");
    }

    #[test]
    fn a_compiler_that_cannot_be_asked_is_named_and_asked_again() {
        let folder = Folder::with(&[("a.rs", COUNTER)]);
        for runs in 1..=2 {
            let finished = check_with(&folder, "[ -z \"$probes\" ] || { echo 'error: no room' >&2; exit 1; }", "");
            assert_has(finished.stderr, "it could not be asked: no room");
            assert_eq!(folder.read("probed").len(), runs);
        }
    }
}

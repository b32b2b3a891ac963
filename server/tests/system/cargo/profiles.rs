//! A crate has the `cfg` that its profile and flags give it under Cargo.

use super::{CONFIG, LIB, run_with};
use crate::support::{Folder, MANIFEST, manifest_of};

/// Compiles only under `condition`.
fn needing(condition: &str) -> String {
    format!("pub trait Ripe {{}}\n#[cfg({condition})] impl Ripe for u8 {{}}\npub fn fruit() -> impl Ripe {{ 1u8 }}\n")
}

#[track_caller]
fn assert_both_accept(folder: &Folder, variables: &[(&str, &str)]) {
    let mut cargo = std::process::Command::new("cargo");
    cargo.arg("check").current_dir(folder.path("")).env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    let output = cargo.envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let ours = run_with(folder, variables, "check").json();
    assert_eq!(ours, serde_json::json!({ "diagnostics": [], "coverage": { "checked": 1, "skipped": [] } }));
}

#[test]
fn the_profile_sets_the_panic_strategy_and_the_debug_assertions() {
    let cases = [
        ("panic = \"abort\"", "", "panic = \"abort\""),
        ("panic = \"abort\"", "-Cpanic=unwind", "panic = \"unwind\""),
        ("debug-assertions = false", "", "not(debug_assertions)"),
        ("debug-assertions = false", "--codegen debug-assertions", "debug_assertions"),
        ("opt-level = 1", "-Copt-level=3", "debug_assertions"),
        ("", "-O", "not(debug_assertions)"),
    ];
    let folder = Folder::with(&[]);
    for (profile, flags, condition) in cases {
        folder.write("Cargo.toml", format!("{MANIFEST}[profile.dev]\n{profile}"));
        folder.write(LIB, needing(condition));
        assert_both_accept(&folder, &[("RUSTFLAGS", flags)]);
    }
}

#[test]
fn the_rustflags_of_a_profile_reach_the_packages_that_it_is_for() {
    let more = "[dependencies]\nseed.path = \"seed\"\n[profile.dev.package.seed]\nrustflags = [\"--cfg\", \"sunny\"]";
    let manifest = format!("cargo-features = [\"profile-rustflags\"]\n{MANIFEST}{more}");
    let text = "#[cfg(not(sunny))] pub fn fruit() -> impl seed::Ripe { 1u8 }";
    let folder = Folder::with(&[("Cargo.toml", &manifest), (LIB, text)]);
    folder.write("seed/Cargo.toml", manifest_of("seed", ""));
    folder.write("seed/src/lib.rs", needing("sunny"));
    assert_both_accept(&folder, &[("RUSTC_BOOTSTRAP", "1")]);
}

#[test]
fn the_tables_for_targets_are_matched_in_two_turns() {
    let table = |condition: &str, cfg: &str| format!("[target.{condition}]\nrustflags = [\"--cfg\", \"{cfg}\"]\n");
    let host = std::process::Command::new("rustc").arg("--print=host-tuple").output().unwrap().stdout;
    let of_host = table(String::from_utf8(host).unwrap().trim(), "first");
    let of_build = "[build]\nrustflags = [\"--cfg\", \"first\"]\n".to_owned();
    let later = table("'cfg(first)'", "second") + &table("'cfg(second)'", "third");
    let folder = Folder::package(&[]);
    for (first, condition) in [(of_host, "first"), (of_build, "not(first)")] {
        folder.write(CONFIG, first + &later);
        folder.write(LIB, needing(&format!("all({condition}, second, not(third))")));
        assert_both_accept(&folder, &[]);
    }
}

#[test]
fn flags_choose_the_profile_and_a_benchmark() {
    let manifest = format!("{MANIFEST}[profile.careful]\ninherits = \"release\"\ndebug-assertions = true\n");
    let optimized = needing("not(debug_assertions)");
    let folder = Folder::with(&[
        ("Cargo.toml", &manifest),
        (LIB, &optimized),
        ("benches/quick.rs", &needing("all(test, not(debug_assertions))")),
        ("benches/broken.rs", &needing("any()")),
    ]);
    let status = |flags: &[&str]| folder.run(&[&["check", "--strict"], flags].concat()).status;
    let profiles = [&[][..], &["--release"], &["--profile=careful"], &["--profile=absent"]];
    assert_eq!(profiles.map(status), [1, 0, 1, 2]);
    assert_eq!([status(&["-r", "--bench=quick"]), status(&["-r", "--bench=broken"])], [0, 1]);
}

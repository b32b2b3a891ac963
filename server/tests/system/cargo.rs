//! The program that we see is the one that the user's own `cargo check` builds.

mod compilers;
mod profiles;
mod selection;

use serde_json::json;

use crate::support::{COUNTER, Finished, Folder, MANIFEST, assert_has, manifest_of};

const LIB: &str = "src/lib.rs";
const CONFIG: &str = ".cargo/config.toml";
const USES_SEED: &str = "pub fn seed() -> impl Sized { SEED }\n";
const BY_CFG: &str = "#[cfg(ripe)] const SEED: u16 = 0;\n#[cfg(not(ripe))] const SEED: u8 = 0;\n";
const SETS_RIPE: &str = r#"fn main() { println!("cargo:rustc-cfg=ripe"); }"#;

fn with_script(script: &str) -> Folder {
    Folder::package(&[(LIB, &format!("{BY_CFG}{USES_SEED}")), ("build.rs", script)])
}

#[track_caller]
fn run_with(folder: &Folder, variables: &[(&str, &str)], verb: &str) -> Finished {
    let mut command = folder.command();
    Finished::running(command.args([verb, "--embedded-std", "--format=json"]).envs(variables.iter().copied()))
}

#[test]
fn a_package_that_depends_on_another_version_of_itself() {
    let folder = Folder::package(&[(LIB, &format!("use older::SEED;\n{USES_SEED}"))]);
    folder.replace(
        "Cargo.toml",
        "[workspace]",
        "[workspace]\nexclude = [\"older\"]\n[dependencies]\nolder = { package = \"plot\", path = \"older\" }",
    );
    folder.write("older/Cargo.toml", MANIFEST.replace("0.1.0", "0.0.1"));
    folder.write("older/src/lib.rs", "pub const SEED: u8 = 0;");
    assert_eq!(folder.reveal(&[]), ["seed = u8"]);
    assert_eq!(folder.reveal(&["-p", "plot"]), ["seed = u8"]);
    assert_eq!(folder.json(&["verify"])["opaques"][0]["agreement"], "same");
}

#[test]
fn what_the_cfg_of_a_script_that_did_not_run_could_change_is_unknown() {
    let text = "\
        mod narrow { pub type Word = u8; }
        mod wide { pub type Word = u16; }
        #[cfg(ripe)] pub use wide::Word;
        #[cfg(not(ripe))] pub use narrow::Word;
        macro_rules! items { ($($item:item)*) => { $($item)* } }
        #[cfg(not(ripe))] items! { fn made() -> u8 { 0 } }
        #[cfg(ripe)] items! { fn made() -> u16 { 0 } }
        pub struct Pit { #[cfg(ripe)] raw: *const u8 }
        pub fn imported() -> impl Sized { 0 as Word }
        pub fn by_macro() -> impl Sized { made() }
        pub fn shadowed() -> impl Sized { let n = 0u8; #[cfg(ripe)] let n = n as u16; n }
        #[cfg(not(ripe))] pub fn twin() -> impl Sized { 0u8 }
        #[cfg(ripe)] pub fn twin() -> impl Sized { 0u16 }
        pub fn pit(pit: Pit) -> impl Sized { pit }
        #[cfg(any(unix, not(feature = \"x\")))] pub fn plain() -> impl Sized { 'x' }";
    let folder = with_script(SETS_RIPE);
    folder.write(LIB, format!("{BY_CFG}{USES_SEED}{text}"));
    let expected = |ty: &str| {
        let gated = ["seed", "imported", "by_macro", "shadowed", "twin"].map(|name| format!("{name} = {ty}"));
        [&gated[..], &["pit = Pit".into(), "plain = char".into()]].concat()
    };
    assert_eq!(folder.reveal(&[]), expected("u16"));
    assert_eq!(folder.reveal(&["--no-build-scripts"]), expected("unknown"));
    let opaques = &folder.json(&["reveal", "--no-build-scripts"])["opaques"];
    assert_has(opaques[0]["unknown"]["message"].to_string(), "`cfg(ripe)`, and the build script of `plot` has not run");
    assert_eq!(opaques[5]["auto_traits"]["Send"]["holds"], "unknown");
}

#[test]
fn rustflags_reach_build_scripts_and_macros_unless_a_target_is_named() {
    let folder = with_script(r#"fn main() { if cfg!(sunny) { println!("cargo:rustc-cfg=ripe"); } }"#);
    let macros = r#"
        #[proc_macro]
        pub fn value(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            if cfg!(sunny) { "1u16" } else { "1u8" }.parse().unwrap()
        }"#;
    folder.write("macros/src/lib.rs", macros);
    folder.write("macros/Cargo.toml", manifest_of("macros", "[lib]\nproc-macro = true"));
    folder.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nmacros = {{ path = \"macros\" }}"));
    folder.write(LIB, folder.read(LIB) + "pub fn value() -> impl Sized { macros::value!() }");
    folder.write(CONFIG, "[build]\nrustflags = [\"--cfg\", \"sunny\"]\n");
    assert_eq!(folder.reveal(&[]), ["seed = u16", "value = u16"]);
    folder.write(CONFIG, folder.read(CONFIG) + "target = \"host-tuple\"");
    assert_eq!(folder.reveal(&[]), ["seed = u8", "value = u8"]);
}

#[test]
fn a_script_that_runs_for_the_host_and_for_the_target_has_two_outputs() {
    let script = r#"fn main() { if cfg!(feature = "host") { println!("cargo:rustc-cfg=ripe"); } }"#;
    let folder = Folder::package(&[(LIB, &format!("use seed::SEED;\n{USES_SEED}")), ("seed/build.rs", script)]);
    folder.write("seed/Cargo.toml", manifest_of("seed", "[features]\nhost = []"));
    folder.write("seed/src/lib.rs", BY_CFG.replace("const", "pub const"));
    folder.write("build.rs", "fn main() {}\nfn of_host() -> impl Sized { seed::SEED }");
    let dependencies =
        "[dependencies]\nseed.path = \"seed\"\n[build-dependencies]\nseed = { path = \"seed\", features = [\"host\"] }";
    folder.write("Cargo.toml", format!("{MANIFEST}{dependencies}"));
    assert_eq!(folder.reveal(&[]), ["seed = u8"]);
    assert_eq!(folder.reveal(&["build.rs"]), ["of_host = u16"]);
}

#[test]
fn a_target_may_be_a_json_file() {
    let text = "#[cfg(target_pointer_width = \"32\")] pub fn narrow() -> impl Sized { 'x' }";
    let config = "[build]\ntarget = \"boards/pot.json\"\n[unstable]\njson-target-spec = true";
    let folder = Folder::package(&[(LIB, text), (CONFIG, config)]);
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["-Zunstable-options", "--print=target-spec-json", "--target=thumbv7m-none-eabi"]);
    folder.write("boards/pot.json", rustc.env("RUSTC_BOOTSTRAP", "1").output().unwrap().stdout);
    assert_eq!(run_with(&folder, &[("RUSTC_BOOTSTRAP", "1")], "reveal").hidden_types(), ["narrow = char"]);
}

#[test]
fn a_relative_variable_is_relative_to_its_configuration() {
    let folder = Folder::package(&[(LIB, &format!("include!(env!(\"SEED_FILE\"));\n{USES_SEED}"))]);
    folder.write(CONFIG, "include = [\"more.toml\"]");
    folder.write(".cargo/more.toml", "[env]\nSEED_FILE = { value = \"seed.rs\", relative = true }");
    folder.write("seed.rs", "const SEED: u16 = 0;");
    folder.write("src/seed.rs", "const SEED: u8 = 0;");
    assert_eq!(folder.reveal(&[]), ["seed = u16"]);
}

#[test]
fn a_stable_cargo_ignores_the_unstable_table_and_nothing_else() {
    let folder = with_script(SETS_RIPE);
    folder.write(CONFIG, "[unstable]\nbuild-std = [\"core\"]\n[patch.crates-io]\nhusk = { path = \"husk\" }");
    folder.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nhusk = \"99\""));
    folder.write("husk/Cargo.toml", manifest_of("husk", "version = \"99.0.0\""));
    folder.write("husk/src/lib.rs", "pub struct Husk;");
    folder.write(LIB, folder.read(LIB) + "pub fn husk() -> impl Sized { husk::Husk }");
    let finished = run_with(&folder, &[("CARGO_NET_OFFLINE", "true")], "reveal");
    assert_eq!(finished.hidden_types(), ["seed = u16", "husk = Husk"]);
}

#[test]
fn a_feature_is_turned_on_only_in_the_members_that_have_it() {
    let folder = Folder::workspace("orchard");
    folder.write("market/tests/opening.rs", "fn load() -> impl Sized { harvest::Weight::MAX }");
    let by_feature =
        "#[cfg(feature = \"heavy\")] pub type Weight = u64;\n#[cfg(not(feature = \"heavy\"))] pub type Weight = u8;";
    folder.write("harvest/src/lib.rs", folder.read("harvest/src/lib.rs") + by_feature);
    let mut editor = folder.editor_with(json!({ "cargo": { "features": ["heavy"] } }));
    editor.open("market/tests/opening.rs");
    assert_eq!(editor.hidden("market/tests/opening.rs", "fn load"), "u64");
    editor.wait_until_ready("ok");
}

#[test]
fn the_users_build_folder_is_not_ours_and_ours_is_not_that_of_a_nested_cargo() {
    let script = r#"
        fn main() {
            let mut cargo = std::process::Command::new(std::env::var("CARGO").unwrap());
            cargo.args(["check", "--target-dir", &std::env::var("OUT_DIR").unwrap()]).current_dir("inner");
            assert!(cargo.status().unwrap().success());
            println!("cargo:rustc-cfg=ripe\ncargo:rerun-if-changed=build.rs");
        }"#;
    let folder = with_script(script);
    folder.write("inner/Cargo.toml", MANIFEST);
    folder.write("inner/src/lib.rs", "");
    assert_eq!(folder.reveal(&["--build-script-timeout=100"]), ["seed = u16"]);

    let folder = with_script(SETS_RIPE);
    folder.write(CONFIG, "[build]\nbuild-dir = \"by-config\"");
    for variables in [&[][..], &[("CARGO_BUILD_BUILD_DIR", "by-variable")]] {
        assert_eq!(run_with(&folder, variables, "verify").json()["opaques"][0]["agreement"], "same");
    }
    assert!(["by-config", "by-variable", "target"].iter().all(|name| !folder.path(name).exists()));
}

#[test]
fn verify_builds_the_stable_program_and_chooses_the_solver_itself() {
    let script =
        r#"fn main() { if std::env::var_os("RUSTC_BOOTSTRAP").is_some() { println!("cargo:rustc-cfg=ripe"); } }"#;
    let folder = with_script(script);
    assert_eq!(folder.json(&["verify"])["opaques"][0]["rustc"], "u8");

    let folder = Folder::package(&[(LIB, COUNTER), (CONFIG, "[build]\nrustflags = [\"-Znext-solver=coherence\"]")]);
    let verdicts = &run_with(&folder, &[("RUSTC_BOOTSTRAP", "1")], "verify").json()["verdicts"];
    assert_eq!([0, 1].map(|at| verdicts[at]["rustc"].as_array().unwrap().is_empty()), [true, false]);
    assert_eq!([0, 1].map(|at| &verdicts[at]["agreement"]), ["same", "same"]);
}

#[test]
fn verify_runs_no_script_that_is_turned_off() {
    let folder = with_script(r#"fn main() { std::fs::write("ran", "").unwrap(); }"#);
    let finished = folder.run(&["verify", "--no-build-scripts"]);
    assert_eq!((finished.status, folder.path("ran").exists()), (2, false));
    assert_has(finished.stderr, "without running the build script of `plot`");
}

#[test]
fn a_final_method_is_a_method() {
    let text = "pub trait Ripe { final\nfn colour(&self) -> char { 'r' } }\npub fn f(it: impl Ripe) -> impl Sized { it.colour() }";
    assert_eq!(Folder::with(&[("a.rs", text)]).reveal(&["a.rs"]), ["f = char"]);
}

/// No release that new is at hand, so the real rustc tells another version.
#[cfg(unix)]
#[test]
fn the_release_decides_whether_doctor_warns_and_not_what_compiles() {
    let folder = Folder::with(&[("a.rs", "pub fn f() -> impl Sized { loop {} }")]);
    folder.script("bin/rustc", "rustc \"$@\" | sed \"s/^release: .*/release: $RELEASE/\"");
    let as_release = |release: &str, verb: &str| {
        let mut command = folder.command();
        command.args([verb, "a.rs", "--edition=2021", "--embedded-std", "--format=json"]).env("RELEASE", release);
        Finished::running(command.env("RUSTC", folder.path("bin/rustc")))
    };
    assert_eq!(as_release("1.200.0", "reveal").hidden_types(), ["f = ()"]);
    let health = |release| as_release(release, "doctor").json()["checks"][0]["health"].clone();
    assert_eq!(["1.84.1", "1.85.0", "1.100.0", "1.200.0"].map(health), ["warning", "ok", "ok", "warning"]);
}

#[test]
fn a_cache_folder_that_cannot_be_written_is_named() {
    let folder = with_script(SETS_RIPE);
    let cache = folder.path("build.rs/cache");
    let finished = run_with(&folder, &[("OPAQUE_LSP_CACHE_DIR", cache.to_str().unwrap())], "reveal");
    assert_eq!(finished.hidden_types(), ["seed = unknown"]);
    assert_has(&finished.stderr, "name another in `OPAQUE_LSP_CACHE_DIR`");
    assert!(!finished.stderr.contains("cargo check"), "{}", finished.stderr);
}

//! What a library's macro did not write is unknown, and a failure is not kept.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, thread};

use opaque_insight::{Cancel, Options, Scope, Trusted, Workspace};

use super::{LARDER, package, saved_library};
use crate::support::{Finished, Folder, assert_has};

/// It does what the file `mood` says, which Cargo does not watch.
const MOODY: &str = r#"
#[proc_macro_derive(Sealed, attributes(wax))]
pub fn derive(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    match std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/mood")).unwrap().as_str() {
        "panic" => panic!("out of wax"),
        "complain" => "compile_error!(\"out of wax\");",
        "abort" => std::process::abort(),
        _ => "impl Keep for Crock { type As = f64; fn keep(self) -> f64 { 0.0 } }",
    }.parse().unwrap()
}"#;

const USER: &str = "\
pub fn bound() -> impl larder::Keep { larder::Crock }
pub fn call() -> impl Sized { larder::Keep::keep(larder::Crock) }";

fn moody_package() -> Folder {
    let folder = package();
    folder.write("vendor/seal/src/lib.rs", MOODY);
    folder.write("src/lib.rs", USER);
    folder
}

fn check(folder: &Folder, mood: &str, flags: &[&str]) -> Finished {
    folder.write("vendor/seal/mood", mood);
    folder.run(&[&["check", "--strict"], flags].concat())
}

#[track_caller]
fn assert_skips(finished: Finished, reason: &str) {
    assert!(finished.status == 1 && !finished.stdout.contains("E0277"), "{finished:?}");
    ["Sealed", "did not expand", "in `larder`", reason].iter().for_each(|part| assert_has(&finished.stdout, part));
}

#[track_caller]
fn assert_passes(folder: &Folder) {
    let finished = check(folder, "well", &[]);
    assert_eq!(finished.status, 0, "{finished:?}");
}

fn macro_library(folder: &Folder) -> PathBuf {
    let targets = fs::read_dir(folder.cache().join("targets")).unwrap().flatten();
    let built = targets.flat_map(|target| fs::read_dir(target.path().join("build/debug/deps")).unwrap().flatten());
    built
        .map(|file| file.path())
        .find(|it| it.extension().is_some_and(|it| it == std::env::consts::DLL_EXTENSION))
        .unwrap()
}

#[test]
fn a_derive_that_is_turned_off_gives_no_error() {
    assert_skips(
        check(&moody_package(), "well", &["--no-proc-macros"]),
        "on `Crock` in `larder` (the proc macros of `seal` are turned off)",
    );
}

#[test]
fn a_derive_that_fails_gives_no_error_and_no_interface() {
    let folder = moody_package();
    for (mood, reason) in [("panic", "out of wax"), ("complain", "out of wax"), ("abort", "brought its server down")] {
        assert_skips(check(&folder, mood, &[]), reason);
        assert_eq!(saved_library(&folder), None, "{mood}");
    }
    assert_passes(&folder);
    assert!(!saved_library(&folder).unwrap().contains("crate::Sealed"));

    // The interface now leads to the derive, which is run on demand.
    assert_skips(check(&folder, "panic", &[]), "out of wax");
    assert_skips(check(&folder, "complain", &[]), "it wrote an error");
    assert_passes(&folder);
}

#[test]
fn a_derive_that_fails_inside_a_constant_gives_no_error() {
    let folder = moody_package();
    let library = "pub trait Keep { type As; fn keep(self) -> Self::As; }\npub struct Crock;\n\
        const _: () = { #[derive(seal::Sealed)] struct Lid; };";
    folder.write(LARDER, library);
    assert_skips(check(&folder, "panic", &[]), "out of wax");
    assert_passes(&folder);
}

#[test]
fn a_damaged_macro_library_is_built_again() {
    let folder = moody_package();
    assert_passes(&folder);
    let library = macro_library(&folder);
    let whole = fs::read(&library).unwrap();
    for damaged in [&b"rubbish"[..], &whole[..whole.len() / 8]] {
        fs::write(&library, damaged).unwrap();
        assert_passes(&folder);
    }

    // Damage may show only when the macro runs.
    let written = || fs::metadata(&library).unwrap().modified().unwrap();
    let before = written();
    assert_skips(check(&folder, "abort", &[]), "brought its server down");
    assert_passes(&folder);
    assert_ne!(written(), before);
}

/// An editor saves answers under their fingerprint, on a schedule of its own. So this asks for the fingerprint itself.
#[test]
fn no_answer_may_be_saved_after_a_macro_panicked() {
    let folder = moody_package();
    let has_fingerprint = |mood| {
        folder.write("vendor/seal/mood", mood);
        let (trusted, cache_dir) = (Trusted::Everything, Some(folder.cache()));
        let options = Options { trusted, cache_dir, embedded_std: true, ..Options::default() };
        let mut workspace = Workspace::open(&folder.path(""), options, Cancel::default(), Arc::new(|_| {})).unwrap();
        workspace.check(Scope::Target).unwrap();
        workspace.fingerprint().is_some()
    };
    thread::scope(|scope| {
        let owner = thread::Builder::new().stack_size(Workspace::STACK_SIZE);
        let found = owner.spawn_scoped(scope, || ["well", "panic"].map(has_fingerprint)).unwrap().join();
        assert_eq!(found.unwrap(), [true, false]);
    });
}

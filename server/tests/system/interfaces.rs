//! The saved interfaces of libraries change no answer, and are never trusted when they may be stale.

mod failed_macros;
mod impls_in_bodies;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::support::{Folder, MANIFEST, assert_has, eventually};

const LARDER: &str = "vendor/larder/src/lib.rs";

/// Each way to write an impl, with those that must stay beside those that can go.
const LIBRARY: &str = r#"
//! A long comment, so that what follows is not where the abridged text has it.
pub use seal::Sealed;

pub trait Keep { type As; fn keep(self) -> Self::As; }
pub struct Jar(pub(crate) u8);
impl Jar {
    pub fn open(self) -> impl Sized { (self.lid(), || ()) }
    pub(crate) fn lid(&self) -> u8 { self.0 }
}

macro_rules! keeps { ($($ty:ty => $kept:ty),*) => { $(one!($ty, $kept);)* } }
macro_rules! one { ($ty:ty, $kept:ty) => { impl $crate::Keep for $ty { type As = $kept; fn keep(self) -> $kept { loop {} } } } }
keeps!(u8 => i8, u16 => i16);

macro_rules! twice { () => { one!(u32, i32); } }
twice!();
macro_rules! twice { () => { one!(u32, char); } }

#[cfg(any())]
one!(u64, char);
const _: () = { one!(u64, i64); };

pub mod shelf {
    pub type Tin = crate::Jar;
    impl crate::Keep for Tin { type As = bool; fn keep(self) -> bool { true } }
    impl<T> crate::Keep for &T { type As = f32; fn keep(self) -> f32 { 0.0 } }
}

#[cfg_attr(all(), derive(Clone, crate::Sealed, Copy), wax(red))]
#[wax(thick)]
pub struct Crock;

pub fn hide() -> impl Sized { impl Keep for char { type As = (); fn keep(self) {} } }
"#;

const MACRO: &str = r#"
#[proc_macro_derive(Sealed, attributes(wax))]
pub fn derive(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    "const _: () = { impl Keep for Crock { type As = f64; fn keep(self) -> f64 { 0.0 } } };".parse().unwrap()
}"#;

const USER: &str = "
use larder::{Crock, Jar, Keep};
pub fn kept(jar: Jar) -> impl Sized { (1u8.keep(), 1u16.keep(), 1u32.keep(), 1u64.keep(), (&()).keep(), jar.keep()) }
pub fn derived() -> impl Copy { (Crock.keep(), Crock, 'x'.keep()) }
pub fn opened(jar: Jar) -> impl Sized { jar.open() }
pub fn refused() -> impl Keep { 1i8 }
";

fn package() -> Folder {
    let manifest = |name: &str, more: &str| {
        format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nedition = \"2024\"\n{more}")
    };
    Folder::with(&[
        ("Cargo.toml", &format!("{MANIFEST}[dependencies]\nlarder = \"1\"\n")),
        (".cargo/config.toml", "source.crates-io.replace-with = \"here\"\nsource.here.directory = \"vendor\"\n"),
        ("src/lib.rs", USER),
        ("vendor/larder/Cargo.toml", &manifest("larder", "[dependencies]\nseal = \"1\"\n")),
        ("vendor/larder/.cargo-checksum.json", r#"{"files":{}}"#),
        (LARDER, LIBRARY),
        ("vendor/seal/Cargo.toml", &manifest("seal", "[lib]\nproc-macro = true\n")),
        ("vendor/seal/.cargo-checksum.json", r#"{"files":{}}"#),
        ("vendor/seal/src/lib.rs", MACRO),
    ])
    .with_own_cache()
}

fn saved(folder: &Folder) -> BTreeMap<PathBuf, SystemTime> {
    let files = fs::read_dir(folder.cache().join("interfaces")).into_iter().flatten().flatten();
    files.filter_map(|file| Some((file.path(), file.metadata().ok()?.modified().ok()?))).collect()
}

/// The interface of the library, as text.
fn saved_library(folder: &Folder) -> Option<String> {
    let texts =
        saved(folder).into_keys().filter_map(|file| Some(String::from_utf8_lossy(&fs::read(file).ok()?).into_owned()));
    texts.into_iter().find(|text| text.contains("pub struct Crock"))
}

/// Each from a start that finds the cache as `prepare` leaves it.
fn answers(folder: &Folder, prepare: impl Fn()) -> [Value; 3] {
    [&["reveal"][..], &["check"], &["explain", "src/lib.rs:6:22"]].map(|command| {
        prepare();
        folder.json(command)
    })
}

#[test]
fn the_answers_are_the_same_with_them_and_without() {
    let folder = package();
    let without = answers(&folder, || _ = fs::remove_dir_all(folder.cache().join("interfaces")));
    assert_eq!(without[0]["opaques"][0]["hidden"], "(i8, i16, i32, i64, f32, bool)");
    assert_eq!(without[0]["opaques"][1]["hidden"], "(f64, Crock, ())");
    assert_eq!(without[1]["diagnostics"][0]["code"], "E0277");

    let (before, library) = (saved(&folder), saved_library(&folder).unwrap());
    for left_out in ["fn open", "u16 => i16", "for Tin", "const _", "crate::Sealed", "wax"] {
        assert!(!library.contains(left_out), "`{left_out}` is in:\n{library}");
    }
    assert_eq!(answers(&folder, || ()), without);
    assert_eq!(saved(&folder), before, "they were not used");

    let cut_short =
        || saved(&folder).into_keys().for_each(|file| fs::write(&file, &fs::read(&file).unwrap()[..40]).unwrap());
    assert_eq!(answers(&folder, cut_short), without);
}

#[test]
fn a_changed_source_is_read_again_and_two_runs_may_save_at_once() {
    let folder = package();
    folder.reveal(&[]);
    folder.replace(LARDER, "u8 => i8", "i8 => i8, u8 => f64");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_has(&folder.reveal(&[])[0], "(f64, i16"));
        }
    });
    assert_eq!(folder.json(&["check"])["diagnostics"], json!([]));
}

#[test]
fn an_editor_saves_them_unless_told_not_to_and_leads_into_the_real_source() {
    let folder = package();
    let mut editor = folder.editor_with(json!({ "cache": { "enable": false } }));
    editor.open("src/lib.rs");
    let without = editor.hover("src/lib.rs", "impl Sized { jar").unwrap();
    assert_has(&without, "lib.rs:8:52");
    editor.quit();
    assert_eq!(saved(&folder), BTreeMap::new());

    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    eventually("the library's interface", || saved_library(&folder));
    editor.quit();
    _ = fs::remove_dir_all(folder.cache().join("answers"));

    let mut editor = folder.editor();
    editor.open("src/lib.rs");
    assert_eq!(editor.hover("src/lib.rs", "impl Sized { jar").unwrap(), without);
    // While the library's file is open, its impls are there once.
    editor.open(LARDER);
    assert_eq!(editor.hover("src/lib.rs", "impl Sized { jar").unwrap(), without);
    assert_has(editor.hidden("src/lib.rs", "pub fn kept"), "(i8, i16, i32");
    editor.close(LARDER);
    assert_has(editor.hidden("src/lib.rs", "pub fn kept"), "(i8, i16, i32");
}

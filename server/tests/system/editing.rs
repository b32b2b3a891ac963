//! Any sequence of edits ends with the answers of a fresh start.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Editor, Folder, MANIFEST};

const FILES: [(&str, &str); 3] = [
    (
        "src/lib.rs",
        "#![feature(type_alias_impl_trait)]
mod parts;
use parts::Ripe;
pub type Fruit = impl Sized;
#[define_opaque(Fruit)]
pub fn fruit() -> Fruit { parts::pip() }
pub fn ripe() -> impl Ripe { parts::WEIGHT }
pub fn pair<T>(t: T) -> impl Sized { (t, seed::grow(), ripe()) }
pub async fn wait() -> u8 { let held = parts::pip(); seed::rest().await; 1u8 }
fn sent(_: impl Send) {}
pub fn send() { sent(wait()); sent(pair(1u8)); }
",
    ),
    (
        "src/parts.rs",
        "pub trait Ripe {}
impl Ripe for u8 {}
pub const WEIGHT: u8 = 1u8;
#[derive(Clone)]
pub struct Pip(pub u8);
macro_rules! make { () => { Pip(1u8) } }
pub fn pip() -> impl Clone { make!() }
pub fn again(n: u8) -> impl Clone { if n > 0 { again(n - 1).clone(); } 1u8 }
",
    ),
    (
        "seed/src/lib.rs",
        "pub fn grow() -> impl Sized { [1u8; size()] }\nconst fn size() -> usize { 2 }\npub async fn rest() {}\n",
    ),
];

/// Edits that keep the program whole, more or less, and change what it means.
const SWAPS: [(&str, &str); 12] = [
    ("1u8", "&1u8 as *const u8"),
    ("1u8", "'x'"),
    ("u8", "i16"),
    ("pub u8", "pub *const u8"),
    ("{ 2 }", "{ 3 }"),
    ("#[derive(Clone)]", "#[derive()]"),
    ("impl Ripe for u8 {}", "impl<T> Ripe for T {}"),
    ("{ make!() }", "{ impl Ripe for char {} make!() }"),
    ("mod parts;", "mod parts {}"),
    ("#[define_opaque(Fruit)]", "#[inline]"),
    ("seed::rest().await;", "seed::rest();"),
    ("impl Sized", "impl Sized + Send"),
];

const KEYSTROKES: [&str; 10] = ["", " ", "\n", "{", "}", "(", ";", "/*", "é", "fn "];

#[derive(Clone, Debug)]
enum UserAction {
    /// Replaces one of the places where either side of a swap stands by the other side.
    Swap(Index),
    Type {
        at: Index,
        deleted: usize,
        typed: &'static str,
    },
    Revert,
    /// Closes the buffer, has the text changed on disk, and opens it again.
    SwapOnDisk(Index),
    /// Makes the server compute, and so remember, the answers.
    Look,
    /// The same, but the next edit interrupts it.
    Glance,
}

fn action() -> impl Strategy<Value = UserAction> {
    let typing = (any::<Index>(), 0..4_usize, prop::sample::select(&KEYSTROKES[..]));
    prop_oneof![
        6 => any::<Index>().prop_map(UserAction::Swap),
        2 => typing.prop_map(|(at, deleted, typed)| UserAction::Type { at, deleted, typed }),
        1 => Just(UserAction::Revert),
        1 => any::<Index>().prop_map(UserAction::SwapOnDisk),
        4 => Just(UserAction::Look),
        1 => Just(UserAction::Glance),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        max_shrink_iters: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_end_with_a_fresh_starts_answers(actions in prop::collection::vec((0..FILES.len(), action()), 4..24)) {
        let folder = Folder::with(&FILES);
        folder.write("Cargo.toml", format!("{MANIFEST}[dependencies]\nseed = {{ path = \"seed\" }}"));
        folder.write("seed/Cargo.toml", "[package]\nname = \"seed\"\nedition = \"2024\"");
        let mut edited = start(&folder);
        answers(&mut edited);
        for (file, action) in actions {
            take(action, FILES[file], &mut edited, &folder);
        }
        let found = answers(&mut edited);

        FILES.iter().for_each(|(file, _)| folder.write(file, edited.text(file)));
        let mut fresh = start(&folder);
        assert_eq!(found, answers(&mut fresh));
        for (file, _) in FILES {
            let expected = fresh.diagnostics(file);
            edited.wait_for_diagnostics(file, |shown| shown == expected);
        }
    }
}

fn start(folder: &Folder) -> Editor<'_> {
    let mut editor = folder.editor_with(json!({ "cache": { "enable": false } }));
    FILES.iter().for_each(|(file, _)| editor.open(file));
    editor
}

fn take(action: UserAction, (file, original): (&str, &str), editor: &mut Editor<'_>, folder: &Folder) {
    let text = editor.text(file).to_owned();
    let swap = |choice: Index| {
        let both_ways = SWAPS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        let places =
            both_ways.flat_map(|(old, new)| text.match_indices(old).map(move |(at, _)| (at..at + old.len(), new)));
        choice.get(&places.chain([(0..0, "\n")]).collect::<Vec<_>>()).clone()
    };
    match action {
        UserAction::Swap(choice) => {
            let (old, new) = swap(choice);
            editor.splice(file, old, new);
        }
        UserAction::Type { at, deleted, typed } => {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            editor.splice(file, start..text.floor_char_boundary(start + deleted), typed);
        }
        UserAction::Revert => editor.splice(file, 0..text.len(), original),
        UserAction::SwapOnDisk(choice) => {
            let (old, new) = swap(choice);
            editor.close(file);
            folder.write(file, [&text[..old.start], new, &text[old.end..]].concat());
            editor.changed_on_disk(&[file]);
            editor.lenses(FILES.iter().find(|(other, _)| *other != file).unwrap().0);
            editor.open(file);
        }
        UserAction::Look => drop(answers(editor)),
        UserAction::Glance => drop(editor.ask("textDocument/codeLens", editor.about(file))),
    }
}

fn answers(editor: &mut Editor<'_>) -> Vec<Value> {
    let mut answers = Vec::new();
    for (file, _) in FILES {
        let text = editor.text(file).to_owned();
        for (offset, _) in ["impl", "async", "held"].into_iter().flat_map(|word| text.match_indices(word)) {
            answers.push(editor.request("textDocument/hover", editor.at_offset(file, offset)));
        }
        answers.extend(editor.lenses(file));
        answers.extend(editor.actions(file, editor.whole(file)));
    }
    answers
}

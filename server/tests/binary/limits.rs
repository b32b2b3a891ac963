//! Input past a limit gets a clear refusal, within the shell's cap on memory and time.

use serde_json::Value;

use crate::support::{Folder, assert_has};

const SOUND: &str = "pub fn sound() -> impl Sized { 1u8 }\n";

fn body(expression: &str) -> String {
    format!("pub fn deep() -> impl Sized {{ {expression} }}\n")
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

/// The file is refused, and the rest of its package is not.
#[track_caller]
fn refused(text: &str, why: &str) {
    let folder = Folder::package(&[("src/lib.rs", &format!("mod big;\n{SOUND}")), ("src/big.rs", text)]);
    let [problem] = &folder.json(&["check"])["diagnostics"].as_array().unwrap().clone()[..] else { panic!("not one") };
    assert_eq!([&problem["file"], &problem["code"]], ["src/big.rs", "refused"]);
    assert_has(problem["message"].as_str().unwrap(), why);
    let revealed = folder.run(&["reveal", "--format=json"]);
    assert_eq!(revealed.hidden_types(), ["sound = u8"]);
    assert_has(revealed.stderr, why);
    assert!(folder.run(&["check"]).stdout.len() < 2000);
}

/// The last opaque of `text`, whose neighbour keeps its answer.
#[track_caller]
fn last_opaque(text: &str) -> Value {
    let folder = Folder::with(&[("a.rs", &format!("{SOUND}{text}"))]);
    let mut opaques = folder.json(&["reveal", "a.rs"])["opaques"].take();
    assert_eq!(opaques[0]["hidden"], "u8");
    assert!(folder.run(&["check", "a.rs"]).status < 2);
    opaques.as_array_mut().unwrap().pop().unwrap()
}

#[test]
fn two_hundred_thousand_parentheses() {
    refused(&body(&nested("(", "1", ")", 200_000)), "nests brackets deeper than the limit of 1000");
}

#[test]
fn nesting_without_brackets() {
    for (open, close) in [("!", ""), ("", ".a()"), ("|a, b| ", ""), ("if a {} else ", "")] {
        refused(&body(&nested(open, "{ 1 }", close, 100_000)), "more operators than the limit of 10000");
    }
    refused(&format!("type A = {};", nested("B<u8, ", "u8", ">", 100_000)), "more operators than the limit");
}

#[test]
fn nesting_just_within_the_limits() {
    assert_eq!(last_opaque(&body(&nested("(", "1u8", ")", 990)))["hidden"], "u8");
    assert_eq!(last_opaque(&body(&nested("!", "true", "", 9_900)))["hidden"], "bool");
}

#[test]
fn a_huge_file() {
    refused(&"// filler\n".repeat(2 << 20), "larger than the limit of 16 MiB");
}

#[test]
fn a_hidden_type_that_doubles_through_sixty_four_functions() {
    let double = |n: usize| format!("pub fn f{n}() -> impl Copy {{ (f{0}(), f{0}()) }}\n", n - 1);
    let last =
        last_opaque(&("pub fn f0() -> impl Copy { 0u8 }\n".to_owned() + &(1..=64).map(double).collect::<String>()));
    assert_eq!(last["hidden"], "(impl Copy, impl Copy)");
    assert!(last.to_string().len() < 100_000);
}

#[test]
fn a_type_that_doubles_through_sixty_four_calls() {
    let twice = "fn twice<T: Copy>(t: T) -> (T, T) { (t, t) }\n";
    let last = last_opaque(&format!("{twice}{}", body(&nested("twice(", "0u8", ")", 64))));
    assert_has(last["unknown"]["message"].as_str().unwrap(), "more than 50000 parts");
}

#[test]
fn an_endless_impl_chain() {
    for bound in ["W<T>: Endless", "W<T>: Endless, (T, T): Endless"] {
        let chain = format!("pub struct W<T>(T);\npub trait Endless {{}}\nimpl<T> Endless for T where {bound} {{}}\n");
        let folder = Folder::with(&[("a.rs", &format!("{SOUND}{chain}pub fn endless() -> impl Endless {{ 1u8 }}"))]);
        assert_eq!(folder.reveal(&["a.rs"])[0], "sound = u8");
        assert_eq!(folder.json(&["check", "a.rs"])["diagnostics"][0]["code"], "E0275");
    }
}

#[test]
fn a_recursive_macro_in_a_body() {
    for expansion in ["again!($($t)*)", "(again!(a $($t)*), again!(b $($t)*))", "again!($($t)* $($t)*)"] {
        let definition = format!("macro_rules! again {{ ($($t:tt)*) => {{ {expansion} }} }}\n");
        let last = last_opaque(&(definition + &body("again!(x)")));
        assert_has(last["unknown"]["message"].as_str().unwrap(), "macro");
    }
}

#[test]
fn a_recursive_macro_among_items_is_refused_until_it_is_mended() {
    let text = format!("macro_rules! again {{ () => {{ again!(); again!(); }} }}\nagain!();\n{SOUND}");
    let folder = Folder::with(&[("a.rs", &text)]);
    let problem = &folder.json(&["check", "a.rs"])["diagnostics"][0];
    assert_has(problem["message"].as_str().unwrap(), "a macro that expands without end");

    let mut editor = folder.editor();
    editor.open("a.rs");
    assert_eq!(editor.diagnostics("a.rs")[0]["code"], "refused");
    editor.replace("a.rs", "again!(); again!();", "");
    assert_eq!(editor.hidden("a.rs", "fn sound"), "u8");
    assert!(editor.diagnostics("a.rs").is_empty());
}

#[test]
fn a_refusal_in_the_editor_clears_with_its_cause() {
    let folder = Folder::with(&[("a.rs", SOUND)]);
    let mut editor = folder.editor();
    editor.open("a.rs");
    let deep = nested("(", "1u8", ")", 200_000);
    editor.replace("a.rs", "1u8", &deep);
    assert_eq!(editor.diagnostics("a.rs")[0]["code"], "refused");
    editor.replace("a.rs", &deep, "1u16");
    assert!(editor.diagnostics("a.rs").is_empty());
    assert_eq!(editor.hidden("a.rs", "fn sound"), "u16");
}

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

/// `step0` awaits `step1`, and so on. The last runs `last`.
fn chain_of_futures(length: usize, last: &str) -> String {
    let step = |n: usize| format!("pub async fn step{n}() {{ step{}().await }}\n", n + 1);
    format!("{}pub async fn step{length}() {{ {last} }}\n", String::from_iter((0..length).map(step)))
}

/// Nothing is reported, and the function `user` is skipped for this reason.
#[track_caller]
fn user_is_skipped(text: &str, why: &str) {
    let checked = Folder::with(&[("a.rs", text)]).json(&["check", "a.rs"]);
    assert_eq!(checked["diagnostics"], serde_json::json!([]));
    let skipped = checked["coverage"]["skipped"].as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap());
    assert_has(String::from_iter(skipped.filter(|message| message.starts_with("`user`"))), why);
}

const HOLDS_RC: &str = "let _held = std::rc::Rc::new(1); async {}.await";
const SPAWNS: &str = "fn spawn(_: impl Send) {}\npub fn user() { spawn(step0()) }\n";

#[test]
fn a_leak_too_deep_to_follow_skips_the_body_that_needs_it() {
    let chain = format!("#![recursion_limit = \"2048\"]\n{}", chain_of_futures(300, HOLDS_RC));
    user_is_skipped(&(chain + SPAWNS), "past the solver's limits");
    let within_reach = Folder::with(&[("a.rs", &(chain_of_futures(40, HOLDS_RC) + SPAWNS))]);
    assert_has(within_reach.run(&["check", "a.rs"]).stdout, "is not `Send`");
}

#[test]
fn a_future_too_deep_to_measure_is_not_taken_to_be_within_the_budget() {
    let chain = chain_of_futures(300, "").replace("() {", "<T>() {").replace("().await", "::<T>().await");
    let head = "#![recursion_limit = \"2048\"]";
    user_is_skipped(&format!("{head} pub async fn user() {{ step0::<u8>().await }}\n{chain}"), "the size of a future");
}

#[test]
fn a_method_behind_many_dereferences_is_found_or_skipped_and_never_missing() {
    let program = |depth: usize| {
        let layer = |n: usize| {
            format!(
                "struct L{n}(L{0}); impl Deref for L{n} {{ type Target = L{0}; fn deref(&self) -> &L{0} {{ &self.0 }} }}\n",
                n + 1
            )
        };
        format!(
            "use std::ops::Deref;\n{}struct L{depth}; impl L{depth} {{ fn get(&self) {{}} }}
            fn make() -> impl Deref<Target = L0> {{ let target: &'static L0 = loop {{}}; target }}
            pub fn user() {{ make().get() }}",
            String::from_iter((0..depth).map(layer))
        )
    };
    assert_eq!(Folder::with(&[("a.rs", &program(50))]).run(&["check", "a.rs", "--strict"]).status, 0);
    user_is_skipped(&program(200), "more than 128 dereferences");
}

#[test]
fn a_bound_that_implies_too_many_others_gives_no_false_error() {
    let level = |n: usize| format!("pub trait T{n}<X>: T{0}<(X,)> + T{0}<[X; 1]> {{}}\n", n + 1);
    let text = format!(
        "{}pub trait T12<X> {{}}\npub trait Last {{}}\npub fn user<A: T0<u8> + Last>(a: A) -> impl Last {{ a }}",
        String::from_iter((0..12).map(level))
    );
    user_is_skipped(&text, "implies more than 4096 others");
}

#[test]
fn a_leak_below_many_other_bounds_is_found() {
    let level = |n: usize| format!("trait T{n} {{}} impl<X: T{}> T{n} for X {{}}\n", n + 1);
    let text = format!(
        "{}trait T30 {{}} impl<X: Send> T30 for X {{}}\n{}fn spawn(_: impl T0) {{}}\npub fn user() {{ spawn(step0()) }}",
        String::from_iter((0..30).map(level)),
        chain_of_futures(1, HOLDS_RC)
    );
    assert_has(Folder::with(&[("a.rs", &text)]).run(&["check", "a.rs"]).stdout, "is not `Send`");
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

#[test]
fn a_chain_that_another_spawn_may_shorten_is_skipped_and_no_error() {
    let links = String::from_iter((1..=8).map(|nth| format!("async fn link{nth}() {{ link{}().await }}\n", nth - 1)));
    let chain = format!("#![recursion_limit = \"16\"]\nasync fn link0() {{}}\n{links}fn send(_: impl Send) {{}}\n");
    let check = |spawns: &str| Folder::with(&[("lib.rs", &(chain.clone() + spawns))]).run(&["check", "lib.rs"]);
    assert_has(check("fn whole() { send(link8()) }").stdout, "E0275");

    let shortened = check("fn half() { send(link4()) }\nfn whole() { send(link8()) }");
    assert_eq!(shortened.status, 0);
    assert_has(shortened.stdout, "skipped 1");
}

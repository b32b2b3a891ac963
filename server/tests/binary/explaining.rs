//! What is explained at a place, and that an error is never explained by goals that hold.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, manifest_of};

const STORE: &str = "pub async fn load() {\n    let held = std::rc::Rc::new(1);\n    async {}.await;\n}\n";
const SPAWN: &str = "fn spawn(_: impl Send) {}\n";

/// `api` spawns a future of `store`, which is not `Send`.
fn service() -> Folder {
    Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"api\", \"store\"]\nresolver = \"3\""),
        ("store/Cargo.toml", &manifest_of("store", "")),
        ("store/src/lib.rs", STORE),
        ("api/Cargo.toml", &manifest_of("api", "[dependencies]\nstore = { path = \"../store\" }")),
        ("api/src/lib.rs", &format!("pub fn start() {{ spawn(store::load()) }}\n{SPAWN}")),
    ])
}

fn all_steps(parent: &Value, key: &str) -> Vec<Value> {
    let steps = parent[key].as_array().unwrap().iter();
    steps.flat_map(|step| [step.clone()].into_iter().chain(all_steps(step, "children"))).collect()
}

/// Each solver rejects the code, a step with this text decides that, and no goal that holds is unfolded.
#[track_caller]
fn assert_decided_by(explanation: &Value, text: &str) {
    assert_eq!(explanation["proofs"].as_array().unwrap().len(), 2);
    for proof in explanation["proofs"].as_array().unwrap() {
        assert_eq!(proof["outcome"], "fails");
        let steps = all_steps(proof, "steps");
        let decisive = steps.iter().find(|step| step["decisive"] == true).unwrap();
        assert_eq!(decisive["outcome"], "fails");
        assert_has(decisive["text"].as_str().unwrap(), text);
        assert!(
            proof["steps"].as_array().unwrap().iter().all(|it| it["outcome"] == "fails" || it["noise"] == true),
            "{proof:#}"
        );
    }
}

#[test]
fn a_guilty_line_is_explained_by_its_error_in_another_crate() {
    let folder = service();
    for column in [1, 9, 25] {
        let run = folder.run(&["explain", &format!("store/src/lib.rs:2:{column}"), "--format=json"]);
        assert_eq!(run.status, 1);
        assert_has(run.json()["location"]["file"].as_str().unwrap(), "api");
        assert_has(run.json()["proofs"][0]["steps"][0]["text"].as_str().unwrap(), "lives across the `.await` below");
        assert_decided_by(&run.json(), "`Rc<i32>: Send`");
    }
    let of_the_opaque = folder.run(&["explain", "store/src/lib.rs:1:5"]);
    assert_eq!(of_the_opaque.status, 0);
    assert_has(of_the_opaque.stdout, "the hidden type of");
}

#[test]
fn an_editor_explains_a_guilty_line_before_and_after_it_is_marked() {
    let folder = service();
    let mut editor = folder.editor();
    editor.open("store/src/lib.rs");
    let at = editor.at("store/src/lib.rs", "held");
    assert_decided_by(&editor.request("opaque-lsp/explain", at.clone()), "`Rc<i32>: Send`");
    editor.wait_for_diagnostics("store/src/lib.rs", |shown| shown.len() == 1);
    let explanation = editor.request("opaque-lsp/explain", at);
    assert_eq!(explanation["location"]["uri"], json!(folder.uri("api/src/lib.rs")));
    assert_decided_by(&explanation, "`Rc<i32>: Send`");
    let actions = editor.actions("store/src/lib.rs", editor.range_of("store/src/lib.rs", "held"));
    assert!(actions.iter().any(|action| action["title"] == "Explain this problem"), "{actions:?}");
}

#[test]
fn what_holds_only_for_some_lifetimes_is_a_goal_that_fails() {
    let saved = "pub fn start() { spawn(hold(&1)) }
        pub trait Only { type Out; }
        impl Only for &'static u8 { type Out = (); }
        pub struct Saved<T: Only>(T::Out);
        async fn hold(_: &'static u8) {
            let saved = Saved::<&'static u8>(());
            async {}.await;
            drop(saved);
        }\n";
    let asked = "pub fn start() { each(make()) }
        pub trait Visit<'a> {}
        impl Visit<'static> for u8 {}
        fn make() -> impl Visit<'static> { 0u8 }
        fn each(_: impl for<'a> Visit<'a>) {}\n";
    for text in [saved, asked] {
        let folder = Folder::with(&[("a.rs", &format!("{text}{SPAWN}"))]);
        assert_decided_by(&folder.json(&["explain", "a.rs:1:18"]), "for all lifetimes");
    }
}

#[test]
fn a_borrow_error_is_told_step_by_step() {
    let text = "pub fn grow(mut all: Vec<u8>) -> usize { let size = size(&all); all.push(1); drop(size); 0 }
        fn size(all: &Vec<u8>) -> impl Sized { all.len() }";
    let explanation = Folder::with(&[("a.rs", text)]).json(&["explain", "a.rs:1:66"]);
    assert_decided_by(&explanation, "cannot borrow");
    assert!(!explanation["proofs"][0]["steps"][0]["children"].as_array().unwrap().is_empty());
}

#[test]
fn a_body_that_is_skipped_is_not_said_to_be_accepted() {
    let run = Folder::with(&[("a.rs", "pub fn half() -> impl Sized { missing(); 1u8 }")]).run(&[
        "explain",
        "a.rs:1:18",
        "--format=json",
    ]);
    assert_eq!(run.status, 0);
    assert_has(
        run.json()["proofs"][0]["verdict"].as_str().unwrap(),
        "finds the hidden type `u8`, but does not check `half` in full",
    );
}

//! What the engine keeps after an edit.

use std::sync::Arc;

use opaque_solver::Lang;
use opaque_typeck::{Engine, Leak};

use crate::support::{OLD, Source};

fn is_send(source: &Source, function: &str) -> bool {
    let (item, opaque) = (source.item(function), source.opaque(function));
    source.ask(|it| {
        let leak = Engine::new(it.program(), OLD).leak(it.program().opaque(opaque).identity, item, Lang::Send);
        assert!(matches!(leak, Leak::Yes | Leak::No(_)));
        matches!(leak, Leak::Yes)
    })
}

#[test]
fn a_body_edit_rechecks_that_body_and_updates_its_dependants() {
    let program =
        |value: &str| format!("fn inner() -> impl Sized {{ {value} }}\nfn outer() -> impl Sized {{ (inner(),) }}");
    let mut source = Source::new(&program("1_u8"));
    let items = [source.item("inner"), source.item("outer")];
    let checked =
        |source: &Source| source.ask(|it| items.map(|item| Engine::new(it.program(), OLD).checked_body(item)));
    let before = checked(&source);
    assert!(is_send(&source, "outer"));

    source.edit(&program("&1_u8 as *const u8"));
    let after = checked(&source);
    assert!(!Arc::ptr_eq(&before[0], &after[0]) && Arc::ptr_eq(&before[1], &after[1]));
    assert!(!is_send(&source, "outer"));
}

#[test]
fn a_body_that_took_an_answer_from_the_cache_depends_on_what_the_answer_read() {
    let program = |field: &str| {
        format!(
            "struct Inner({field}); struct Outer(Inner); fn send<T: Send>() {{}}
             fn first() {{ send::<Outer>() }} fn second() {{ send::<Outer>() }}"
        )
    };
    let mut source = Source::new(&program("u8"));
    let gaps = |source: &Source| {
        let items = ["first", "second"].map(|name| source.item(name));
        source.ask(|it| items.map(|item| Engine::new(it.program(), OLD).why_skipped(item).is_some()))
    };
    assert_eq!(gaps(&source), [false, false]);
    source.edit(&program("*const u8"));
    assert_eq!(gaps(&source), [true, true]);
}

#[test]
fn an_answer_in_a_cycle_follows_each_member_and_outlives_the_others() {
    let program = |head: &str, extra: &str| {
        format!(
            "struct {head}(Box<Node>, {extra}); struct Node(Option<Box<{head}>>);
             fn list(it: {head}) -> impl Sized {{ it }} fn node(it: Node) -> impl Sized {{ it }}"
        )
    };
    let mut source = Source::new(&program("List", "u8"));
    assert!(is_send(&source, "list") && is_send(&source, "node"));
    source.edit(&program("List", "*const u8"));
    assert!(!is_send(&source, "node") && !is_send(&source, "list"));
    source.edit(&program("Renamed", "u8"));
    assert!(is_send(&source, "node"));
}

#[test]
fn an_answer_that_reads_very_much_follows_an_edit_too() {
    let program = |last: &str| {
        let parts = String::from_iter((0..400).map(|nth| format!("struct Part{nth}(u8);")));
        let fields = String::from_iter((0..400).map(|nth| format!("Part{nth},")));
        format!("{parts} struct Last({last}); struct All({fields} Last); fn all(it: All) -> impl Sized {{ it }}")
    };
    let mut source = Source::new(&program("u8"));
    assert!(is_send(&source, "all"));
    source.edit(&program("*const u8"));
    assert!(!is_send(&source, "all"));
}

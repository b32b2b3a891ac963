//! What an edit forgets, and that nothing stale is left.

use opaque_solver::{ItemKind, Program};
use opaque_typeck::SourceProgram;

use super::Fixture;
use super::lowering::describe;
use crate::Change;

const TEXT: &str = "
trait Shape { fn area(&self) -> u8 { 0 } }
fn plain() -> impl Sized { let side = 1; side }
struct Square;
impl Square { fn method(&self) -> impl Shape { struct Local(u8); impl Shape for Local {} Local(2) } }
const fn size() -> usize { 3 }
";

/// Everything that the file lowers to.
fn dump(fixture: &Fixture) -> Vec<String> {
    fixture.ask(|program| {
        let lower = |item| {
            let aspects: &[&str] = match program.item(item).kind {
                ItemKind::Fn if program.body(item).is_some() => &["signature", "where", "bounds", "body", "half typed"],
                ItemKind::Adt => &["fields", "variances", "inherent impls"],
                ItemKind::Trait => &["super", "impls"],
                ItemKind::Impl => &["header", "where"],
                _ => &["generics"],
            };
            aspects.iter().map(move |aspect| describe(program, item, aspect))
        };
        program.items_of_file(&fixture.path).into_iter().flat_map(lower).collect()
    })
}

#[test]
fn a_comment_or_a_blank_line_between_items_keeps_everything() {
    let mut fixture = Fixture::new(TEXT);
    dump(&fixture);
    let commented = TEXT.replace("struct Square;", "// Four sides.\n\nstruct /* one */ Square;");
    assert_eq!(fixture.edit(&commented), Change::Bodies(Vec::new()));
    assert_eq!(dump(&fixture), dump(&Fixture::new(&commented)));
    // A procedural macro may read documentation.
    assert!(matches!(fixture.edit(&commented.replace("// Four", "/// Four")), Change::Items { .. }));
}

#[test]
fn an_edit_is_to_a_body_to_plain_functions_or_to_items() {
    let cases = [
        ("side = 1", "side = 1.5", "the body of plain"),
        ("let side = 1; side", "", "the body of plain"),
        ("side = 1", "side = (", "the body of plain"),
        ("{ 0 }", "{ 1 + 1 }", "the body of area"),
        ("Local(2)", "Local(3)", "the body of method"),
        ("Local(u8)", "Local(u16)", "items"),
        ("let side", "impl Shape for u8 {} let side", "items"),
        ("side = 1;", "side = 1; } fn split() {", "functions plain split"),
        ("side = 1;", "side = { 1;", "the body of plain"),
        ("impl Sized", "impl Copy", "functions plain"),
        ("impl Square {", "impl Square { fn new() {}", "functions new"),
        ("impl Square {", "impl Square { fn method() {}", "items"),
        ("impl Sized { let", "impl Copy { struct Side(u8); let", "functions plain"),
        ("fn plain", "#[unknown] fn plain", "items"),
        ("area(&self)", "area(self)", "items"),
        ("{ 3 }", "{ 4 }", "items"),
    ];
    let mut fixture = Fixture::new(TEXT);
    for (old, new, expected) in cases {
        fixture.edit(TEXT);
        dump(&fixture);
        let text = TEXT.replace(old, new);
        let change = match fixture.edit(&text) {
            Change::Bodies(owners) => {
                let names = fixture.ask(|it| Vec::from_iter(owners.iter().map(|&owner| it.item(owner).name.as_str())));
                format!("the body of {}", names.join(" "))
            }
            Change::Functions(names) => {
                format!("functions {}", Vec::from_iter(names.iter().map(|it| it.as_str())).join(" "))
            }
            Change::Items { .. } => "items".to_owned(),
        };
        assert_eq!(change, expected, "{old} -> {new}");
        assert_eq!(dump(&fixture), dump(&Fixture::new(&text)), "{old} -> {new}");
    }
}

#[test]
fn edits_to_functions_one_after_another_leave_nothing_stale() {
    let versions = [
        "fn f() { struct In(u8); } struct S; impl S { fn a() {} }",
        "fn f(_: u8) { struct In(u16); } struct S; impl S { fn a() {} }",
        "fn f(_: u8) { struct In<T>(T); } struct S; impl S { fn a<T: Copy>() {} fn b() {} }",
        "fn g() -> impl Sized {} struct S; impl S { fn b() {} }",
        "fn g() -> impl Sized { 1 } struct S; impl S { fn b() {} }",
        "fn f() { struct In(u8); } struct S; impl S { fn a() {} }",
    ];
    let mut fixture = Fixture::new(versions[0]);
    for text in versions {
        let change = fixture.edit(text);
        assert!(!matches!(change, Change::Items { .. }), "{text}");
        assert_eq!(dump(&fixture), dump(&Fixture::new(text)), "{text}");
    }
}

#[test]
fn an_import_inside_a_body_changes_it() {
    let text = "mod m { pub trait A {} pub trait B {} } fn f() { use m::A; 1.call() }";
    let mut fixture = Fixture::new(text);
    let owner = fixture.item("f");
    let before = fixture.ask(|program| program.body(owner));
    assert_eq!(fixture.edit(&text.replace("m::A", "m::B")), Change::Bodies(vec![owner]));
    assert_ne!(fixture.ask(|program| program.body(owner)), before);
}

#[test]
fn ids_survive_edits_and_do_not_pile_up() {
    let mut fixture = Fixture::new(TEXT);
    let mut seen = Vec::new();
    for round in 0..20 {
        let padding = "\n".repeat(round);
        fixture.edit(&format!("{padding}{}", TEXT.replace("Local(2)", &format!("Local({round})"))));
        dump(&fixture);
        seen.push((fixture.item("Local"), fixture.tables.def_crates.borrow().len()));
    }
    seen.dedup();
    assert_eq!(seen.len(), 1, "{seen:?}");
}

#[test]
fn typing_a_file_ends_where_opening_it_does() {
    for text in [TEXT, include_str!("../../test-data/opaques.rs"), include_str!("../../test-data/bodies.rs")] {
        let code: String = text.split_inclusive('\n').filter(|line| !line.contains("//=")).collect();
        let mut fixture = Fixture::new("");
        for end in (0..code.len()).step_by(1 + code.len() / 150).chain([code.len()]) {
            fixture.edit(&code[..end]);
            dump(&fixture);
            fixture.ask(|program| program.pointed_at(&fixture.path, end.saturating_sub(1)));
        }
        assert_eq!(dump(&fixture), dump(&Fixture::new(&code)));
    }
}

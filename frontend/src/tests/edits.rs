//! An edit leaves nothing stale.

use opaque_solver::ItemKind;
use opaque_typeck::body::Expr;

use super::Fixture;
use super::lowering::describe;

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
            let aspects: &[&str] = match program.program().item(item).kind {
                ItemKind::Fn if program.program().has_body(item) => {
                    &["signature", "where", "bounds", "body", "half typed"]
                }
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
fn no_kind_of_edit_leaves_anything_stale() {
    let cases = [
        ("struct Square;", "// Four sides.\n\nstruct /* one */ Square;"),
        ("struct Square;", "/// Four sides.\nstruct Square;"),
        ("side = 1", "side = 1.5"),
        ("let side = 1; side", ""),
        ("side = 1", "side = ("),
        ("{ 0 }", "{ 1 + 1 }"),
        ("Local(2)", "Local(3)"),
        ("Local(u8)", "Local(u16)"),
        ("let side", "impl Shape for u8 {} let side"),
        ("side = 1;", "side = 1; } fn split() {"),
        ("side = 1;", "side = { 1;"),
        ("impl Sized", "impl Copy"),
        ("impl Square {", "impl Square { fn new() {}"),
        ("impl Square {", "impl Square { fn method() {}"),
        ("impl Sized { let", "impl Copy { struct Side(u8); let"),
        ("fn plain", "#[unknown] fn plain"),
        ("area(&self)", "area(self)"),
        ("{ 3 }", "{ 4 }"),
    ];
    let mut fixture = Fixture::new(TEXT);
    for (old, new) in cases {
        fixture.edit(TEXT);
        dump(&fixture);
        let text = TEXT.replace(old, new);
        fixture.edit(&text);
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
        fixture.edit(text);
        assert_eq!(dump(&fixture), dump(&Fixture::new(text)), "{text}");
    }
}

#[test]
fn an_import_inside_a_body_changes_the_traits_in_its_scope() {
    let text = "mod m { pub trait A {} pub trait B {} } fn f() { use m::A; 1.call() }";
    let mut fixture = Fixture::new(text);
    let owner = fixture.item("f");
    let imported = |fixture: &Fixture| {
        fixture.ask(|it| {
            let (program, body) = (it.program(), it.program().body(owner).unwrap());
            let scope = body.exprs.iter().find_map(|expr| match expr {
                Expr::MethodCall { method, .. } => Some(method.scope),
                _ => None,
            });
            let names = Vec::from_iter(program.traits_in_scope(scope.unwrap()).iter().map(|&it| program.item(it).name));
            ["A", "B"].map(|name| names.iter().any(|it| it.as_str() == name))
        })
    };
    assert_eq!(imported(&fixture), [true, false]);
    fixture.edit(&text.replace("m::A", "m::B"));
    assert_eq!(imported(&fixture), [false, true]);
}

#[test]
fn ids_survive_edits() {
    let mut fixture = Fixture::new(TEXT);
    let mut seen = Vec::new();
    for round in 0..20 {
        let padding = "\n".repeat(round);
        fixture.edit(&format!("{padding}{}", TEXT.replace("Local(2)", &format!("Local({round})"))));
        dump(&fixture);
        seen.push(fixture.ask(|it| it.items_of_file(&fixture.path)));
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

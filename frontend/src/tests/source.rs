//! From ids to text and back.

use opaque_solver::{Node, Site};
use opaque_typeck::body::Expr;

use super::Fixture;
use super::print::{Printer, list};
use crate::{Location, Target};

const TEXT: &str = r#"
#![feature(type_alias_impl_trait)]
macro_rules! pass { ($($token:tt)*) => { $($token)* } }
macro_rules! make { ($name:ident) => { fn $name() -> impl Sized { |own: u8| own } } }
type Alias = (impl Sized, u8);
struct Holder { field: Alias }
impl Holder {
    /// Documented.
    #[define_opaque(Alias)]
    pub async fn method(&self, count: u8) -> &impl Iterator<Item = impl Copy + use<>> {
        let local: Alias = helper(count).step();
        for each in self.field {}
        (move |a, b| -> u8 { a }, async move { pass!(local.inner) })
    }
}
fn helper(_: u8) {}
make!(made);
mod private { struct Secret; pub mod open { pub struct Known; } }
"#;

fn text(location: Option<Location>) -> String {
    let location = location.unwrap();
    format!("{}{}", if location.is_generated { "call: " } else { "" }, &TEXT[location.range])
}

#[test]
fn pointing_finds_opaques_nodes_and_types() {
    let cases = [
        ("Alias = ", "Alias#0"),
        ("impl Sized, u8", "Alias#0"),
        ("async fn", "method#0"),
        ("Iterator<", "method#1"),
        ("Copy + use", "method#2"),
        ("field: ", "type (opaque Alias#0, u8)"),
        ("Alias = helper", "type (opaque Alias#0, u8)"),
        ("self, ", "&self"),
        ("count: ", "count"),
        ("local: ", "local"),
        ("helper(count)", "helper(count)"),
        ("step()", "helper(count).step()"),
        ("field {}", "self.field"),
        ("inner)", "local.inner"),
        ("Holder { field", "nothing"),
        ("let local", "nothing"),
    ];
    let fixture = Fixture::new(TEXT);
    for (at, expected) in cases {
        let found = fixture.ask(|snapshot| {
            match snapshot.pointed_at(&fixture.path, TEXT.find(at).unwrap() + 1).map(|pointed| pointed.target) {
                Some(Target::Opaques(opaques)) => list(opaques, |opaque| Printer(snapshot).name(opaque)),
                Some(Target::Node(site)) => text(snapshot.locate(site)),
                Some(Target::Type { ty, .. }) => format!("type {}", Printer(snapshot).ty(ty)),
                None => "nothing".to_owned(),
            }
        });
        assert_eq!(found, expected, "at {at}");
    }
}

#[test]
fn items_and_opaques_are_located() {
    let fixture = Fixture::new(TEXT);
    let (method, made) = (fixture.item("method"), fixture.item("made"));
    fixture.ask(|snapshot| {
        assert_eq!(text(snapshot.locate(Site::item(method))), "method");
        assert!(text(snapshot.item_range(method)).starts_with("pub async fn"));
        assert!(text(snapshot.item_range_with_attributes(method)).starts_with("/// Documented."));
        assert!(text(snapshot.body_tail(method)).starts_with("(move"));
        assert_eq!(snapshot.header(method).map(|it| it.inputs.len()), Some(2));

        let syntax: Vec<_> =
            snapshot.program().declared_opaques(method).iter().flat_map(|&it| snapshot.opaque_syntax(it)).collect();
        let wholes = list(&syntax, |it| text(Some(it.whole.clone())));
        assert_eq!(wholes, "async, impl Iterator<Item = impl Copy + use<>>, impl Copy + use<>");
        assert_eq!(text(syntax[2].precise_captures.clone()), "use<>");

        assert_eq!(text(snapshot.locate(Site::item(made))), "made");
        assert_eq!(
            text(snapshot.locate(Site::item(snapshot.program().declared_opaques(made)[0]))),
            "call: make!(made);"
        );
    });
}

#[test]
fn closures_stand_where_rustc_puts_them() {
    let fixture = Fixture::new(TEXT);
    let heads = |name| {
        let owner = fixture.item(name);
        fixture.ask(|snapshot| {
            let body = snapshot.program().body(owner).unwrap();
            let nodes =
                (1..).zip(&body.exprs[1..]).filter(|(_, expr)| matches!(expr, Expr::Closure(_) | Expr::Async { .. }));
            list(nodes, |(index, _)| text(snapshot.closure_head(Site { owner, node: Node::Expr(index) })))
        })
    };
    assert_eq!(heads("method"), "move |a, b| -> u8, async move");
    assert_eq!(heads("made"), "|own: u8|");
}

#[test]
fn only_reachable_items_have_a_path() {
    let fixture = Fixture::new(TEXT);
    let [known, secret, helper, alias] = ["Known", "Secret", "helper", "Alias"].map(|name| fixture.item(name));
    fixture.ask(|snapshot| {
        assert_eq!(snapshot.path_from(known, helper).as_deref(), Some("private::open::Known"));
        assert_eq!(snapshot.path_from(secret, helper), None);
        let usage = snapshot.alias_usage(snapshot.selected_crates()[0]);
        assert_eq!(
            (usage.first_alias_opaque, usage.has_define_opaque),
            (Some(snapshot.program().declared_opaques(alias)[0]), true)
        );
    });
}

//! The graphs that bodies are lowered to.

use opaque_solver::{Kind, Program, Ty};
use opaque_typeck::Engine;

use crate::support::{OLD, Source};

fn spell(program: &dyn Program, ty: Ty) -> String {
    let parts = ty.args().into_iter().filter(|it| !it.is_region()).map(|it| spell(program, it));
    let parts = parts.collect::<Vec<_>>().join(", ");
    match ty.kind() {
        Kind::Ref(mutability) => {
            format!("&{}{parts}", if mutability == opaque_solver::Mutability::Mut { "mut " } else { "" })
        }
        Kind::Tuple => format!("({parts})"),
        Kind::Opaque(_) => "impl".to_owned(),
        Kind::Coroutine(_) => "{future}".to_owned(),
        Kind::Closure(_) => "{closure}".to_owned(),
        Kind::Adt(def) | Kind::FnDef(def) if parts.is_empty() => program.item(def).name.to_string(),
        Kind::Adt(def) | Kind::FnDef(def) => format!("{}<{parts}>", program.item(def).name),
        Kind::Int(int) => format!("{int:?}").to_lowercase(),
        other => format!("{other:?}").to_lowercase(),
    }
}

fn dump(function: &str) -> String {
    const PRELUDE: &str = "struct Guard; impl Drop for Guard { fn drop(&mut self) {} }
        fn lock() -> Guard { Guard } fn read(_: &Guard) -> bool { true } fn take(_: Guard) {} async fn pause() {}";
    let source = Source::new(&format!("{PRELUDE}\n{function}"));
    let item = source.item("f");
    source.ask(|it| Engine::new(it.program(), OLD).dump_mir(item, &|ty| spell(it.program(), ty)))
}

#[test]
fn an_async_fn_moves_its_argument_and_drops_it_on_each_way_out() {
    insta::assert_snapshot!(dump("async fn f(guard: Guard) { pause().await; take(guard) }"));
}

#[test]
fn the_temporary_of_a_scrutinee_outlives_the_arms() {
    insta::assert_snapshot!(dump("async fn f() { match read(&lock()) { true => pause().await, false => {} } }"));
}

#[test]
fn a_closure_has_a_graph_of_its_own() {
    insta::assert_snapshot!(dump("fn f(pair: (Guard, u8)) -> impl Sized { move || read(&pair.0) }"));
}

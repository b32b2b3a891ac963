//! Goals with no opaque in them, on which all rules agree.

use crate::goals::{Scope, check};
use crate::support::ALL_RULES;

#[track_caller]
fn everywhere(program: &str, goals: &[(&str, &str)]) {
    check(&ALL_RULES, Scope::Outside, program, goals);
}

#[test]
fn impls_apply_when_their_clauses_hold() {
    everywhere(
        "trait Shape {} impl<T: Copy> Shape for Vec<T> {}
         trait Unit<U> {} impl Unit<f32> for u8 {} impl Unit<f32> for u16 {} impl Unit<f64> for u16 {}",
        &[
            ("Vec<u8>: Shape", "holds"),
            ("Vec<String>: Shape", "fails"),
            ("X: Shape", "ambiguous"),
            ("u8: Unit<X>", "holds, X = f32"),
            ("u16: Unit<X>", "ambiguous"),
        ],
    );
}

#[test]
fn where_clauses_imply_supertraits_and_win_over_impls() {
    everywhere(
        "trait Base {} trait Derived: Base {} trait Unit<U> {} impl<T> Unit<u8> for T {}",
        &[
            ("if T: Derived => T: Base", "holds"),
            ("if T: Base => T: Derived", "fails"),
            ("T: Unit<X>", "holds, X = u8"),
            ("if T: Unit<char> => T: Unit<X>", "holds, X = char"),
        ],
    );
}

#[test]
fn associated_types_normalize_or_stay_rigid_with_their_bounds() {
    everywhere(
        "trait Store { type Key: Clone; type View<U>; }
         impl<T: Clone> Store for Vec<T> { type Key = (T, usize); type View<U> = Option<U>; }",
        &[
            ("Vec<u8>: Store<Key = X>", "holds, X = (u8, usize)"),
            ("Vec<u8>: Store<Key = u8>", "fails"),
            ("<Vec<u8> as Store>::View<char>: Is<X>", "holds, X = Option<char>"),
            ("if T: Store => <T as Store>::Key: Clone", "holds"),
            ("if T: Store => <T as Store>::Key: Copy", "fails"),
            ("if T: Store<Key = bool> => T: Store<Key = X>", "holds, X = bool"),
        ],
    );
}

#[test]
fn the_language_provides_some_impls() {
    everywhere(
        "struct Tail<T: ?Sized>(u8, T); trait Base {} trait Derived: Base { type Part; }",
        &[
            ("Tail<u8>: Sized", "holds"),
            ("Tail<str>: Sized", "fails"),
            ("(u8, &'static str): Copy", "holds"),
            ("(u8, String): Copy", "fails"),
            ("fn(u8) -> char: FnOnce(u8) -> X", "holds, X = char"),
            ("unsafe fn(): Fn()", "fails"),
            ("dyn Derived<Part = u8>: Base", "holds"),
            ("dyn Derived<Part = u8>: Derived<Part = X>", "holds, X = u8"),
            ("[u8; 3]: core::marker::Unsize<[X]>", "holds, X = u8"),
            ("dyn Derived<Part = u8>: core::marker::Unsize<dyn Base>", "holds"),
            ("dyn Base: core::marker::Unsize<dyn Derived<Part = u8>>", "fails"),
        ],
    );
}

#[test]
fn bounds_may_be_higher_ranked_and_arguments_constants() {
    everywhere(
        "trait Len<const N: usize> {} impl<T, const N: usize> Len<N> for [T; N] {}",
        &[
            ("for<'a> fn(&'a str) -> &'a u8: Fn(&str) -> &u8", "holds"),
            ("if for<'a> &'a T: IntoIterator<Item = u8> => &'static T: IntoIterator<Item = X>", "holds, X = u8"),
            ("[u8; 2 + 1]: Len<3>", "holds"),
            ("[u8; 4]: Len<3>", "fails"),
        ],
    );
}

#[test]
fn a_cycle_holds_only_through_an_auto_trait() {
    everywhere(
        "struct List<T>(T, Option<Box<List<T>>>);
         struct Ping(Box<Pong>, *const u8); struct Pong(Box<Ping>);
         trait Hen {} trait Egg {} impl<T: Egg> Hen for T {} impl<T: Hen> Egg for T {}
         trait Grows {} impl<T> Grows for Vec<T> where Vec<Vec<T>>: Grows {}",
        &[
            ("List<u8>: Send", "holds"),
            ("List<std::rc::Rc<u8>>: Send", "fails"),
            ("Ping: Send", "fails"),
            ("Pong: Send", "fails"),
            ("u8: Hen", "ambiguous"),
            ("Vec<u8>: Grows", "ambiguous"),
        ],
    );
}

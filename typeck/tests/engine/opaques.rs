//! The design notes' mechanisms, one goal at a time.

use crate::goals::Scope::{AfterTypeChecking, Defining, Outside};
use crate::goals::check;
use crate::support::{ALL_RULES, NEXT, NEXT_2023, OLD, OLD_2023};

pub const ALIASES: &str = "
    type Token = impl Copy;
    type Other = impl Copy;
    type Boxed<P> = impl Sized;
    trait Small {} impl Small for u8 {}
    trait Any {} impl<T> Any for T {}
    trait Echo { type Out; } impl<T: Copy> Echo for T { type Out = T; }
    trait Reads<U> {} impl Reads<u8> for u8 {} impl<T> Reads<char> for T {}";

const DEFINED: &str = "
    type Token = impl Copy;
    type Shared = impl Sized;
    #[define_opaque(Token)] fn token() -> Token { 1_u8 }
    #[define_opaque(Shared)] fn shared() -> Shared { std::rc::Rc::new(()) }";

#[test]
fn outside_its_scope_an_opaque_is_rigid_and_has_its_bounds() {
    let goals = [
        ("Token: Clone", "holds"),
        ("Token: Small", "fails"),
        ("Token: Is<u8>", "fails"),
        ("Token: Is<Other>", "fails"),
    ];
    check(&ALL_RULES, Outside, ALIASES, &goals);
}

#[test]
fn only_the_next_solver_defines_opaques_while_solving() {
    check(&[OLD, OLD_2023], Defining(&["Token"]), ALIASES, &[("u8: Is<Token>", "fails")]);
    check(&[NEXT, NEXT_2023], Defining(&["Token"]), ALIASES, &[("u8: Is<Token>", "holds"), ("u8: Is<Other>", "fails")]);
}

#[test]
fn normalizes_to_unifies_with_the_stored_type_and_proves_the_bounds() {
    let goals = [
        ("u8: Is<Token>, u8: Is<Token> + Small, Token: Small", "holds"),
        ("u8: Is<Token>, char: Is<Token>", "fails"),
        ("String: Is<Token>", "fails"),
        ("Option<u8>: Is<Token>, Option<X>: Is<Token>", "holds, X = u8"),
    ];
    check(&[NEXT, NEXT_2023], Defining(&["Token"]), ALIASES, &goals);
}

#[test]
fn the_notes_normalize_only_for_unique_parameters() {
    check(
        &[NEXT_2023],
        Defining(&["Boxed"]),
        ALIASES,
        &[("u8: Is<Boxed<T>>", "holds"), ("u8: Is<Boxed<char>>", "fails")],
    );
    check(&[NEXT], Defining(&["Boxed"]), ALIASES, &[("u8: Is<Boxed<char>>", "holds")]);
}

#[test]
fn alias_relate_prefers_equal_arguments_in_the_notes() {
    check(&[NEXT_2023], Defining(&["Boxed"]), ALIASES, &[("Vec<Boxed<T>>: Is<Vec<Boxed<X>>>", "holds, X = T")]);
}

#[test]
fn two_opaques_of_one_scope_share_a_hidden_type() {
    let goals = [("Vec<Token>: Is<Vec<Other>>, u8: Is<Other>, Token: Small", "holds")];
    check(&[NEXT, NEXT_2023], Defining(&["Token", "Other"]), ALIASES, &goals);
}

#[test]
fn a_trivially_true_candidate_wins_but_a_projection_has_none() {
    check(
        &[NEXT_2023],
        Defining(&["Token"]),
        ALIASES,
        &[("Token: Any", "holds"), ("Token: Echo<Out = Token>", "ambiguous")],
    );
    check(&[OLD_2023], Defining(&["Token"]), ALIASES, &[("Token: Echo<Out = X>", "holds, X = Token")]);
}

#[test]
fn the_hidden_type_brings_candidates_of_its_own() {
    check(&[OLD, OLD_2023], Defining(&["Token"]), ALIASES, &[("Token: Reads<X>", "holds, X = char")]);
    check(&[NEXT, NEXT_2023], Defining(&["Token"]), ALIASES, &[("u8: Is<Token>, Token: Reads<X>", "ambiguous")]);
}

#[test]
fn reveal_all_normalizes_to_the_final_hidden_type() {
    check(&[NEXT], AfterTypeChecking, DEFINED, &[("u8: Is<Token>", "holds"), ("char: Is<Token>", "fails")]);
}

#[test]
fn auto_traits_leak() {
    check(&[OLD, NEXT], Outside, DEFINED, &[("Token: Send", "holds"), ("Shared: Send", "fails")]);
    check(&[OLD], Defining(&["Token"]), DEFINED, &[("Token: Send", "ambiguous")]);
}

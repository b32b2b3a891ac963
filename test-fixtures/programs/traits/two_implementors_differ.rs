//@ edition: 2021
// The opaques of one method on two type parameters are different types.
pub trait Token {
    fn id() -> impl Copy;
}

pub fn either<A: Token, B: Token>(first: bool) -> impl Copy {
    if first { A::id() } else { B::id() }
    //~ error E0308: `if` and `else` have incompatible types
}

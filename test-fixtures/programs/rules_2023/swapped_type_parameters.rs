//@ edition: 2021
//@ rules: 2023
// Defining uses with swapped type parameters agree once they are mapped back.
pub fn first<A: Copy, B: Copy>(a: A, b: B, again: bool) -> impl Sized {
    if again {
        let _other: B = first::<B, A>(b, a, false);
    }
    a
}

//@ edition: 2021
// A recursive call swaps the type parameters, and its defining use agrees once they are mapped back.
pub fn first<A: Copy, B: Copy>(a: A, b: B, again: bool) -> impl Copy {
    //                                                     ^ hidden: A
    if again {
        let _other: B = first(b, a, false);
    }
    a
}

//@ edition: 2021
// A recursive call swaps the type parameters, and its defining use names the wrong one.
pub fn first<A: Copy, B: Copy>(a: A, b: B, again: bool) -> impl Copy {
    if again {
        let _other: A = first(b, a, false);
        //~ error[old]: concrete type differs from previous defining opaque type use
    }
    a
    //~ error[next] E0308: mismatched types
}

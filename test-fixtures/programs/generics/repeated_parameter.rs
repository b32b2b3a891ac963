//@ edition: 2021
// A defining use passes one type parameter twice.
pub fn left<A: Copy, B: Copy>(a: A, _b: B, again: bool) -> impl Copy {
    //                                                     ^ hidden[next]: A
    if again {
        let _same: A = left(a, a, false);
        //~ error[old]: non-defining opaque type use in defining scope
    }
    a
}

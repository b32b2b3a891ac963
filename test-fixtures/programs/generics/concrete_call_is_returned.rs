//@ edition: 2021
// The result of a recursive call with a concrete argument is returned as the generic opaque.
pub fn size<T>(_value: T, again: bool) -> impl Copy {
    //                                    ^ hidden[next]: usize
    if again {
        return size((), false);
    }
    0usize
    //~ error[old] E0792: expected generic type parameter, found `()`
}

//@ edition: 2021
// A recursive call with a concrete argument names a type that the definition does not give it.
pub fn wrap<T>(value: T, probe: bool) -> impl Sized {
    if probe {
        let _wrong: Option<char> = wrap(0u8, false);
        //~ error[old] E0792: expected generic type parameter, found `u8`
        //~ error[next] E0308: mismatched types
    }
    Some(value)
}

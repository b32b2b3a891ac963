//@ edition: 2021
//@ rules: 2023
// A recursive call with a concrete argument may not name the type of its result.
pub fn wrap<T>(value: T, probe: bool) -> impl Sized {
    if probe {
        let _byte: Option<u8> = wrap(0u8, false);
        //~ error[next] E0308: mismatched types
    }
    Some(value)
    //~ error[old]: concrete type differs from previous defining opaque type use
}

//@ edition: 2021
// A closure holds a reference whose lifetime the opaque does not capture.
pub fn contains(haystack: &[u8]) -> impl Fn(u8) -> bool {
    //~ error[next] E0700: hidden type for `impl Fn(u8) -> bool` captures lifetime that does not appear in bounds
    move |needle| haystack.contains(&needle)
    //~ error[old] E0700: hidden type for `impl Fn(u8) -> bool` captures lifetime that does not appear in bounds
}

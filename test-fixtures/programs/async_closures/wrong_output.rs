//@ edition: 2024
// An async closure yields another type than the bound says.
pub fn checker() -> impl AsyncFn(u8) -> bool {
    //~ error[old] E0271: type mismatch resolving `<{async closure@5:5} as AsyncFnOnce<(u8,)>>::Output == bool`
    async |n| -> u8 { n }
    //~ error[next] E0271: type mismatch resolving `u8 == bool`
}

//@ edition: 2021
// The returned closure captures a recursive result, so it would contain itself.
pub fn repeat(times: u8) -> impl Fn(u8) -> u8 {
    //~ error[old] E0720: cannot resolve opaque type
    let rest = repeat(times - 1);
    move |x| rest(x) + 1
    //~ error[next] E0308: mismatched types
}

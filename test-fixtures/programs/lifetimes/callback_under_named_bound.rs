//@ edition: 2021
// The closure holds `scale`, which nothing says lives for `'a`.
pub fn scaled<'a, F: Fn(u8) -> u8>(levels: &'a [u8], scale: F) -> impl Iterator<Item = u8> + 'a {
    //~ error[next] E0309: the parameter type `F` may not live long enough
    levels.iter().map(move |level| scale(*level))
    //~ error[old] E0309: the parameter type `F` may not live long enough
}

//@ edition: 2021
// `?` is applied to a recursive result that only its hidden type makes an `Option`.
pub fn half(n: u8) -> impl Sized {
    //                ^ hidden[next]: Option<u8>
    if n == 0 {
        return Some(0u8);
    }
    let earlier = half(n - 1)?;
    //~ error[old] E0277: the `?` operator can only be applied to values that implement `Try`
    Some(earlier)
}

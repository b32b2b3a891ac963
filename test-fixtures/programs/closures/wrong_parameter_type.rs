//@ edition: 2021
// The returned closure's annotation contradicts the bound.
pub fn is_blank() -> impl Fn(char) -> bool {
    //~ error[old] E0631: type mismatch in closure arguments
    |byte: u8| byte == b' '
    //~ error[next] E0277: expected a `Fn(char)` closure, found `{closure@5:5}`
}

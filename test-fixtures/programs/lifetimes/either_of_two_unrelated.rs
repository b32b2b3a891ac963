//@ edition: 2024
// Either of two references is returned, and no captured lifetime fits both.
pub fn pick<'a, 'b>(left: &'a u8, right: &'b u8, first: bool) -> impl Copy {
    //~ error[next] E0700: hidden type for `impl Copy` captures lifetime that does not appear in bounds
    if first { left } else { right }
    //~ error[old] E0700: hidden type for `impl Copy` captures lifetime that does not appear in bounds
}

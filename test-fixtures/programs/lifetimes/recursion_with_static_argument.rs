//@ edition: 2021
// A recursive call is a defining use with `'static` for the lifetime parameter.
pub fn view<'a: 'a>(text: &'a str, probe: bool) -> impl Sized + 'a {
    //                                             ^ hidden[next]: &'a str
    if probe {
        let _fixed: &'static str = view::<'static>("probe", false);
        //~ error[old] E0792: expected generic lifetime parameter, found `'static`
    }
    text
}

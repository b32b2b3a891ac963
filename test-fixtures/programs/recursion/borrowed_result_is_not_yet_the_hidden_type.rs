//@ edition: 2024
// A call chooses new lifetimes, so under the next solver its result is not known to be the hidden type defined above.
pub fn halves(text: &str, depth: u8) -> impl Sized {
    if depth == 0 {
        return (text.len(), 0u8);
    }
    (halves(text, depth - 1).0 / 2, depth)
    //~ error[old] E0609: no field `0` on type `impl Sized`
    //~ error[next] E0282: type annotations needed
}

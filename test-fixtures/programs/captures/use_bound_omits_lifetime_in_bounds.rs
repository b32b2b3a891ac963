//@ edition: 2024
// `use<..>` must name a lifetime that the other bounds mention.
pub fn words<'a>(text: &'a str) -> impl Iterator<Item = &'a str> + use<> {
    //~ error: `impl Trait` captures lifetime parameter, but it is not mentioned in `use<...>` precise captures list
    text.lines()
}

//@ edition: 2024
// `use<..>` must name every type parameter.
pub fn size_of<T>(_value: T) -> impl Copy + use<> {
    //~ error: `impl Trait` must mention all type parameters in scope in `use<...>`
    0usize
}

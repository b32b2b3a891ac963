//@ edition: 2021
// `Default::default()` is returned, and the bound names no type.
pub fn fresh() -> impl Default {
    Default::default()
    //~ error[old] E0790: cannot call associated function on trait without specifying the corresponding `impl` type
    //~ error[next] E0282: type annotations needed
}

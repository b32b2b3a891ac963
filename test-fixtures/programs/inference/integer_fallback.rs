//@ edition: 2021
// Unconstrained literals fall back to `i32` and `f64`.
pub fn defaults() -> (impl Copy, impl Copy) {
    //                ^ hidden: i32
    //                           ^ hidden: f64
    (1, 2.0)
}

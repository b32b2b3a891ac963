//@ edition: 2021
// `sum` is asked to produce the opaque.
pub fn total(prices: &[u32]) -> impl Copy {
    prices.iter().sum()
    //~ error[old] E0283: type annotations needed
    //~ error[next] E0282: type annotations needed
}

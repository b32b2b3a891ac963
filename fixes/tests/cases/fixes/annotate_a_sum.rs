pub fn total(prices: &[u32]) -> impl Copy {
    prices.iter().sum()
}

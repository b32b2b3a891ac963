pub fn counter(n: u32) -> impl std::ops::Deref<Target = u32> {
    let value = if n == 0 { 0 } else { *counter(n - 1) + 1 };
    Box::new(value)
}

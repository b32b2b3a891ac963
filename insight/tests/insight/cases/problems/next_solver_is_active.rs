//@ solver: next
fn counter(n: u32) -> impl std::ops::Deref<Target = u32> {
    let value = if n == 0 { 0 } else { *counter(n - 1) + 1 };
    Box::new(value)
}

fn pair(n: u8) -> impl Copy {
    if n == 0 {
        return (0u8, 1u8);
    }
    (pair(n - 1).1, 1u8)
}

//@ edition: 2021
//@ rules: 2023
// Autoderef does not go through a hidden type that might have `Deref`.
pub fn digits(n: u8) -> impl Iterator<Item = u8> {
    let count = if n > 0 { digits(n - 1).map(|digit| digit + 1).count() } else { 0 };
    0..count as u8
}

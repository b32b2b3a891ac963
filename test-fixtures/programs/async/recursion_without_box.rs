//@ edition: 2021
// A recursive `async fn` awaits its own future directly, so that future would contain itself.
pub async fn depth(n: u32) -> u32 {
    //~ error E0733: recursion in an async fn requires boxing
    if n == 0 { 0 } else { depth(n - 1).await + 1 }
}

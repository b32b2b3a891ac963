//@ edition: 2021
// An `async fn` awaits itself and calls a method on the opaque that comes out.
pub async fn pages(n: u8) -> impl Iterator<Item = u8> {
    //                       ^ hidden: Range<u8>
    let seen = if n > 0 { Box::pin(pages(n - 1)).await.count() } else { 0 };
    0..seen as u8
}

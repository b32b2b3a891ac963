//@ edition: 2021
// `into` is called on a recursive result through its `Into` bound.
pub fn level(n: u8) -> impl Into<u64> {
    //                 ^ hidden: u8
    if n > 0 {
        let _below: u64 = level(n - 1).into();
    }
    n
}

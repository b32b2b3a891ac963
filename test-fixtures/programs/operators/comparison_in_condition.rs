//@ edition: 2021
// A condition compares a recursive result through its bound, before the hidden type is known.
pub fn level(n: u8) -> impl PartialOrd<u8> {
    //                 ^ hidden: u8
    if n > 0 && level(n - 1) > 3 {
        println!("high");
    }
    n
}

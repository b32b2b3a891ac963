//@ edition: 2021
// One branch gives the hidden type, and the other returns the recursive result.
pub fn gcd(a: u32, b: u32) -> impl Copy {
    //                        ^ hidden: u32
    if b != 0 { gcd(b, a % b) } else { a }
}

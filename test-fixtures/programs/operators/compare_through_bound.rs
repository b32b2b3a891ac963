//@ edition: 2021
// Two recursive results are compared through their `PartialEq<u8>` bound and with each other.
pub fn digit(n: u8) -> impl PartialEq + PartialEq<u8> {
    //                 ^ hidden: u8
    if n > 9 && digit(n / 10) == digit(n % 10) {
        return 0u8;
    }
    n
}

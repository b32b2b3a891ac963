//@ edition: 2021
// A length in a bound declares the constant that it uses.
pub fn pair() -> impl AsRef<[u8]> + Into<[u8; { const SIDES: usize = 2; SIDES }]> {
    //           ^ hidden: [u8; 2]
    [0u8, 1]
}

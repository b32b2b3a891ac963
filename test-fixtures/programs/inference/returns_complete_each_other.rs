//@ edition: 2021
// Two returns each give half of the hidden type.
pub fn outcome(good: bool) -> impl Sized {
    //                        ^ hidden: Result<u8, char>
    if good {
        return Ok(1u8);
    }
    Err('e')
}

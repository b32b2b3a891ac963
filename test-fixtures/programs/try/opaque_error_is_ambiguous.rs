//@ edition: 2021
// `?` converts into an opaque error type that nothing else defines.
use std::fmt::Debug;

pub fn number(text: &str) -> Result<u8, impl Debug> {
    let number = text.parse::<u8>()?;
    Ok(number)
    //~ error E0282: type annotations needed
}

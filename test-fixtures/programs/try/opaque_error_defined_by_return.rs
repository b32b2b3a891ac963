//@ edition: 2021
// An early `return` defines the opaque error type that `?` converts into.
use std::fmt::Debug;

fn lookup(_key: &str) -> Result<u8, &'static str> {
    Ok(1)
}

pub fn setting(key: &str) -> Result<u8, impl Debug> {
    //                                  ^ hidden: String
    if key.is_empty() {
        return Err(String::from("no key"));
    }
    Ok(lookup(key)?)
}

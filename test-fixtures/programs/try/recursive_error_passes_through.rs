//@ edition: 2021
// `?` hands a recursive call's opaque error on as the function's own.
use std::fmt::Display;

pub fn descend(depth: u8) -> Result<u8, impl Display> {
    //                                  ^ hidden[next]: &'static str
    if depth == 0 {
        return Err("too deep");
    }
    Ok(descend(depth - 1)? + 1)
    //~ error[old] E0277: `?` couldn't convert the error to `&str`
}

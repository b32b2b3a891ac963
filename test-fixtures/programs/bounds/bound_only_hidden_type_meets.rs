//@ edition: 2021
// The recursive result is passed to a function whose bound only the hidden type satisfies.
use std::fmt::Debug;

fn byte_count(data: impl AsRef<[u8]>) -> usize {
    data.as_ref().len()
}

pub fn padded(rounds: u8) -> impl Debug {
    //                       ^ hidden[next]: Vec<u8>
    let len = if rounds == 0 { 1 } else { byte_count(padded(rounds - 1)) + 4 };
    //~ error[old] E0277: the trait bound `impl Debug: AsRef<[u8]>` is not satisfied
    vec![0u8; len]
}

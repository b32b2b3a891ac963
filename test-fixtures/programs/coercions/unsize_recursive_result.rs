//@ edition: 2021
// A box around a recursive result is coerced to a boxed slice, which only the hidden type allows.
pub fn triple(n: u8) -> impl Sized {
    //                  ^ hidden[next]: [u8; 3]
    if n == 0 {
        return [0u8; 3];
    }
    let _slice: Box<[u8]> = Box::new(triple(n - 1));
    //~ error[old] E0308: mismatched types
    [n; 3]
}

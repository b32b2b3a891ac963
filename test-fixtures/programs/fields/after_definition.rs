//@ edition: 2021
// A field of the hidden type is read from a recursive result once that type is known.
pub struct Cursor {
    pub offset: usize,
}

pub fn advance(steps: usize) -> impl Sized {
    //                          ^ hidden[next]: Cursor
    if steps == 0 {
        return Cursor { offset: 0 };
    }
    Cursor { offset: advance(steps - 1).offset + 1 }
    //~ error[old] E0609: no field `offset` on type `impl Sized`
}

//@ edition: 2021
// A projection in the hidden type is replaced by the type that the impl gives it.
pub trait Codec {
    type Word: Default;
}

pub struct Wide;

impl Codec for Wide {
    type Word = u64;
}

pub fn zeros<C: Codec>() -> (impl Sized, impl Sized) {
    //                       ^ hidden: <C as Codec>::Word
    //                                   ^ hidden: u64
    (C::Word::default(), <Wide as Codec>::Word::default())
}

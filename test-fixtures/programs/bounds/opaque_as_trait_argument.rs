//@ edition: 2021
// The opaque is the argument of the trait, not its self type, and the only impl names the hidden type.
pub trait Accepts<T> {}
pub struct Slot;
impl Accepts<char> for Slot {}

fn insert<T>(_coin: T)
where
    Slot: Accepts<T>,
{
}

pub fn coin(n: u8) -> impl Sized {
    //                ^ hidden: char
    if n > 0 {
        insert(coin(n - 1));
    }
    'c'
}

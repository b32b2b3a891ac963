//@ edition: 2021
// The supertrait's argument is normalized, and counts as one bound.
pub trait Slot: Into<Option<Self::Value>> {
    type Value;
}

pub fn take<V, S: Slot<Value = V>>(slot: S) -> impl Sized {
    //                                         ^ hidden: V
    slot.into().unwrap()
}

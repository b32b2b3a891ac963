//@ edition: 2021
// A tuple struct's constructor and an enum variant are hidden function items.
pub struct Metres(pub f32);

pub fn wrappers() -> (impl Fn(f32) -> Metres, impl Fn(u8) -> Option<u8>) {
    //                ^ hidden: fn(f32) -> Metres {Metres}
    //                                        ^ hidden: fn(u8) -> Option<u8> {Option::<u8>::Some}
    (Metres, Some)
}

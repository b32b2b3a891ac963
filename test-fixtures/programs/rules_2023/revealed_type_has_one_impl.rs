//@ edition: 2021
//@ rules: 2023
// Only the blanket impl applies to the hidden type too, so the trait's parameter is still unique.
#![feature(type_alias_impl_trait)]

pub trait Measure<Unit> {}
impl<T> Measure<bool> for T {}
impl Measure<char> for u8 {}

fn weigh<T: Measure<Unit>, Unit>(_parcel: T) {}

pub type Parcel = impl Sized;

pub fn post(parcel: Parcel) {
    let _: u64 = parcel;
    weigh(parcel);
}

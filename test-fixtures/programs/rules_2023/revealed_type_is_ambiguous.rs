//@ edition: 2021
//@ rules: 2023
// One impl applies to the opaque and two to its hidden type, so revealing it loses the trait's parameter.
#![feature(type_alias_impl_trait)]

pub trait Measure<Unit> {}
impl<T> Measure<bool> for T {}
impl Measure<char> for u8 {}

fn weigh<T: Measure<Unit>, Unit>(_parcel: T) {}

pub type Parcel = impl Sized;

pub fn post(parcel: Parcel) {
    let _: u8 = parcel;
    weigh(parcel);
    //~ error[next] E0282: type annotations needed
}

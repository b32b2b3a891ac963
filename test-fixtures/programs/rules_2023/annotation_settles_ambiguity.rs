//@ edition: 2021
//@ rules: 2023
// Naming the trait's parameter makes both solvers accept a goal that two impls could meet.
#![feature(type_alias_impl_trait)]

pub trait Measure<Unit> {}
impl<T> Measure<bool> for T {}
impl Measure<char> for u8 {}

fn weigh<T: Measure<Unit>, Unit>(_parcel: T) {}

pub type Parcel = impl Sized;

pub fn post(parcel: Parcel) {
    let _: u8 = parcel;
    weigh::<_, bool>(parcel);
}

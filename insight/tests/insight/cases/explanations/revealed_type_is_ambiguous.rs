//@ rules: 2023
#![feature(type_alias_impl_trait)]
trait Measure<Unit> {}
impl Measure<char> for u8 {}
impl<T> Measure<bool> for T {}
fn weigh<T: Measure<Unit>, Unit>(_parcel: T) {}

type Parcel = impl Sized;

fn post(parcel: Parcel) {
    let _: u8 = parcel;
    /*^*/weigh(parcel);
}

trait Marker {}
//= impls: impl Marker for u8, impl Marker for u16, impl Marker for u32
impl Marker for u8 {}
const _: () = {
    use Marker as Renamed;
    impl Renamed for u16 {}
};
fn far_away() {
    impl Marker for u32 {}
    impl Plain { fn added() {} }
}

struct Plain;
//= inherent impls: impl Plain, impl Plain
impl Plain {}

#[derive(Clone, PartialEq)]
struct Derived<'a, I: Iterator, const N: usize>(&'a I, Option<I::Item>);
fn cloned<T: Clone>(_: Derived<'static, std::vec::IntoIter<u8>, 1>) {}
//= impls: Clone for Derived<'a, I, N> where [I: Sized, I: Iterator, I: Clone, Iterator::Item<I>: Clone]

#[derive(Default, PartialEq)]
enum Choice<T> { #[default] Neither, One(T) }
fn defaulted<T: Default>(_: Choice<u8>) {}
//= impls: Default for Choice<T> where [T: Sized]
fn compared<T: PartialEq>(_: Choice<u8>) {}
//= impls: PartialEq<F> for F where [F: Sized, F: FnPtr], PartialEq<Choice<T>> for Choice<T> where [T: Sized, T: PartialEq<T>]

trait Wide {}
impl<T: Marker> Wide for T {}
impl Wide for Plain {}
impl Wide for (u8, u8) {}
fn wide<T: Wide>(_: Plain) {}
//= impls: Wide for Plain where [], Wide for T where [T: Sized, T: Marker]

trait Made {}
macro_rules! make { ($ty:ty) => { impl Made for $ty {} } }
fn by_macro<T: Made>(_: i8) { make!(i8); }
//= impls: Made for i8 where []

mod outer {
    fn host() {
        mod inner {
            struct Deep;
            //= path: main, outer, host, inner
        }
    }
}

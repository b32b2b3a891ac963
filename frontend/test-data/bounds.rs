#![feature(trait_alias)]

trait Base<T = Self> { type Item; }
trait Middle<T>: Base<(T, T)> {}
//= where: Self: Middle<T>, T: Sized
//= super: Self: Base<(T, T)>
trait Top: Middle<u8, Item = bool> + 'static { fn item(&self) -> Self::Item; }
//= super: Self: Middle<u8>, Base::Item<Self, (u8, u8)> = bool, Self: 'static

fn through_supertraits<T: Top>(_: T::Item) {}
//= signature: (Base::Item<T, (u8, u8)>) -> ()
fn defaulted<T: Base>(_: <T>::Item, _: <T as Base>::Item) {}
//= signature: (Base::Item<T, T>, Base::Item<T, T>) -> ()
fn mutual<A: Base<u8, Item = B::Item>, B: Iterator + Base2<A::Item>>() {}
//= where: A: Sized, B: Sized, A: Base<u8>, Base::Item<A, u8> = Iterator::Item<B>, B: Iterator, B: Base2<Base::Item<A, u8>>
trait Base2<T> {}
fn relaxed<T, U: ?Sized>() where T: ?Sized {}
//= where:
fn nested<T: Iterator<Item: Copy + 'static>>() {}
//= where: T: Sized, T: Iterator, Iterator::Item<T>: Copy, Iterator::Item<T>: 'static
fn asynchronous<F: AsyncFn(u8) -> bool>() {}
//= where: F: Sized, F: AsyncFn<(u8)>, AsyncFnOnce::Output<F, (u8)> = bool

trait Family where Self::Plain: Copy {
//= where: Self: Family
    type Plain: Clone;
    //= bounds: Family::Plain<Self>: Clone, Family::Plain<Self>: Sized, Family::Plain<Self>: Copy
    type Member<'a, T>: ?Sized + 'a where Self: 'a;
    //= generics: Self, 'a, T
    //= where: Self: Family, T: Sized, Self: 'a
    //= bounds: Family::Member<Self, 'a, T>: 'a
    fn member(&self) -> &Self::Member<'_, ()>;
    //= signature: (&'_1 Self) -> &'_1 Family::Member<Self, '_1, ()>
    fn extra(_: Self::Item) where Self: Iterator;
    //= signature: (Iterator::Item<Self>) -> ()
}
fn generic_constraint<F: for<'a> Family<Member<'a, u8> = &'a u8>>() {}
//= where: F: Sized, F: Family, Family::Member<F, '^0.0, u8> = &'^0.0 u8

impl<T: Iterator> Base<u16> for T {
    type Item = (T::Item, u8);
    //= type: (Iterator::Item<T>, u8)
}
struct Own;
impl Middle<u32> for Own {}
impl Base<(u32, u32)> for Own { type Item = (); }
trait Sub: Base<(u32, u32)> { fn get() -> Self::Item; }
impl Sub for Own {
    fn get() -> Self::Item {}
    //= signature: () -> Base::Item<Own, (u32, u32)>
}

trait Bytes<T> = Iterator<Item = T> + Send;
fn aliased<I: Bytes<u8>>(_: I::Item) {}
//= where: I: Sized, I: Iterator, Iterator::Item<I> = u8, I: Send
//= signature: (Iterator::Item<I>) -> ()

struct Defaults<A, B = Option<A>>(A, B, Option<Box<Self>>);
type Twice<T> = Defaults<(T, T)>;
static EXPANDED: Option<Twice<u8>> = None;
//= type: Option<Defaults<(u8, u8), Option<(u8, u8)>>>

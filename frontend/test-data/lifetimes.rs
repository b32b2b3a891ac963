use std::pin::Pin;

struct Text<'t>(&'t str);
struct Pair<'a, 'b>(&'a u8, &'b u8);
type Short<'s, T> = Option<&'s T>;
trait Lend<'l> { type Out; }

fn one(x: &u8, _: u8) -> &u8 { x }
//= generics: late '_
//= signature: (&'_0 u8, u8) -> &'_0 u8
fn hidden(x: Text) -> Text<'_> { x }
//= signature: (Text<'_0>) -> Text<'_0>
fn several(_: Pair, _: Short<u8>) {}
//= signature: (Pair<'_0, '_1>, Option<&'_2 u8>) -> ()
fn from_named<'a>(x: &'a &'a u8) -> &u8 { x }
//= signature: (&'a &'a u8) -> &'a u8
fn from_static(x: &'static u8) -> &u8 { x }
//= signature: (&'static u8) -> &'static u8

fn pointer(_: fn(&u8) -> &u8, x: &u16) -> &u16 { x }
//= signature: (fn(&'^0.0 u8) -> &'^0.0 u8, &'_0 u16) -> &'_0 u16
fn nested<T: ?Sized>() where for<'a> &'a T: Into<fn(&u8, &'a u8)> {}
//= where: &'^0.0 T: Into<fn(&'^0.0 u8, &'^1.0 u8) -> ()>
fn sugar<F: Fn(&u8) -> Text>(_: F) {}
//= generics: F
//= where: F: Sized, F: Fn<(&'^0.0 u8)>, FnOnce::Output<F, (&'^0.0 u8)> = Text<'^0.0>
fn merged<F>(_: F) where for<'a> F: Fn(&'a u8, &u8) {}
//= where: F: Sized, F: Fn<(&'^0.0 u8, &'^0.1 u8)>, FnOnce::Output<F, (&'^0.0 u8, &'^0.1 u8)> = ()

fn early<'late, 'bounded, 'output, T: 'bounded>(_: &'late T, _: &'bounded T) -> &'output u8 { &0 }
//= generics: 'bounded, 'output, T, late 'late
fn projected<'a, T: for<'x> Lend<'x>>(_: <T as Lend<'a>>::Out) -> &'a u8 { &0 }
//= generics: 'a, T
fn through_alias<'a>(x: Short<'a, &'a u8>) -> &'a u8 { x.unwrap() }
//= generics: late 'a
fn synthetic<'a, T>(_: &T, _: impl Iterator<Item = &'a u8>
    + Send) {}
//= generics: 'a, T, impl Iterator<Item = &'a u8> + Send, late '_

impl Text<'_> {
//= generics: '_
//= header: Text<'_0>
    fn by_ref(&self, _: &u8) -> &str { self.0 }
    //= signature: (&'_1 Text<'_0>, &'_2 u8) -> &'_1 str
    fn pinned(self: Pin<&mut Self>, _: &u8) -> &u8 { &0 }
    //= signature: (Pin<&'_1 mut Text<'_0>>, &'_2 u8) -> &'_1 u8
    fn by_value(self, x: &u8) -> &u8 { x }
    //= signature: (Text<'_0>, &'_1 u8) -> &'_1 u8
}

impl<T> Lend<'_> for &T { type Out = (); }
//= generics: '_, '_, T
//= header: Lend<'_0> for &'_1 T

const NAMES: &[&str] = &[];
//= type: &'static [&'static str]

struct Mixed<'a, A, B, C, D>(&'a mut A, fn(B) -> C, Option<Box<Mixed<'a, A, B, C, D>>>, std::cell::Cell<D>);
//= variances: Covariant, Invariant, Contravariant, Covariant, Invariant
struct Flipped<T, U: Iterator>(fn(fn(T)), std::marker::PhantomData<U::Item>);
//= variances: Covariant, Invariant

struct Point<T = u8> { x: T, y: T }
struct Wrapper(u8);
enum Shape<T> { Dot, Line(T), Box { side: T } }
type Figure = Shape<u8>;
trait Make<A> { type Made; fn make<B>(_: impl Sized) -> Self; }
fn free<'a, T: 'a>(_: &T) {}

fn items() { free; free::<u8>; Make::make; <u8 as Make<bool>>::make::<char>; }
//= body: || { free<'?, _>; free<'?, u8>; Make::make<_, _, _, _>; Make::make<u8, bool, char, _>; }
fn members<T: Make<u8>>() { Point::new; Point::<i8>::new::<u8>; <Point>::new; T::Made::new; u8::MAX; }
//= body: || { <Point<_>>::new; <Point<i8>>::new<u8>; <Point<u8>>::new; <Make::Made<T, u8>>::new; <u8>::MAX; }
fn variants() { Shape::Dot; Shape::<u8>::Line; Shape::Line::<i8>; Figure::Dot; Figure::Box { side: 1 }; }
//= body: || { Shape<_>::Dot; Shape<u8>::Line; Shape<i8>::Line; <Shape<u8>>::Dot; Shape<u8>::Box { side: Int }; }
impl Wrapper {
    fn own(self, p: Point) -> Self { let Self(n) = self; Point { x: n, ..p }; Self(n) }
    //= body: |self, p| { let Wrapper(n) = self; Point<_> { x: n, ..p }; Wrapper(n) }
}

macro_rules! shadow { ($e:expr) => {{ let x = 0; $e }} }
fn hygiene(x: u8) { let x = x; shadow!(x) }
//= body: |x| { let x' = x; { let x'' = Int; x' } }
fn patterns(v: &[f32]) { match v { [a, rest @ ..] | [_, a, rest @ ..] => (), [-1.0, .., 0.0..=1.0] => (), _ => () } }
//= body: |v| { match v { or(slice(a; rest; ), slice(_, a; rest; )) => (), slice([Float]; _; Float..Float) => (), _ => () } }
fn assignments(a: u8, b: u8) { a = b; (a, _) = (b, a); }
//= body: |a, b| { a = b; ([a], _) := (b, a); }
fn jumps() { 'a: loop { 'b: { while true { break 'b; continue 'a; } }; break } }
//= body: || { loop { { loop if Bool(true) { break 'block2; continue 'loop0; } else break 'loop1 }; break 'loop0 } }
fn ranges() { 0..1; 0..=1; }
//= body: || { Range<_> { start: Int, end: Int }; new<_>(Int, Int); }
fn each(v: u8) { for x in v {} }
//= body: |v| { match IntoIterator::into_iter<_>(v) { tmp1 => loop { match Iterator::next<_>(&mut tmp1) { [Option<_>::None] => break 'loop0, Option<_>::Some(x) => { } } } } }

fn closures() { move |a: &u8, b| -> &u8 { a }; async |(a, b), c: u8| a; }
//= body: || { move |a, b| as fn(&'^0.0 u8, _) -> &'? u8 { a }; async |(a', b'), c| as fn(_, u8) -> _ a'; }
async fn waits((a, _): (u8, u8), b: u8) { async move { a }.await; b }
//= body: |(a, _), b| async move { async move { a }.await; b }

fn formats(a: u8, w: usize) { format_args!("plain"); format_args!("{a} {:w$?}", 1); }
//= body: |a, w| { typed<Arguments<'?>>(); match (&Int, &a, &w) { (tmp2, tmp3, tmp4) => typed<Arguments<'?>>(Display::fmt<_>(tmp3, typed<_>()), Debug::fmt<_>(tmp2, typed<_>()), { let _: &'? usize = tmp4; }) }; }
//= half typed: false
macro_rules! nothing { () => {} }
fn configured() { #[cfg(any())] absent!(); nothing!(); }
//= body: || { }

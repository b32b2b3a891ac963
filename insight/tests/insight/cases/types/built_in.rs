use std::fmt::Debug;

static FLAG: u8 = 0;
fn scalars() -> impl Sized { (true, 'x', 1u128, 1.0f32, ()) }
fn sequences() -> impl Sized { ([1u8; 3], &[1i8][..], (1u8,), "text") }
fn pointers(x: &mut u8) -> impl Sized { (&raw const FLAG, x) }
fn named_lifetimes<'a, 'b>(x: &'a u8, y: &'b [u8]) -> impl Sized { (x, y.iter()) }
fn objects<'a>(x: &'a u8) -> impl Sized { (Box::new(1u8) as Box<dyn Debug + Send>, x as &'a dyn Debug) }
fn callable_object() -> impl Sized { Box::new(|_: &u8| 1u8) as Box<dyn Fn(&u8) -> u8> }
fn iterating_object(x: Box<dyn DoubleEndedIterator<Item = u8>>) -> impl Sized { x }
fn pointers_to_functions(f: fn(&u8, &str), g: unsafe extern "C" fn() -> u8) -> impl Sized { (f, g) }
fn projection<T: Iterator>(item: T::Item) -> impl Sized { item }
fn argument(value: impl Into<u8>) -> impl Sized { value }

use std::convert::Infallible;
use std::error::Error;
use std::fmt::Debug;
use std::future::Future;
use std::io::ErrorKind;
use std::marker::PhantomData;
use std::num::IntErrorKind;
use std::pin::Pin;

pub struct Point { x: u8, y: u8 }
pub struct Pair(u8, u8);
pub enum Light { Red, Amber(u8), Green { seconds: u8 } }
pub union Bits { whole: u32, half: u16 }
pub struct Scope<'s, 'e: 's>(PhantomData<(&'s mut &'s (), &'e ())>);
pub struct Closing;
impl Drop for Closing { fn drop(&mut self) {} }
impl<'s> Scope<'s, '_> { fn keep(&'s self, _: impl Sized + 's) {} }
pub trait Cheap: Copy {}
pub trait Source { type Item: Clone; }
pub trait Job { fn run(&self, times: u8); fn new() -> Self where Self: Sized { todo!() } fn copy(&self) -> Self where Self: Sized; }
pub trait Marked {}
pub trait Lasting: 'static {}
static FIXED: [u8; 1] = [0];
static mut COUNT: u8 = 0;
const FIVE: u8 = 5;
unsafe fn risky() {}
fn plain() -> u8 { 1 }
fn scoped<'e>(_: impl for<'s> FnOnce(&'s Scope<'s, 'e>)) {}
pub struct Copies<T: Copy>(T);
pub trait Takes<T: Copy> {}

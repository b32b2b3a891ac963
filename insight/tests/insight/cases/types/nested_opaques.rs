#![feature(type_alias_impl_trait)]
use std::fmt::Debug;

type Label<T> = impl Debug;
#[define_opaque(Label)]
fn label<T>() -> Label<T> { 1u8 }
fn pick() -> impl for<'a> Fn(&'a u8, &str) -> &'a u8 + Send + 'static { |x, _| x }
fn numbers() -> impl DoubleEndedIterator<Item = impl Debug> + Clone { 0..1u8 }
trait Shape {
    fn area(&self) -> impl Debug;
}

fn alias() -> impl Sized { label::<u8>() }
fn call_sugar() -> impl Sized { pick() }
fn constraint() -> impl Sized { numbers() }
fn of_a_trait<T: Shape>(shape: &T) -> impl Sized { shape.area() }
fn behind_a_reference() -> impl Sized { Box::leak(Box::new(numbers())) }

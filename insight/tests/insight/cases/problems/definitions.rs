#![feature(type_alias_impl_trait)]
use std::fmt::Debug;

fn missing() -> Option<impl Debug> {
    None
}

trait Shape {}
fn stub() -> impl Shape {
    todo!()
}

fn two_types(flag: bool) -> impl Debug {
    if flag {
        return 1u8;
    }
    'x'
}

type Level = impl Debug;
#[define_opaque(Level)]
fn low() -> Level {
    1u8
}
#[define_opaque(Level)]
fn high() -> Level {
    'x'
}
fn outside() -> Level {
    2u8
}

type Orphan = impl Debug;

type Holder<T> = impl Sized;
#[define_opaque(Holder)]
fn concrete() -> Holder<u8> {}

fn nest(depth: u8) -> impl Sized {
    Box::new(nest(depth - 1))
}

async fn countdown(n: u8) {
    countdown(n - 1).await
}

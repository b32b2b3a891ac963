use crate::pin::Pin;
use crate::shorthand::common::*;
use crate::task::{Context, Poll};

#[lang = "future_trait"]
pub trait Future {
    #[lang = "future_output"]
    type Output;
    #[lang = "poll"]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output>;
}

pub trait IntoFuture {
    type Output;
    type IntoFuture: Future<Output = Self::Output>;
    #[lang = "into_future"]
    fn into_future(self) -> Self::IntoFuture;
}

impl<F: Future> IntoFuture for F {
    type Output = F::Output;
    type IntoFuture = F;
}

pub fn pending<T>() -> Pending<T>;
pub fn poll_fn<T, F: FnMut(&mut Context<'_>) -> Poll<T>>(poll: F) -> PollFn<F>;
pub fn ready<T>(value: T) -> Ready<T>;

pub struct Pending<T>(PhantomData<fn() -> T>);
pub struct PollFn<F>(F);

#[derive(Clone, Debug)]
pub struct Ready<T>(Option<T>);

macro_rules! futures {
    ($([$($generics:tt)*] $ty:ty => $output:ty;)*) => {
        $(impl<$($generics)*> Future for $ty { type Output = $output; })*
    };
}

futures! {
    [F: Future + Unpin + ?Sized] &mut F => F::Output;
    [P: DerefMut<Target: Future>] Pin<P> => <P::Target as Future>::Output;
    [T] Pending<T> => T;
    [T, F: FnMut(&mut Context<'_>) -> Poll<T>] PollFn<F> => T;
    [T] Ready<T> => T;
}

impls! {
    [T] Ready<T>: Unpin;
    [T] Pending<T>: Clone, Debug;
}

use crate::shorthand::common::*;

#[lang = "Poll"]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Poll<T> {
    #[lang = "Ready"]
    Ready(T),
    #[lang = "Pending"]
    Pending,
}

impl<T> Poll<T> {
    pub fn is_pending(&self) -> bool;
    pub fn is_ready(&self) -> bool;
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Poll<U>;
}

#[lang = "Context"]
pub struct Context<'a>(&'a Waker, PhantomData<*mut &'a ()>);

impl<'a> Context<'a> {
    pub fn from_waker(waker: &'a Waker) -> Self;
    pub fn waker(&self) -> &'a Waker;
}

#[derive(Clone, Debug)]
pub struct Waker(());

impl Waker {
    pub fn noop() -> &'static Waker;
    pub fn wake(self);
    pub fn wake_by_ref(&self);
}

impl Drop for Waker {}

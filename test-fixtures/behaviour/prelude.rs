//! What the generated bodies of `cargo xtask behaviour` call. Each call and destructor prints which locks are held.
//!
//! A fix may end a guard directly before an await, so a lock that was taken before the last await is not shown.
#![allow(unused)]

use std::cell::Cell;
use std::future::Future;
pub use std::rc::Rc;
use std::sync::{Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};

static LOCKS: [Mutex<u32>; 64] = [const { Mutex::new(0) }; 64];

thread_local! {
    static TAKEN_SINCE_AWAIT: Cell<u64> = const { Cell::new(0) };
    /// The bits decide the conditions, in turn.
    pub static INPUT: Cell<u32> = const { Cell::new(0) };
    /// The future is dropped after this many.
    pub static POLLS: Cell<u32> = const { Cell::new(0) };
}

fn say(what: &str, number: u32) {
    let is_shown = |&index: &usize| TAKEN_SINCE_AWAIT.get() >> index & 1 == 1 && is_held(index);
    println!("{what} {number} under {:?}", Vec::from_iter((0..LOCKS.len()).filter(is_shown)));
}

fn is_held(index: usize) -> bool {
    LOCKS[index].try_lock().is_err()
}

pub fn reset() {
    TAKEN_SINCE_AWAIT.set(0);
    LOCKS.iter().for_each(|lock| *lock.lock().unwrap() = 0);
}

pub fn lock(index: usize) -> MutexGuard<'static, u32> {
    say("lock", index as u32);
    TAKEN_SINCE_AWAIT.set(TAKEN_SINCE_AWAIT.get() | 1 << index);
    LOCKS[index].lock().unwrap()
}

pub fn step(number: u32) -> u32 {
    say("step", number);
    number
}

pub fn flag(number: u32) -> bool {
    say("flag", number);
    INPUT.set(INPUT.get().rotate_right(1));
    INPUT.get() & 1 == 1
}

pub fn fallible(number: u32) -> Option<u32> {
    (!flag(number)).then_some(number)
}

pub struct Loud(pub u32);

impl Drop for Loud {
    fn drop(&mut self) {
        say("drop", self.0);
    }
}

pub fn opaque(number: u32) -> impl Sized + Send {
    Loud(number)
}

pub struct Wrapper<T>(pub T);

pub fn closure(number: u32) -> impl Fn() -> u32 + Send {
    let loud = Loud(number);
    move || (&loud).0
}

pub fn consume<T>(_: T) {}

pub fn look<T>(_: &T, number: u32) {
    say("look", number);
}

pub async fn pause(number: u32) {
    TAKEN_SINCE_AWAIT.set(0);
    say("pause", number);
    let mut is_ready = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut is_ready, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

pub async fn both(first: u32, second: u32) {
    pause(first * 1000 + second).await;
}

pub fn eager(number: u32) -> impl Future<Output = ()> + Send {
    say("eager", number);
    pause(number)
}

pub fn drive<T>(task: impl Future<Output = T>) {
    let mut task = std::pin::pin!(task);
    (0..POLLS.get()).find(|_| task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready());
}

#[cfg(not(unchecked))]
pub fn run<T>(task: impl Future<Output = T> + Send) {
    drive(task)
}

#[cfg(not(unchecked))]
pub fn detach<T>(task: impl Future<Output = T> + 'static) {
    drive(task)
}

// Without the bounds, a program shows what it was meant to do.
#[cfg(unchecked)]
pub use {drive as detach, drive as run};

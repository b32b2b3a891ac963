//! Whether a limit has cut work short, so that what came of the work is not taken for proved.
//!
//! Code that gives up calls [`reached`], and goes on as best it can. Whatever remembers an answer works it out under
//! [`tracked`], and calls [`reached`] again each time that it hands the answer out. So a limit marks all that depends
//! on it, in whatever order the questions come, and no caller in between can forget to pass it on.

use std::cell::Cell;

use crate::Gap;

/// rustc's default `recursion_limit`.
pub const RECURSION_LIMIT: usize = 128;

thread_local! {
    static FIRST_REACHED: Cell<Option<Gap>> = const { Cell::new(None) };
}

pub fn reached(limit: Gap) {
    FIRST_REACHED.set(so_far().or(Some(limit)));
}

/// The first limit that the innermost [`tracked`] work has reached.
pub fn so_far() -> Option<Gap> {
    FIRST_REACHED.get()
}

/// The result of `work`, and the first limit that it reached. The work around it is not marked.
pub fn tracked<T>(work: impl FnOnce() -> T) -> (T, Option<Gap>) {
    struct Outer(Option<Gap>);

    impl Drop for Outer {
        fn drop(&mut self) {
            FIRST_REACHED.set(self.0);
        }
    }

    let _restored_even_on_unwinding = Outer(FIRST_REACHED.take());
    (work(), so_far())
}

/// As [`tracked`], and marks the work around it too.
pub fn observed<T>(work: impl FnOnce() -> T) -> (T, Option<Gap>) {
    let (result, limit) = tracked(work);
    limit.into_iter().for_each(reached);
    (result, limit)
}

/// Completes "unknown, because …".
pub const OVERFLOW: &str = "proving a bound here goes past the solver's limits";

pub(crate) fn overflowed() {
    reached(Gap::new(OVERFLOW, None));
}

//! Stands in for `core` when its sources are missing: the signatures of its everyday items, without bodies.
//!
//! An impl lists its associated types only. Private fields are there for the auto traits and variances they give,
//! and `Drop` impls for what a future holds across an await.
#![no_std]
#![feature(lang_items, decl_macro, auto_traits, negative_impls, rustc_attrs, unboxed_closures, never_type)]

pub mod array;
pub mod cell;
pub mod char;
pub mod cmp;
pub mod convert;
pub mod fmt;
pub mod future;
pub mod iter;
pub mod marker;
pub mod mem;
pub mod num;
pub mod ops;
pub mod option;
pub mod pin;
pub mod prelude;
pub mod ptr;
pub mod result;
#[doc(hidden)]
pub mod shorthand;
pub mod slice;
pub mod str;
pub mod sync;
pub mod task;
pub mod time;

mod macros;
mod primitives;
mod traits;

pub use traits::{any, borrow, clone, default, error, hash};

pub mod panic {
    pub use crate::macros::panic_rules::*;

    pub struct AssertUnwindSafe<T>(pub T);
}

pub mod ffi {
    #[lang = "CStr"]
    pub struct CStr([u8]);
}

pub mod hint {
    pub fn black_box<T>(value: T) -> T;
    pub fn spin_loop();
    pub unsafe fn unreachable_unchecked() -> !;
}

#[prelude_import]
use prelude::v1::*;

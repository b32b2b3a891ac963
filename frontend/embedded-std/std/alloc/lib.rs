//! Stands in for `alloc`, as the embedded `core` does for `core`. No type has an allocator parameter.
#![no_std]
#![feature(lang_items, decl_macro, negative_impls, rustc_attrs, unboxed_closures)]

pub mod borrow;
pub mod boxed;
pub mod collections;
pub mod string;
pub mod vec;

mod counted;
mod slices;

pub use core::{slice, str};

pub use counted::{rc, sync};

pub mod fmt {
    pub use core::fmt::*;

    pub fn format(arguments: Arguments<'_>) -> crate::string::String;
}

#[doc(hidden)]
pub use core::format_args as arguments;

#[macro_export]
macro_rules! format {
    ($($message:tt)*) => { { let text = $crate::fmt::format($crate::arguments!($($message)*)); text } };
}

#[macro_export]
macro_rules! vec {
    () => { $crate::vec::Vec::new() };
    ($item:expr; $count:expr) => { $crate::vec::repeated($item, $count) };
    ($($item:expr),+ $(,)?) => { $crate::vec::listed([$($item),+]) };
}

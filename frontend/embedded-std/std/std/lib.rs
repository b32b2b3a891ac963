//! Stands in for `std`, as the embedded `core` does for `core`.
#![no_std]
#![feature(lang_items, decl_macro, negative_impls, rustc_attrs)]

extern crate alloc as alloc_crate;

pub use alloc_crate::{borrow, boxed, fmt, format, rc, string, vec};
pub use core::{
    any, array, assert, assert_eq, assert_ne, cell, cfg, char, clone, cmp, column, compile_error, concat, convert,
    debug_assert, debug_assert_eq, debug_assert_ne, default, env, error, ffi, file, format_args, future, hint, include,
    include_bytes, include_str, iter, line, marker, matches, mem, module_path, num, ops, option, option_env, panic, pin,
    ptr, result, slice, str, stringify, task, todo, unimplemented, unreachable, write, writeln,
};

pub mod collections;
pub mod io;
pub mod sync;

mod system;

pub use system::{env, fs, path, process, thread, time};

pub mod hash {
    pub use core::hash::*;

    #[derive(Clone, Debug, Default)]
    pub struct RandomState(u64);

    #[derive(Clone, Debug, Default)]
    pub struct DefaultHasher(u64);

    impl DefaultHasher {
        pub fn new() -> DefaultHasher;
    }

    impl Hasher for DefaultHasher {}
    impl BuildHasher for RandomState { type Hasher = DefaultHasher; }
}

pub mod prelude {
    /// The private module hides the public one of that name, and leaves the macro.
    mod macro_alone {
        mod vec {}
        pub use crate::*;
    }
    macro_rules! editions {
        ($($edition:ident)*) => {$(
            pub mod $edition {
                pub use core::prelude::$edition::*;

                pub use crate::borrow::ToOwned;
                pub use crate::boxed::Box;
                pub use crate::string::{String, ToString};
                pub use crate::vec::Vec;
                pub use crate::{dbg, eprint, eprintln, format, print, println};
                pub use super::macro_alone::vec;
            }
        )*};
    }

    editions! { v1 rust_2015 rust_2018 rust_2021 rust_2024 }
}

#[macro_export]
macro_rules! print { ($($message:tt)*) => { { $crate::io::emit($crate::format_args!($($message)*)); } }; }

#[macro_export]
macro_rules! println {
    () => { $crate::print!("") };
    ($($message:tt)*) => { $crate::print!($($message)*) };
}

#[macro_export]
macro_rules! eprint { ($($message:tt)*) => { $crate::print!($($message)*) }; }

#[macro_export]
macro_rules! eprintln { ($($message:tt)*) => { $crate::println!($($message)*) }; }

#[macro_export]
macro_rules! dbg {
    () => { () };
    ($value:expr $(,)?) => { match $value { shown => { $crate::print!("{:?}", shown); shown } } };
    ($($value:expr),+ $(,)?) => { ($($crate::dbg!($value)),+) };
}

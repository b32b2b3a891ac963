//! Stands in for the `cfg-if` that std was built with before Rust 1.91.
#![no_std]

#[macro_export]
macro_rules! cfg_if {
    () => {};
    (if #[cfg($condition:meta)] { $($chosen:tt)* } $(else $($rest:tt)*)?) => {
        #[cfg($condition)]
        $crate::cfg_if! { { $($chosen)* } }
        #[cfg(not($condition))]
        $crate::cfg_if! { $($($rest)*)? }
    };
    ({ $($chosen:tt)* }) => { $($chosen)* };
}

macro_rules! built_in {
    ($($name:ident)*) => { $(#[rustc_builtin_macro] #[macro_export] macro_rules! $name { () => {}; })* };
}

built_in! {
    assert cfg column compile_error concat env file format_args include include_bytes include_str line module_path
    option_env stringify unreachable
}

#[rustc_builtin_macro(core_panic)]
#[macro_export]
macro_rules! panic { () => {}; }

pub mod attributes {
    macro_rules! attributes {
        ($($name:ident)*) => { $(#[rustc_builtin_macro] pub macro $name($item:item) {})* };
    }

    attributes! { bench define_opaque derive global_allocator test }
}

/// What `panic!` and `unreachable!` expand to in each edition.
pub mod panic_rules {
    pub fn stop<T>(payload: T) -> !;

    pub macro panic_2021 {
        () => { $crate::panic::stop(()) },
        ($($message:tt)+) => { $crate::panic::stop($crate::format_args!($($message)+)) },
    }

    pub macro panic_2015 {
        ($payload:expr $(,)?) => { $crate::panic::stop($payload) },
        ($($message:tt)*) => { $crate::panic::panic_2021!($($message)*) },
    }

    pub macro unreachable_2021($($message:tt)*) { $crate::panic::panic_2021!($($message)*) }
    pub macro unreachable_2015($($message:tt)*) { $crate::panic::panic_2015!($($message)*) }

    pub macro assert_compares($left:expr, $operator:tt, $right:expr $(, $($message:tt)*)?) {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $operator *right) {
                    $crate::format_args!("{:?}{:?}", left, right);
                    $crate::panic::panic_2021!($($($message)*)?)
                }
            }
        }
    }
}

#[macro_export]
macro_rules! todo { ($($message:tt)*) => { $crate::panic::panic_2021!($($message)*) }; }

#[macro_export]
macro_rules! unimplemented { ($($message:tt)*) => { $crate::panic::panic_2021!($($message)*) }; }

#[macro_export]
macro_rules! assert_eq { ($left:expr, $($rest:tt)*) => { $crate::panic::assert_compares!($left, ==, $($rest)*) }; }

#[macro_export]
macro_rules! assert_ne { ($left:expr, $($rest:tt)*) => { $crate::panic::assert_compares!($left, !=, $($rest)*) }; }

#[macro_export]
macro_rules! debug_assert { ($($all:tt)*) => { if true { $crate::assert!($($all)*); } }; }

#[macro_export]
macro_rules! debug_assert_eq { ($($all:tt)*) => { if true { $crate::assert_eq!($($all)*); } }; }

#[macro_export]
macro_rules! debug_assert_ne { ($($all:tt)*) => { if true { $crate::assert_ne!($($all)*); } }; }

#[macro_export]
macro_rules! matches {
    ($value:expr, $shape:pat $(if $test:expr)? $(,)?) => { match $value { $shape $(if $test)? => true, _ => false } };
}

#[macro_export]
macro_rules! write { ($sink:expr, $($message:tt)*) => { $sink.write_fmt($crate::format_args!($($message)*)) }; }

#[macro_export]
macro_rules! writeln {
    ($sink:expr $(,)?) => { $crate::write!($sink, "") };
    ($($all:tt)*) => { $crate::write!($($all)*) };
}

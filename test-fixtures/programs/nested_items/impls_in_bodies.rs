//@ edition: 2021
// An impl counts wherever it stands, whatever wrote it, and however it is indented.
pub trait Shape {}
impl<A: Shape, B: Shape> Shape for (A, B) {}

pub fn unindented() {
impl Shape for u8 {}
}

pub struct Registry;
impl Registry {
    pub fn in_a_method() {
        let _ = || {
            impl Shape for u16 {}
        };
    }
}

macro_rules! shape {
    ($ty:ty) => { impl Shape for $ty {} };
}
macro_rules! shapes {
    ($($ty:ty),*) => {{ $(shape!($ty);)* 0u8 }};
}
pub fn by_macros() -> u8 {
    shape!(u32);
    1 + shapes!(u64)
}

macro_rules! function {
    ($name:ident, $ty:ty) => { pub fn $name() { impl Shape for $ty {} } };
}
function!(made_by_a_macro, i8);
impl Registry {
    function!(method_made_by_a_macro, i16);
}

pub static COUNT: u8 = {
impl Shape for i32 {}
0
};

const _: () = {
    impl Registry {
        pub fn in_a_constant() {
            impl Shape for i64 {}
        }
    }
};

pub fn shapes() -> impl Shape {
    //             ^ hidden: (((u8, u16), (u32, u64)), ((i8, i16), (i32, i64)))
    (((0u8, 0u16), (0u32, 0u64)), ((0i8, 0i16), (0i32, 0i64)))
}

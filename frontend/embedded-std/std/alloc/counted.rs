//! The two pointers that count references.

macro_rules! counted {
    ($name:ident) => {
        use core::ptr::NonNull;
        use core::shorthand::common::*;

        use crate::boxed::Box;
        use crate::string::String;
        use crate::vec::Vec;

        pub struct $name<T: ?Sized>(NonNull<T>);
        pub struct Weak<T: ?Sized>(NonNull<T>);

        impl<T> $name<T> {
            pub fn new(value: T) -> $name<T>;
            pub fn into_inner(this: Self) -> Option<T>;
            pub fn try_unwrap(this: Self) -> Result<T, Self>;
        }

        impl<T: ?Sized> $name<T> {
            pub fn downgrade(this: &Self) -> Weak<T>;
            pub fn get_mut(this: &mut Self) -> Option<&mut T>;
            pub fn make_mut(this: &mut Self) -> &mut T where T: Clone;
            pub fn ptr_eq(this: &Self, other: &Self) -> bool;
            pub fn strong_count(this: &Self) -> usize;
        }

        impl<T: ?Sized> Weak<T> {
            pub fn new() -> Weak<T> where T: Sized;
            pub fn upgrade(&self) -> Option<$name<T>>;
        }

        derefs! { [T: ?Sized] $name<T> => T; }

        impls! {
            if [T] [T: ?Sized] $name<T>: Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd;
            [T: ?Sized] $name<T>: AsRef<T>, Borrow<T>, Clone, Drop, From<Box<T>>, Unpin;
            [T: Unsize<U> + ?Sized, U: ?Sized] $name<T>: CoerceUnsized<$name<U>>;
            [T: Default] $name<T>: Default;
            [T] $name<T>: From<T>;
            [T] $name<[T]>: From<Vec<T>>, FromIterator<T>;
            [] $name<str>: From<&str>, From<String>;
            [T: ?Sized] Weak<T>: Clone, Debug, Drop;
        }
    };
}

pub mod rc {
    counted!(Rc);

    impl<T: ?Sized> !Send for Rc<T> {}
    impl<T: ?Sized> !Sync for Rc<T> {}
    impl<T: ?Sized> !Send for Weak<T> {}
    impl<T: ?Sized> !Sync for Weak<T> {}
}

pub mod sync {
    counted!(Arc);

    impls! {
        [T: Send + Sync + ?Sized] Arc<T>: Send, Sync;
        [T: Send + Sync + ?Sized] Weak<T>: Send, Sync;
    }
}

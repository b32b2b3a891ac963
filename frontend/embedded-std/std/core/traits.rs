//! The modules that hold little more than one trait.

pub mod any {
    use crate::shorthand::common::*;

    pub trait Any: 'static {
        fn type_id(&self) -> TypeId;
    }

    impl dyn Any {
        pub fn is<T: Any>(&self) -> bool;
        pub fn downcast_ref<T: Any>(&self) -> Option<&T>;
        pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T>;
    }

    #[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
    pub struct TypeId(u128);

    impl TypeId {
        pub fn of<T: ?Sized + 'static>() -> TypeId;
    }

    pub fn type_name<T: ?Sized>() -> &'static str;
    pub fn type_name_of_val<T: ?Sized>(value: &T) -> &'static str;

    impls! {
        [T: ?Sized + 'static] T: Any;
        [] dyn Any: Debug;
        [] dyn Any + Send: Debug;
    }
}

pub mod borrow {
    pub trait Borrow<Borrowed: ?Sized> {
        fn borrow(&self) -> &Borrowed;
    }

    pub trait BorrowMut<Borrowed: ?Sized>: Borrow<Borrowed> {
        fn borrow_mut(&mut self) -> &mut Borrowed;
    }

    crate::shorthand::impls! {
        [T: ?Sized] T: Borrow<T>, BorrowMut<T>;
        [T: ?Sized] &T: Borrow<T>;
        [T: ?Sized] &mut T: Borrow<T>, BorrowMut<T>;
    }
}

pub mod clone {
    #[lang = "clone"]
    pub trait Clone: Sized {
        fn clone(&self) -> Self;
        fn clone_from(&mut self, source: &Self);
    }

    #[rustc_builtin_macro]
    pub macro Clone($item:item) {}
}

pub mod default {
    pub trait Default: Sized {
        fn default() -> Self;
    }

    #[rustc_builtin_macro(Default, attributes(default))]
    pub macro Default($item:item) {}
}

pub mod error {
    use crate::fmt::{Debug, Display};

    pub trait Error: Debug + Display {
        fn source(&self) -> Option<&(dyn Error + 'static)>;
    }

    impl<T: Error + ?Sized> Error for &T {}
}

pub mod hash {
    pub trait Hash {
        fn hash<H: Hasher>(&self, state: &mut H);
    }

    pub(crate) mod derive {
        #[rustc_builtin_macro]
        pub macro Hash($item:item) {}
    }

    pub use derive::Hash;

    pub trait Hasher {
        fn finish(&self) -> u64;
        fn write(&mut self, bytes: &[u8]);
    }

    pub trait BuildHasher {
        type Hasher: Hasher;
        fn build_hasher(&self) -> Self::Hasher;
    }
}

use crate::shorthand::common::*;

#[lang = "pointee_sized"]
#[fundamental]
pub trait PointeeSized {}

#[lang = "meta_sized"]
#[fundamental]
pub trait MetaSized: PointeeSized {}

#[lang = "sized"]
#[fundamental]
pub trait Sized: MetaSized {}

#[lang = "copy"]
pub trait Copy: Clone {}

#[rustc_builtin_macro]
pub macro Copy($item:item) {}

#[lang = "unsize"]
pub trait Unsize<T: ?Sized> {}

#[lang = "tuple_trait"]
pub trait Tuple {}

#[lang = "fn_ptr_trait"]
pub trait FnPtr: Copy {}

#[lang = "destruct"]
pub trait Destruct {}

#[lang = "discriminant_kind"]
pub trait DiscriminantKind {
    type Discriminant;
}

pub unsafe auto trait Send {}

#[lang = "sync"]
pub unsafe auto trait Sync {}

#[lang = "unpin"]
pub auto trait Unpin {}

impl<T: ?Sized> !Send for *const T {}
impl<T: ?Sized> !Send for *mut T {}
impl<T: ?Sized> !Sync for *const T {}
impl<T: ?Sized> !Sync for *mut T {}

#[lang = "phantom_data"]
pub struct PhantomData<T: ?Sized>;

#[derive(Clone, Copy, Debug, Default)]
pub struct PhantomPinned;

impl !Unpin for PhantomPinned {}

impls! {
    [T: Sync + ?Sized] &T: Send;
    [T: ?Sized] &T: Unpin;
    [T: ?Sized] &mut T: Unpin;
    [T: ?Sized] *const T: Unpin;
    [T: ?Sized] *mut T: Unpin;
    [T: ?Sized] PhantomData<T>: Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd;
}

use crate::shorthand::common::*;

pub fn eq<T: ?Sized>(a: *const T, b: *const T) -> bool;
pub fn null<T>() -> *const T;
pub fn null_mut<T>() -> *mut T;
pub unsafe fn read<T>(source: *const T) -> T;
pub unsafe fn write<T>(target: *mut T, value: T);

impl<T: ?Sized> *const T {
    pub fn cast<U>(self) -> *const U;
    pub fn cast_mut(self) -> *mut T;
    pub fn is_null(self) -> bool;
    pub unsafe fn add(self, count: usize) -> Self where T: Sized;
    pub unsafe fn read(self) -> T where T: Sized;
}

impl<T: ?Sized> *mut T {
    pub fn cast<U>(self) -> *mut U;
    pub fn cast_const(self) -> *const T;
    pub fn is_null(self) -> bool;
    pub unsafe fn add(self, count: usize) -> Self where T: Sized;
    pub unsafe fn read(self) -> T where T: Sized;
    pub unsafe fn write(self, value: T) where T: Sized;
}

pub struct NonNull<T: ?Sized>(*const T);

impl<T: ?Sized> NonNull<T> {
    pub fn new(pointer: *mut T) -> Option<Self>;
    pub fn dangling() -> Self where T: Sized;
    pub fn as_ptr(self) -> *mut T;
    pub unsafe fn as_ref<'a>(&self) -> &'a T;
}

impl<T: ?Sized> !Send for NonNull<T> {}
impl<T: ?Sized> !Sync for NonNull<T> {}

impls! { [T: ?Sized] NonNull<T>: Clone, Copy, Debug, Eq, Hash, PartialEq; }

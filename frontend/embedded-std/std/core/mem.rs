use crate::shorthand::common::*;

pub fn align_of<T>() -> usize;
pub fn drop<T>(value: T);
pub fn forget<T>(value: T);
pub fn replace<T>(place: &mut T, value: T) -> T;
pub fn size_of<T>() -> usize;
pub fn size_of_val<T: ?Sized>(value: &T) -> usize;
pub fn swap<T>(a: &mut T, b: &mut T);
pub fn take<T: Default>(place: &mut T) -> T;
pub unsafe fn transmute<Src, Dst>(value: Src) -> Dst;
pub unsafe fn zeroed<T>() -> T;

#[lang = "manually_drop"]
#[derive(Clone, Copy, Debug, Default)]
pub struct ManuallyDrop<T: ?Sized>(T);

impl<T> ManuallyDrop<T> {
    pub fn new(value: T) -> ManuallyDrop<T>;
    pub fn into_inner(slot: ManuallyDrop<T>) -> T;
}

derefs! { [T: ?Sized] ManuallyDrop<T> => T; }
impls! { [T: ?Sized] ManuallyDrop<T>: DerefMut; }

#[lang = "maybe_uninit"]
pub union MaybeUninit<T> { empty: (), value: ManuallyDrop<T> }

impl<T> MaybeUninit<T> {
    pub fn new(value: T) -> MaybeUninit<T>;
    pub fn uninit() -> MaybeUninit<T>;
    pub fn write(&mut self, value: T) -> &mut T;
    pub unsafe fn assume_init(self) -> T;
}

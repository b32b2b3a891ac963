use crate::ptr::NonNull;
use crate::shorthand::common::*;

#[lang = "unsafe_cell"]
pub struct UnsafeCell<T: ?Sized>(T);

impl<T: ?Sized> UnsafeCell<T> {
    pub fn new(value: T) -> Self where T: Sized;
    pub fn get(&self) -> *mut T;
}

pub struct Cell<T: ?Sized>(UnsafeCell<T>);

impl<T> Cell<T> {
    pub fn new(value: T) -> Cell<T>;
    pub fn get(&self) -> T where T: Copy;
    pub fn get_mut(&mut self) -> &mut T;
    pub fn into_inner(self) -> T;
    pub fn replace(&self, value: T) -> T;
    pub fn set(&self, value: T);
    pub fn take(&self) -> T where T: Default;
}

pub struct RefCell<T: ?Sized>(UnsafeCell<T>);

impl<T: ?Sized> RefCell<T> {
    pub fn new(value: T) -> RefCell<T> where T: Sized;
    pub fn borrow(&self) -> Ref<'_, T>;
    pub fn borrow_mut(&self) -> RefMut<'_, T>;
    pub fn get_mut(&mut self) -> &mut T;
    pub fn into_inner(self) -> T where T: Sized;
    pub fn replace(&self, value: T) -> T where T: Sized;
    pub fn take(&self) -> T where T: Default;
}

pub struct Ref<'b, T: ?Sized + 'b>(NonNull<T>, &'b Cell<isize>);
pub struct RefMut<'b, T: ?Sized + 'b>(NonNull<T>, &'b Cell<isize>, PhantomData<&'b mut T>);

pub struct OnceCell<T>(UnsafeCell<Option<T>>);

impl<T> OnceCell<T> {
    pub fn new() -> OnceCell<T>;
    pub fn get(&self) -> Option<&T>;
    pub fn get_or_init<F: FnOnce() -> T>(&self, make: F) -> &T;
}

impl<T: ?Sized> !Sync for UnsafeCell<T> {}
impl<T: ?Sized> !Sync for Cell<T> {}
impl<T: ?Sized> !Sync for RefCell<T> {}
impl<T> !Sync for OnceCell<T> {}

derefs! {
    [T: ?Sized] Ref<'_, T> => T;
    [T: ?Sized] RefMut<'_, T> => T;
}

impls! {
    if [T] [T: Copy] Cell<T>: Clone, Debug, Eq, PartialEq;
    if [T] [T] Cell<T>: Default;
    if [T] [T] RefCell<T>: Clone, Debug, Default, Eq, PartialEq;
    if [T] [T: ?Sized] Ref<'_, T>: Debug, Display;
    if [T] [T: ?Sized] RefMut<'_, T>: Debug, Display;
    [T: ?Sized] Ref<'_, T>: Drop;
    [T: ?Sized] RefMut<'_, T>: DerefMut, Drop;
}

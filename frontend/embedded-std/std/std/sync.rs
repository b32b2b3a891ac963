use core::cell::UnsafeCell;
use core::shorthand::common::*;
pub use core::sync::atomic;

pub use alloc_crate::sync::{Arc, Weak};

pub type LockResult<T> = Result<T, PoisonError<T>>;

pub struct PoisonError<T>(T);

impl<T> PoisonError<T> {
    pub fn into_inner(self) -> T;
}

pub struct Mutex<T: ?Sized>(UnsafeCell<T>);

impl<T: ?Sized> Mutex<T> {
    pub fn new(value: T) -> Mutex<T> where T: Sized;
    pub fn into_inner(self) -> LockResult<T> where T: Sized;
    pub fn lock(&self) -> LockResult<MutexGuard<'_, T>>;
}

pub struct RwLock<T: ?Sized>(UnsafeCell<T>);

impl<T: ?Sized> RwLock<T> {
    pub fn new(value: T) -> RwLock<T> where T: Sized;
    pub fn read(&self) -> LockResult<RwLockReadGuard<'_, T>>;
    pub fn write(&self) -> LockResult<RwLockWriteGuard<'_, T>>;
}

macro_rules! guards {
    ($($name:ident($held:ty);)*) => {$(
        pub struct $name<'a, T: ?Sized + 'a>(&'a $held);
        impl<T: ?Sized> !Send for $name<'_, T> {}
        derefs! { [T: ?Sized] $name<'_, T> => T; }
        impls! { if [T] [T: ?Sized] $name<'_, T>: Debug, Display, Sync; [T: ?Sized] $name<'_, T>: Drop; }
    )*};
}

guards! { MutexGuard(Mutex<T>); RwLockReadGuard(T); RwLockWriteGuard(RwLock<T>); }

pub struct OnceLock<T>(UnsafeCell<Option<T>>);

impl<T> OnceLock<T> {
    pub fn new() -> OnceLock<T>;
    pub fn get(&self) -> Option<&T>;
    pub fn get_or_init<F: FnOnce() -> T>(&self, make: F) -> &T;
}

impls! {
    [T] PoisonError<T>: Debug, Display, Error;
    [T: Send + ?Sized] Mutex<T>: Send, Sync;
    [T: Send + Sync + ?Sized] RwLock<T>: Sync;
    [T: Send + Sync] OnceLock<T>: Sync;
    if [T] [T] Mutex<T>: Debug, Default;
    if [T] [T] RwLock<T>: Debug, Default;
    [T: ?Sized] MutexGuard<'_, T>: DerefMut;
    [T: ?Sized] RwLockWriteGuard<'_, T>: DerefMut;
}

pub mod mpsc {
    use core::shorthand::common::*;

    pub fn channel<T>() -> (Sender<T>, Receiver<T>);

    pub struct Sender<T>(*mut T);
    pub struct Receiver<T>(*mut T);
    pub struct IntoIter<T>(Receiver<T>);
    pub struct Iter<'a, T: 'a>(&'a Receiver<T>);
    pub struct SendError<T>(pub T);
    pub struct RecvError;

    impl<T> Sender<T> {
        pub fn send(&self, value: T) -> Result<(), SendError<T>>;
    }

    impl<T> Receiver<T> {
        pub fn iter(&self) -> Iter<'_, T>;
        pub fn recv(&self) -> Result<T, RecvError>;
    }

    impl<T> !Sync for Receiver<T> {}

    iterators! { [T] IntoIter<T> => T; [T] Iter<'_, T> => T; }
    into_iterators! { [T] Receiver<T> => T, IntoIter<T>; }

    impls! {
        [T: Send] Sender<T>: Send, Sync;
        [T: Send] Receiver<T>: Send;
        [T] Sender<T>: Clone, Debug, Drop;
        [T] Receiver<T>: Debug, Drop;
        [T] SendError<T>: Debug, Display, Error;
        [] RecvError: Debug, Display, Error;
    }
}

//! The modules that speak to the operating system.

pub mod env {
    use core::shorthand::common::*;

    use crate::string::String;

    pub fn args() -> Args;
    pub fn var(name: &str) -> Result<String, VarError>;

    pub struct Args(*const ());

    #[derive(Clone, Debug, Eq, PartialEq)]
    pub struct VarError(String);

    iterators! { [] Args => String: Drop, Exact, Reversible; }
    impls! { [] VarError: Display, Error; }
}

pub mod fs {
    use crate::io::{Read, Result, Write};
    use crate::path::Path;
    use crate::string::String;
    use crate::vec::Vec;

    pub fn read<P: AsRef<Path>>(path: P) -> Result<Vec<u8>>;
    pub fn read_to_string<P: AsRef<Path>>(path: P) -> Result<String>;
    pub fn write<P: AsRef<Path>, C: AsRef<[u8]>>(path: P, contents: C) -> Result<()>;

    #[derive(Debug)]
    pub struct File(i32);

    impl File {
        pub fn create<P: AsRef<Path>>(path: P) -> Result<File>;
        pub fn open<P: AsRef<Path>>(path: P) -> Result<File>;
    }

    core::shorthand::impls! { [] File: Drop, Read, Write; [] &File: Read, Write; }
}

pub mod path {
    use core::shorthand::{derefs, impls};

    use crate::string::String;

    #[derive(Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
    pub struct Path([u8]);

    impl Path {
        pub fn new<S: AsRef<Path> + ?Sized>(text: &S) -> &Path;
        pub fn display(&self) -> Display<'_>;
        pub fn exists(&self) -> bool;
        pub fn join<P: AsRef<Path>>(&self, path: P) -> PathBuf;
        pub fn parent(&self) -> Option<&Path>;
        pub fn to_path_buf(&self) -> PathBuf;
        pub fn to_str(&self) -> Option<&str>;
    }

    #[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
    pub struct PathBuf(String);

    impl PathBuf {
        pub fn new() -> PathBuf;
        pub fn as_path(&self) -> &Path;
        pub fn push<P: AsRef<Path>>(&mut self, path: P);
    }

    #[derive(Debug)]
    pub struct Display<'a>(&'a Path);

    derefs! { [] PathBuf => Path; }

    impl crate::borrow::ToOwned for Path { type Owned = PathBuf; }

    impls! {
        [] Path: AsRef<Path>;
        [] PathBuf: AsRef<Path>, core::borrow::Borrow<Path>, From<String>;
        [T: AsRef<Path> + ?Sized] PathBuf: From<&T>;
        [] str: AsRef<Path>;
        [] String: AsRef<Path>;
        [] Display<'_>: core::fmt::Display;
    }
}

pub mod process {
    pub fn abort() -> !;
    pub fn exit(code: i32) -> !;
    pub fn id() -> u32;
}

pub mod thread {
    use core::any::Any;

    use crate::boxed::Box;

    pub type Result<T> = core::result::Result<T, Box<dyn Any + Send>>;

    pub fn sleep(duration: core::time::Duration);
    pub fn spawn<F: FnOnce() -> T + Send + 'static, T: Send + 'static>(work: F) -> JoinHandle<T>;
    pub fn yield_now();

    pub struct JoinHandle<T>(*mut T);

    impl<T> JoinHandle<T> {
        pub fn join(self) -> Result<T>;
    }

    core::shorthand::impls! { [T] JoinHandle<T>: Drop, Send, Sync; }
}

pub mod time {
    use core::ops::{Add, Sub};
    pub use core::time::*;

    #[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Instant;
        pub fn elapsed(&self) -> Duration;
    }

    impl Add<Duration> for Instant { type Output = Instant; }
    impl Sub<Duration> for Instant { type Output = Instant; }
    impl Sub for Instant { type Output = Duration; }
}

use core::fmt::Arguments;
use core::shorthand::{impls, iterators};

use crate::boxed::Box;
use crate::string::String;
use crate::vec::Vec;

pub mod prelude {
    pub use super::{BufRead, Read, Write};
}

pub type Result<T> = core::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error(Box<dyn core::error::Error + Send + Sync>);

impl Error {
    pub fn new<E: Into<Box<dyn core::error::Error + Send + Sync>>>(kind: ErrorKind, error: E) -> Error;
    pub fn other<E: Into<Box<dyn core::error::Error + Send + Sync>>>(error: E) -> Error;
    pub fn kind(&self) -> ErrorKind;
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    AlreadyExists, Interrupted, InvalidData, InvalidInput, NotFound, Other, PermissionDenied, TimedOut, UnexpectedEof,
    WouldBlock,
}

pub trait Read {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize>;
    fn read_exact(&mut self, buffer: &mut [u8]) -> Result<()>;
    fn read_to_end(&mut self, buffer: &mut Vec<u8>) -> Result<usize>;
    fn read_to_string(&mut self, buffer: &mut String) -> Result<usize>;
}

pub trait BufRead: Read {
    fn lines(self) -> Lines<Self> where Self: Sized;
    fn read_line(&mut self, buffer: &mut String) -> Result<usize>;
}

pub trait Write {
    fn flush(&mut self) -> Result<()>;
    fn write(&mut self, bytes: &[u8]) -> Result<usize>;
    fn write_all(&mut self, bytes: &[u8]) -> Result<()>;
    fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result<()>;
}

pub struct BufReader<R: ?Sized>(Vec<u8>, R);
pub struct BufWriter<W: Write + ?Sized>(Vec<u8>, W);
pub struct Cursor<T>(T);
pub struct Lines<B>(B);
pub struct Stderr(());
pub struct Stdin(());
pub struct Stdout(());

impl<R: Read> BufReader<R> {
    pub fn new(inner: R) -> BufReader<R>;
}

impl<W: Write> BufWriter<W> {
    pub fn new(inner: W) -> BufWriter<W>;
}

impl<T> Cursor<T> {
    pub fn new(inner: T) -> Cursor<T>;
}

pub fn stderr() -> Stderr;
pub fn stdin() -> Stdin;
pub fn stdout() -> Stdout;

#[doc(hidden)]
pub fn emit(arguments: Arguments<'_>);

iterators! { [B: BufRead] Lines<B> => Result<String>; }

impls! {
    if [T] [T: ?Sized] &mut T: BufRead, Read, Write;
    if [T] [T: ?Sized] Box<T>: BufRead, Read, Write;
    [] Error: core::error::Error, core::fmt::Display, From<ErrorKind>;
    [R: Read + ?Sized] BufReader<R>: BufRead, Read;
    [W: Write + ?Sized] BufWriter<W>: Write;
    [T: AsRef<[u8]>] Cursor<T>: BufRead, Read;
    [] &[u8]: BufRead, Read;
    [] Vec<u8>: Write;
    [] Stderr: Write;
    [] Stdin: Read;
    [] Stdout: Write;
}

use crate::marker::PhantomData;
use crate::shorthand::impls;

pub type Result = crate::result::Result<(), Error>;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Error;

macro_rules! formats {
    ($($name:ident)*) => { $(pub trait $name { fn fmt(&self, f: &mut Formatter<'_>) -> Result; })* };
}

formats! { Binary Debug Display LowerExp LowerHex Octal Pointer UpperExp UpperHex }

pub(crate) mod derive {
    #[rustc_builtin_macro]
    pub macro Debug($item:item) {}
}

pub use derive::Debug;

pub trait Write {
    fn write_str(&mut self, text: &str) -> Result;
    fn write_char(&mut self, character: char) -> Result;
    fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result;
}

#[lang = "format_arguments"]
#[derive(Clone, Copy)]
pub struct Arguments<'a>(&'a [Argument<'a>]);

#[lang = "format_argument"]
struct Argument<'a>(*const (), PhantomData<&'a ()>);

pub struct Formatter<'a>(&'a mut (dyn Write + 'a));

impl<'a> Formatter<'a> {
    pub fn write_str(&mut self, text: &str) -> Result;
    pub fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result;
    pub fn pad(&mut self, text: &str) -> Result;
    pub fn alternate(&self) -> bool;
    pub fn debug_struct<'b>(&'b mut self, name: &str) -> DebugStruct<'b, 'a>;
    pub fn debug_tuple<'b>(&'b mut self, name: &str) -> DebugTuple<'b, 'a>;
}

pub struct DebugStruct<'a, 'b: 'a>(&'a mut Formatter<'b>);
pub struct DebugTuple<'a, 'b: 'a>(&'a mut Formatter<'b>);

impl<'a, 'b: 'a> DebugStruct<'a, 'b> {
    pub fn field(&mut self, name: &str, value: &dyn Debug) -> &mut Self;
    pub fn finish(&mut self) -> Result;
    pub fn finish_non_exhaustive(&mut self) -> Result;
}

impl<'a, 'b: 'a> DebugTuple<'a, 'b> {
    pub fn field(&mut self, value: &dyn Debug) -> &mut Self;
    pub fn finish(&mut self) -> Result;
}

pub struct FromFn<F>(F);

pub fn from_fn<F: Fn(&mut Formatter<'_>) -> Result>(write: F) -> FromFn<F>;

impls! {
    [] Error: Display, crate::error::Error;
    [] Arguments<'_>: Debug, Display;
    [] Formatter<'_>: Write;
    [W: Write + ?Sized] &mut W: Write;
    [F: Fn(&mut Formatter<'_>) -> Result] FromFn<F>: Debug, Display;
    if [T] [T: ?Sized] &T: Binary, LowerExp, LowerHex, Octal, UpperExp, UpperHex;
}

use crate::convert::Infallible;
use crate::marker::Tuple;
use crate::shorthand::common::*;

macro_rules! binary {
    ($($name:ident $method:ident $lang:tt, $assign:ident $assign_method:ident $assign_lang:tt;)*) => {$(
        #[lang = $lang]
        pub trait $name<Rhs = Self> {
            type Output;
            fn $method(self, rhs: Rhs) -> Self::Output;
        }

        #[lang = $assign_lang]
        pub trait $assign<Rhs = Self> {
            fn $assign_method(&mut self, rhs: Rhs);
        }
    )*};
}

binary! {
    Add add "add", AddAssign add_assign "add_assign";
    Sub sub "sub", SubAssign sub_assign "sub_assign";
    Mul mul "mul", MulAssign mul_assign "mul_assign";
    Div div "div", DivAssign div_assign "div_assign";
    Rem rem "rem", RemAssign rem_assign "rem_assign";
    BitAnd bitand "bitand", BitAndAssign bitand_assign "bitand_assign";
    BitOr bitor "bitor", BitOrAssign bitor_assign "bitor_assign";
    BitXor bitxor "bitxor", BitXorAssign bitxor_assign "bitxor_assign";
    Shl shl "shl", ShlAssign shl_assign "shl_assign";
    Shr shr "shr", ShrAssign shr_assign "shr_assign";
}

#[lang = "neg"]
pub trait Neg {
    type Output;
    fn neg(self) -> Self::Output;
}

#[lang = "not"]
pub trait Not {
    type Output;
    fn not(self) -> Self::Output;
}

#[lang = "drop"]
pub trait Drop {
    fn drop(&mut self);
}

#[lang = "deref"]
pub trait Deref {
    #[lang = "deref_target"]
    type Target: ?Sized;
    fn deref(&self) -> &Self::Target;
}

#[lang = "deref_mut"]
pub trait DerefMut: Deref {
    fn deref_mut(&mut self) -> &mut Self::Target;
}

derefs! {
    [T: ?Sized] &T => T;
    [T: ?Sized] &mut T => T;
}

#[lang = "index"]
pub trait Index<Idx: ?Sized> {
    type Output: ?Sized;
    fn index(&self, index: Idx) -> &Self::Output;
}

#[lang = "index_mut"]
pub trait IndexMut<Idx: ?Sized>: Index<Idx> {
    fn index_mut(&mut self, index: Idx) -> &mut Self::Output;
}

#[lang = "coerce_unsized"]
pub trait CoerceUnsized<T: ?Sized> {}

impls! {
    [T: ?Sized] &mut T: DerefMut;
    ['a, 'b: 'a, T: Unsize<U> + ?Sized, U: ?Sized] &'b T: CoerceUnsized<&'a U>;
    ['a, 'b: 'a, T: Unsize<U> + ?Sized, U: ?Sized] &'b mut T: CoerceUnsized<&'a U>;
    ['a, T: Unsize<U> + ?Sized, U: ?Sized] &'a T: CoerceUnsized<*const U>;
    ['a, T: Unsize<U> + ?Sized, U: ?Sized] &'a mut T:
        CoerceUnsized<&'a mut U>, CoerceUnsized<*const U>, CoerceUnsized<*mut U>;
    [T: Unsize<U> + ?Sized, U: ?Sized] *const T: CoerceUnsized<*const U>;
    [T: Unsize<U> + ?Sized, U: ?Sized] *mut T: CoerceUnsized<*const U>, CoerceUnsized<*mut U>;
}

#[lang = "fn_once"]
#[fundamental]
#[rustc_paren_sugar]
pub trait FnOnce<Args: Tuple> {
    #[lang = "fn_once_output"]
    type Output;
    extern "rust-call" fn call_once(self, args: Args) -> Self::Output;
}

#[lang = "fn_mut"]
#[fundamental]
#[rustc_paren_sugar]
pub trait FnMut<Args: Tuple>: FnOnce<Args> {
    extern "rust-call" fn call_mut(&mut self, args: Args) -> Self::Output;
}

#[lang = "fn"]
#[fundamental]
#[rustc_paren_sugar]
pub trait Fn<Args: Tuple>: FnMut<Args> {
    extern "rust-call" fn call(&self, args: Args) -> Self::Output;
}

impl<A: Tuple, F: Fn<A> + ?Sized> FnOnce<A> for &F {
    type Output = F::Output;
}

impl<A: Tuple, F: FnMut<A> + ?Sized> FnOnce<A> for &mut F {
    type Output = F::Output;
}

impls! {
    [A: Tuple, F: Fn<A> + ?Sized] &F: Fn<A>, FnMut<A>;
    [A: Tuple, F: FnMut<A> + ?Sized] &mut F: FnMut<A>;
}

#[lang = "async_fn_once"]
#[rustc_paren_sugar]
pub trait AsyncFnOnce<Args: Tuple> {
    #[lang = "call_once_future"]
    type CallOnceFuture: Future<Output = Self::Output>;
    #[lang = "async_fn_once_output"]
    type Output;
    extern "rust-call" fn async_call_once(self, args: Args) -> Self::CallOnceFuture;
}

#[lang = "async_fn_mut"]
#[rustc_paren_sugar]
pub trait AsyncFnMut<Args: Tuple>: AsyncFnOnce<Args> {
    #[lang = "call_ref_future"]
    type CallRefFuture<'a>: Future<Output = Self::Output> where Self: 'a;
    extern "rust-call" fn async_call_mut(&mut self, args: Args) -> Self::CallRefFuture<'_>;
}

#[lang = "async_fn"]
#[rustc_paren_sugar]
pub trait AsyncFn<Args: Tuple>: AsyncFnMut<Args> {
    extern "rust-call" fn async_call(&self, args: Args) -> Self::CallRefFuture<'_>;
}

#[lang = "Try"]
pub trait Try: FromResidual {
    type Output;
    type Residual;
    #[lang = "from_output"]
    fn from_output(output: Self::Output) -> Self;
    #[lang = "branch"]
    fn branch(self) -> ControlFlow<Self::Residual, Self::Output>;
}

pub trait FromResidual<R = <Self as Try>::Residual> {
    #[lang = "from_residual"]
    fn from_residual(residual: R) -> Self;
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum ControlFlow<B, C = ()> {
    #[lang = "Continue"]
    Continue(C),
    #[lang = "Break"]
    Break(B),
}

impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;
    type Residual = ControlFlow<B, Infallible>;
}

impl<B, C> FromResidual<ControlFlow<B, Infallible>> for ControlFlow<B, C> {}

#[lang = "Range"]
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Range<Idx> { pub start: Idx, pub end: Idx }

#[lang = "RangeFrom"]
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct RangeFrom<Idx> { pub start: Idx }

#[lang = "RangeTo"]
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct RangeTo<Idx> { pub end: Idx }

#[lang = "RangeToInclusive"]
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct RangeToInclusive<Idx> { pub end: Idx }

#[lang = "RangeFull"]
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct RangeFull;

#[lang = "RangeInclusive"]
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct RangeInclusive<Idx>(Idx, Idx);

impl<Idx: PartialOrd<Idx>> Range<Idx> {
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U>;
    pub fn is_empty(&self) -> bool;
}

impl<Idx> RangeInclusive<Idx> {
    #[lang = "range_inclusive_new"]
    pub fn new(start: Idx, end: Idx) -> Self;
    pub fn start(&self) -> &Idx;
    pub fn end(&self) -> &Idx;
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U>;
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Bound<T> { Included(T), Excluded(T), Unbounded }

pub trait RangeBounds<T: ?Sized> {
    fn start_bound(&self) -> Bound<&T>;
    fn end_bound(&self) -> Bound<&T>;
}

macro_rules! range_bounds {
    ($($range:ident)*) => { $(impls! { [T] $range<T>: RangeBounds<T>; [T] $range<&T>: RangeBounds<T>; })* };
}

range_bounds! { Range RangeFrom RangeInclusive RangeTo RangeToInclusive }

impls! {
    [T: ?Sized] RangeFull: RangeBounds<T>;
    [T] (Bound<T>, Bound<T>): RangeBounds<T>;
}

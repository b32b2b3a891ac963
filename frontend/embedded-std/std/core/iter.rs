mod adapters;
mod sources;

pub use adapters::*;
pub use sources::*;

use crate::cmp::Ordering;
use crate::ops::{Range, RangeFrom, RangeInclusive, Try};
use crate::shorthand::impls;

#[lang = "iterator"]
pub trait Iterator {
    type Item;

    #[lang = "next"]
    fn next(&mut self) -> Option<Self::Item>;
    fn nth(&mut self, n: usize) -> Option<Self::Item>;
    fn size_hint(&self) -> (usize, Option<usize>);

    fn by_ref(&mut self) -> &mut Self where Self: Sized;
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> where Self: Sized;
    fn cloned<'a, T: Clone + 'a>(self) -> Cloned<Self> where Self: Sized + Iterator<Item = &'a T>;
    fn copied<'a, T: Copy + 'a>(self) -> Copied<Self> where Self: Sized + Iterator<Item = &'a T>;
    fn cycle(self) -> Cycle<Self> where Self: Sized + Clone;
    fn enumerate(self) -> Enumerate<Self> where Self: Sized;
    fn filter<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> Filter<Self, P> where Self: Sized;
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> where Self: Sized;
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> FlatMap<Self, U, F> where Self: Sized;
    fn flatten(self) -> Flatten<Self> where Self: Sized, Self::Item: IntoIterator;
    fn fuse(self) -> Fuse<Self> where Self: Sized;
    fn inspect<F: FnMut(&Self::Item)>(self, f: F) -> Inspect<Self, F> where Self: Sized;
    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> where Self: Sized;
    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(self, predicate: P) -> MapWhile<Self, P> where Self: Sized;
    fn peekable(self) -> Peekable<Self> where Self: Sized;
    fn rev(self) -> Rev<Self> where Self: Sized + DoubleEndedIterator;
    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(self, state: S, f: F) -> Scan<Self, S, F>
        where Self: Sized;
    fn skip(self, n: usize) -> Skip<Self> where Self: Sized;
    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> SkipWhile<Self, P> where Self: Sized;
    fn step_by(self, step: usize) -> StepBy<Self> where Self: Sized;
    fn take(self, n: usize) -> Take<Self> where Self: Sized;
    fn take_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> TakeWhile<Self, P> where Self: Sized;
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> where Self: Sized;

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, f: F) -> bool where Self: Sized;
    fn any<F: FnMut(Self::Item) -> bool>(&mut self, f: F) -> bool where Self: Sized;
    fn cmp<I: IntoIterator<Item = Self::Item>>(self, other: I) -> Ordering where Self: Sized, Self::Item: Ord;
    fn collect<B: FromIterator<Self::Item>>(self) -> B where Self: Sized;
    fn count(self) -> usize where Self: Sized;
    fn eq<I: IntoIterator>(self, other: I) -> bool where Self: Sized, Self::Item: PartialEq<I::Item>;
    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, predicate: P) -> Option<Self::Item> where Self: Sized;
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B> where Self: Sized;
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, f: F) -> B where Self: Sized;
    fn for_each<F: FnMut(Self::Item)>(self, f: F) where Self: Sized;
    fn last(self) -> Option<Self::Item> where Self: Sized;
    fn max(self) -> Option<Self::Item> where Self: Sized, Self::Item: Ord;
    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, f: F) -> Option<Self::Item> where Self: Sized;
    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, f: F) -> Option<Self::Item> where Self: Sized;
    fn min(self) -> Option<Self::Item> where Self: Sized, Self::Item: Ord;
    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, f: F) -> Option<Self::Item> where Self: Sized;
    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, f: F) -> Option<Self::Item> where Self: Sized;
    fn partition<B: Default + Extend<Self::Item>, F: FnMut(&Self::Item) -> bool>(self, f: F) -> (B, B)
        where Self: Sized;
    fn position<P: FnMut(Self::Item) -> bool>(&mut self, predicate: P) -> Option<usize> where Self: Sized;
    fn product<P: Product<Self::Item>>(self) -> P where Self: Sized;
    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(self, f: F) -> Option<Self::Item> where Self: Sized;
    fn sum<S: Sum<Self::Item>>(self) -> S where Self: Sized;
    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(&mut self, start: B, f: F) -> R where Self: Sized;
    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Output = ()>>(&mut self, f: F) -> R where Self: Sized;
    fn unzip<A, B, As: Default + Extend<A>, Bs: Default + Extend<B>>(self) -> (As, Bs)
        where Self: Sized + Iterator<Item = (A, B)>;
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;
    fn nth_back(&mut self, n: usize) -> Option<Self::Item>;
    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, predicate: P) -> Option<Self::Item> where Self: Sized;
    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, f: F) -> B where Self: Sized;
}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize;
}

pub trait FusedIterator: Iterator {}

#[rustc_skip_during_method_dispatch(array, boxed_slice)]
pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    #[lang = "into_iter"]
    fn into_iter(self) -> Self::IntoIter;
}

pub trait FromIterator<A>: Sized {
    fn from_iter<T: IntoIterator<Item = A>>(items: T) -> Self;
}

pub trait Extend<A> {
    fn extend<T: IntoIterator<Item = A>>(&mut self, items: T);
}

pub trait Sum<A = Self>: Sized {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Product<A = Self>: Sized {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Step: Clone + PartialOrd {}

impl<I: Iterator> IntoIterator for I {
    type Item = I::Item;
    type IntoIter = I;
}

crate::shorthand::iterators! {
    [I: Iterator + ?Sized] &mut I => I::Item;
    [A: Step] Range<A> => A: DoubleEndedIterator, FusedIterator;
    [A: Step] RangeInclusive<A> => A: DoubleEndedIterator, FusedIterator;
    [A: Step] RangeFrom<A> => A: FusedIterator;
}

macro_rules! exact {
    ($range:ident: $($ty:ident)*) => { $(impl ExactSizeIterator for $range<$ty> {})* };
}

exact! { Range: u8 u16 u32 usize i8 i16 i32 isize }
exact! { RangeInclusive: u8 u16 i8 i16 }

impls! {
    if [I] [I: ?Sized] &mut I: DoubleEndedIterator, ExactSizeIterator, FusedIterator;
    [] char: Step;
    [] (): Extend<()>, FromIterator<()>;
    [A, B, As: Extend<A>, Bs: Extend<B>] (As, Bs): Extend<(A, B)>;
    [A, B, As: Default + Extend<A>, Bs: Default + Extend<B>] (As, Bs): FromIterator<(A, B)>;
}

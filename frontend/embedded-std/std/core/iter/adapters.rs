use crate::shorthand::common::*;

macro_rules! adapters {
    ($($name:ident<$($param:ident),*>)*) => { $(#[derive(Clone)] pub struct $name<$($param),*>($($param),*);)* };
}

adapters! {
    Chain<A, B> Cloned<I> Copied<I> Cycle<I> Enumerate<I> Filter<I, P> FilterMap<I, F> Fuse<I> Inspect<I, F> Map<I, F>
    MapWhile<I, P> Rev<I> Scan<I, S, F> Skip<I> SkipWhile<I, P> StepBy<I> Take<I> TakeWhile<I, P> Zip<A, B>
}

pub struct FlatMap<I, U: IntoIterator, F>(I, F, U::IntoIter);
pub struct Flatten<I: Iterator<Item: IntoIterator>>(I, <I::Item as IntoIterator>::IntoIter);
pub struct Peekable<I: Iterator>(I, I::Item);

impl<I: Iterator> Peekable<I> {
    pub fn next_if(&mut self, test: impl FnOnce(&I::Item) -> bool) -> Option<I::Item>;
    pub fn peek(&mut self) -> Option<&I::Item>;
    pub fn peek_mut(&mut self) -> Option<&mut I::Item>;
}

iterators! {
    [A: Iterator, B: Iterator<Item = A::Item>] Chain<A, B> => A::Item;
    ['a, T: Clone + 'a, I: Iterator<Item = &'a T>] Cloned<I> => T;
    ['a, T: Copy + 'a, I: Iterator<Item = &'a T>] Copied<I> => T;
    [I: Clone + Iterator] Cycle<I> => I::Item: Fused;
    [I: Iterator] Enumerate<I> => (usize, I::Item);
    [I: Iterator, P: FnMut(&I::Item) -> bool] Filter<I, P> => I::Item;
    [B, I: Iterator, F: FnMut(I::Item) -> Option<B>] FilterMap<I, F> => B;
    [I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U] FlatMap<I, U, F> => U::Item;
    [I: Iterator<Item = U>, U: IntoIterator] Flatten<I> => U::Item;
    [I: Iterator] Fuse<I> => I::Item: Fused;
    [I: Iterator, F: FnMut(&I::Item)] Inspect<I, F> => I::Item;
    [B, I: Iterator, F: FnMut(I::Item) -> B] Map<I, F> => B;
    [B, I: Iterator, P: FnMut(I::Item) -> Option<B>] MapWhile<I, P> => B;
    [I: Iterator] Peekable<I> => I::Item;
    [I: Reversible] Rev<I> => I::Item: Reversible;
    [B, I: Iterator, S, F: FnMut(&mut S, I::Item) -> Option<B>] Scan<I, S, F> => B;
    [I: Iterator] Skip<I> => I::Item;
    [I: Iterator, P: FnMut(&I::Item) -> bool] SkipWhile<I, P> => I::Item;
    [I: Iterator] StepBy<I> => I::Item;
    [I: Iterator] Take<I> => I::Item;
    [I: Iterator, P: FnMut(&I::Item) -> bool] TakeWhile<I, P> => I::Item;
    [A: Iterator, B: Iterator] Zip<A, B> => (A::Item, B::Item);
}

impls! {
    if [A, B] [A: Iterator, B: Iterator<Item = A::Item>] Chain<A, B>: Fused, Reversible;
    if [I] ['a, T: Clone + 'a, I: Iterator<Item = &'a T>] Cloned<I>: Exact, Fused, Reversible;
    if [I] ['a, T: Copy + 'a, I: Iterator<Item = &'a T>] Copied<I>: Exact, Fused, Reversible;
    if [I] [I] Enumerate<I>: Debug, Exact, Fused;
    if [I] [I: Iterator, P: FnMut(&I::Item) -> bool] Filter<I, P>: Fused, Reversible;
    if [I] [B, I: Iterator, F: FnMut(I::Item) -> Option<B>] FilterMap<I, F>: Fused, Reversible;
    if [I] [I] Fuse<I>: Debug, Exact, Reversible;
    if [I] [I: Iterator, F: FnMut(&I::Item)] Inspect<I, F>: Exact, Fused, Reversible;
    if [I] [B, I: Iterator, F: FnMut(I::Item) -> B] Map<I, F>: Exact, Fused, Reversible;
    if [I] [I] Peekable<I>: Exact, Fused, Reversible;
    if [I] [I: Reversible] Rev<I>: Exact, Fused;
    if [I] [I] Skip<I>: Debug, Exact, Fused;
    if [I] [I] StepBy<I>: Debug, Exact;
    if [I] [I] Take<I>: Debug, Exact, Fused;
    if [A, B] [A, B] Zip<A, B>: Debug, Exact, Fused;
}

impls! {
    [I: Exact + Reversible] Enumerate<I>: Reversible;
    [I: Exact + Reversible] Skip<I>: Reversible;
    [I: Exact + Reversible] StepBy<I>: Reversible;
    [I: Exact + Reversible] Take<I>: Reversible;
    [A: Exact + Reversible, B: Exact + Reversible] Zip<A, B>: Reversible;
    [I: Reversible, U: IntoIterator<IntoIter: Reversible>, F: FnMut(I::Item) -> U] FlatMap<I, U, F>: Reversible;
    [I: Reversible<Item = U>, U: IntoIterator<IntoIter: Reversible>] Flatten<I>: Reversible;
    [I: Clone, U: IntoIterator<IntoIter: Clone>, F: Clone] FlatMap<I, U, F>: Clone;
    [I: Clone + Iterator<Item = U>, U: IntoIterator<IntoIter: Clone>] Flatten<I>: Clone;
    [I: Clone + Iterator<Item: Clone>] Peekable<I>: Clone;
    [I: Debug + Iterator<Item: Debug>] Peekable<I>: Debug;
}

impls! {
    [A: Debug, B: Debug] Chain<A, B>: Debug;
    [I: Debug] Cloned<I>: Debug;
    [I: Debug] Copied<I>: Debug;
    [I: Debug] Rev<I>: Debug;
    [I: Debug, P] Filter<I, P>: Debug;
    [I: Debug, F] FilterMap<I, F>: Debug;
    [I: Debug, F] Map<I, F>: Debug;
}

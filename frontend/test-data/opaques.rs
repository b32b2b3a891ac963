#![feature(type_alias_impl_trait, impl_trait_in_assoc_type)]

fn nothing<'a, T>(_: &'a T) -> impl Sized {}
//= captures: opaque nothing#0<T, 'static>
//= bounds: It: Sized
fn elided(x: &u8) -> impl Copy + '_ { x }
//= signature: (&'_0 u8) -> opaque elided#0<'_0>
//= bounds: It: Copy, It: '_0, It: Sized
fn listed<'a, 'b>(x: &'a u8, _: &'b u8) -> impl Sized + use<'a> { x }
//= captures: opaque listed#0<'a, 'static>
fn nested<'a, 'b>(x: &'a u8, _: &'b u8) -> (impl Iterator<Item = impl Copy + 'a>, impl Sized) { (Some(x).into_iter(), ()) }
//= captures: opaque nested#0<'a, 'static>, opaque nested#1<'a, 'static>, opaque nested#2<'static, 'static>
async fn future(x: &u8, _: u8) -> impl Sized {}
//= origins: AsyncFn, Return
//= captures: opaque future#0<'_0>, opaque future#1<'static>
//= bounds: It: Future, Future::Output<It> = opaque future#1<'static>, It: Sized, It: Sized

struct Holder<'h>(&'h u8);
impl<'h> Holder<'h> {
    fn inherent(&self) -> impl Sized {}
    //= captures: opaque inherent#0<'static, 'static>
    fn mentions_self(self) -> impl Into<Self> { self }
    //= captures: opaque mentions_self#0<'h>
}

trait Source {
    type Out;
    fn items(&self) -> impl Iterator<Item = impl Copy>;
    //= signature: (&'_1 Self) -> Source::items#0<Self, '_1>
    //= bounds: It: Iterator, Iterator::Item<It> = Source::items#1<Self, '_1>, It: Sized, It: Copy, It: Sized
    async fn next(&self) -> &u8 { &0 }
    //= bounds: It: Future, Future::Output<It> = &'_1 u8, It: Sized
    //= captures: opaque Source::next#0<Self, '_1>
    fn out() -> Self::Out;
}
impl<'h> Source for Holder<'h> {
    type Out = impl Sized;
    //= origins: AssociatedType
    //= type: opaque Out#0<'h>
    fn items(&self) -> impl Iterator<Item = impl Copy> { None::<u8>.into_iter() }
    //= captures: opaque items#0<'h, '_1>, opaque items#1<'h, '_1>
    fn out() -> Self::Out {}
}

mod aliases {
    pub type Hidden<'a, T> = Option<impl Iterator<Item = impl Sized>>;
    //= origins: Alias, Alias
    //= type: Option<opaque Hidden#0<'a, T>>
    //= definers: define, method
    //= definers in 2023: define, bystander, below
    pub type Again = Hidden<'static, u8>;
    #[define_opaque(Hidden)]
    fn define<'a, T>() -> Hidden<'a, T> { Some(None::<u8>.into_iter()) }
    //= defines: Hidden#0, Hidden#1
    fn bystander() {}
    //= defines:
    //= defines in 2023: Hidden#0, Hidden#1
    mod inner { fn below() {} }
}
impl Holder<'_> {
    #[cfg_attr(all(), define_opaque(crate::aliases::Again))]
    fn method<'a, T>() -> aliases::Hidden<'a, T> { Some(None::<u8>.into_iter()) }
    //= defines: Hidden#0, Hidden#1
    //= defines in 2023:
}

type Endless = Option<Endless>;
//= type: Option<{a type is defined in terms of itself}>
trait Ouroboros: Ouroboros {}
fn circular<T: Ouroboros + Into<T::Item>>(_: T::Item, _: &dyn Ouroboros) {}
//= signature: ({the associated type `Item` is not resolved}, &'_1 dyn('_1, Ouroboros)) -> ()
impl Absent for Option<Self> {}
//= header: Option<{a type is defined in terms of itself}>
const LOOP: usize = LOOP;
type Long = [u8; LOOP];
//= type: [u8; {a constant could not be evaluated}]

fn names<T: Absent>(_: a::B, _: &'x u8, _: Option) -> &u8 {}
//= where: T: Sized, T: {`Absent` is not resolved}
fn ambiguous(_: &u8, _: &u8, _: Option) -> &u8 {}
//= signature: (&'_0 u8, &'_1 u8, Option<{the argument for `T` is missing}>) -> &{a lifetime is missing} u8

fn unresolved(x: u8) -> u8 { frobnicate(x) }
//= body: |x| { {`frobnicate` is not resolved}()(x) }
//= half typed: false
fn tail_macro(x: u8, y: u8) -> u8 { absent!(x, z) }
//= body: |x, y| { {the macro `absent!` did not expand}(x) }
fn statement_macro(x: u8) -> u8 { absent!(x); let y = absent![x]; y }
//= body: |x| { let y = {the macro `absent!` did not expand}(x); {the macro `absent!` did not expand}(x); y }
macro_rules! picky { (yes) => { 1 } }
fn no_rule() -> u8 { (picky!(no)) }
//= body: || { {the macro `picky!` did not expand}() }
fn unfinished(x: u8) { let y = ; x.; break }
//= body: |x| { let y; {a field's name is missing}(x); {`break` is outside any loop}() }
//= half typed: true

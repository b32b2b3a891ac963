//@ edition: 2021
// The call is the tail, so its goal is tried while the hidden type is still unknown, when only the blanket impl applies.
pub struct Verbose;
pub struct Compact;

pub trait Encode<Format> {}
impl<T> Encode<Verbose> for T {}
impl Encode<Compact> for () {}

fn emit<F>(_value: impl Encode<F>) {}

pub fn echo() -> impl Sized {
    //           ^ hidden: ()
    emit(echo())
}

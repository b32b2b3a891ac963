//@ edition: 2021
// `<T as Add>` is `<T as Add<T>>`, even in an expression.
pub fn adder() -> impl Sized {
    //            ^ hidden: fn(u8, u8) -> <u8 as Add>::Output {<u8 as Add>::add}
    <u8 as std::ops::Add>::add
}

//@ edition: 2021
// The function defines both, and the old solver will not relate them.
#![feature(type_alias_impl_trait)]

pub type Code = impl Copy;
//              ^ hidden[next]: u8

#[define_opaque(Code)]
pub fn code() -> impl Copy {
    //           ^ hidden[next]: u8
    let code: Code = 1u8;
    code
    //~ error[old]: opaque type's hidden type cannot be another opaque type from the same scope
}

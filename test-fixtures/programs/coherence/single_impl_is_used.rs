//@ edition: 2021
// A lone impl for an alias is found by a method call.
#![feature(type_alias_impl_trait)]

pub trait Describe {
    fn describe(&self) -> &'static str {
        "a code"
    }
}

pub type Code = impl Sized;
//              ^ hidden: u8

#[define_opaque(Code)]
pub fn code() -> Code {
    1u8
}

impl Describe for Code {}

pub fn description() -> impl Sized {
    //                  ^ hidden: &'static str
    code().describe()
}

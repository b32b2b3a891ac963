//@ edition: 2021
//@ rules: 2023
// One alias is returned as another in a function that defines both.
#![feature(type_alias_impl_trait)]

pub struct Blank;

pub type Request = impl Sized;
pub type Reply = impl Sized;

pub fn echo(request: Request, mute: bool) -> Reply {
    if mute {
        return Blank;
    }
    request
    //~ error[old]: opaque type's hidden type cannot be another opaque type from the same scope
}

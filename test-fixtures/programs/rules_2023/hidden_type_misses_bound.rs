//@ edition: 2021
//@ rules: 2023
// The item bounds are proved for the hidden type as soon as it is set.
#![feature(type_alias_impl_trait)]

pub type Cheap = impl Copy;

pub fn cheap() -> Cheap {
    //~ error[old] E0277: the trait bound `String: Copy` is not satisfied
    String::new()
    //~ error[next] E0308: mismatched types
}

//@ edition: 2021
// A function returns a concrete type for an alias but lacks the attribute that would put it in the defining scope.
#![feature(type_alias_impl_trait)]

pub type Discount = impl Fn(u32) -> u32;
//~ error: unconstrained opaque type

pub fn percent_off(percent: u32) -> Discount {
    move |price| price - price * percent / 100
    //~ error E0308: mismatched types
}

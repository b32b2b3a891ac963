//@ edition: 2021
// One function hands a value of one alias back as another alias while defining both.
#![feature(type_alias_impl_trait)]
use std::fmt::Debug;

pub type Draft = impl Debug;
//               ^ hidden[next]: String
pub type Published = impl Debug;
//                   ^ hidden[next]: String

#[define_opaque(Draft, Published)]
pub fn publish(draft: Option<Draft>) -> Published {
    match draft {
        Some(text) => text,
        //~ error[old]: opaque type's hidden type cannot be another opaque type from the same scope
        None => String::from("(empty)"),
    }
}

//@ edition: 2021
// A defining function calls a method of the hidden type on its parameter, after giving that type.
#![feature(type_alias_impl_trait)]

pub type Log = impl Sized;
//             ^ hidden[next]: Vec<String>

#[define_opaque(Log)]
pub fn reset(log: &mut Log) -> usize {
    *log = Vec::<String>::new();
    log.capacity()
    //~ error[old] E0599: no method named `capacity` found for mutable reference `&mut Log` in the current scope
}

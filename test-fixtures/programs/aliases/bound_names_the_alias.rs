//@ edition: 2021
// An alias in its own bounds is met by an impl that names the alias.
#![feature(type_alias_impl_trait)]

pub trait Merge<With> {}
pub type Batch = impl Merge<Vec<Batch>>;
//               ^ hidden[old]: Lines

pub struct Lines;
impl Merge<Vec<Batch>> for Lines {}

#[define_opaque(Batch)]
pub fn batch() -> Batch { Lines }
//~ error[next]: item does not constrain `Batch::{opaque#0}`
//~ error[next] E0275: overflow evaluating the requirement `Batch == _`

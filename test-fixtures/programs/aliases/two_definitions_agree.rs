//@ edition: 2021
// Two functions give the alias the same hidden type, with differently named parameters.
#![feature(type_alias_impl_trait)]

pub type Bag<T> = impl IntoIterator<Item = T>;
//                ^ hidden: Vec<T>

#[define_opaque(Bag)]
pub fn empty<Item>() -> Bag<Item> {
    Vec::new()
}

#[define_opaque(Bag)]
pub fn single<Only>(only: Only) -> Bag<Only> {
    vec![only]
}

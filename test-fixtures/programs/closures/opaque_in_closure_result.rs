//@ edition: 2021
// The closure's result is an opaque nested in the bound's associated type.
use std::fmt::Debug;

pub fn lazy_names() -> impl Iterator<Item = impl FnOnce() -> Box<dyn Debug>> {
    //                 ^ hidden: Map<Range<u8>, {closure@8:18}>
    //                                      ^ hidden: {closure@8:22}
    (0..3u8).map(|n| move || Box::new(n) as Box<dyn Debug>)
}

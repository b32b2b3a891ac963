//@ edition: 2021
// A parameter outlives a bound by a where-clause, by the signature, or by the impl's header.
pub struct Shelf<'a, T>(pub &'a T);

pub fn declared<'a, 'b: 'a, T: 'b>(item: T) -> impl Sized + 'a {
    //                                         ^ hidden: T
    item
}

pub fn implied<'a, T>(_sample: &'a T, item: T) -> impl Sized + 'a {
    //                                            ^ hidden: T
    item
}

pub fn projected<'a, I: Iterator + 'a>(mut items: I) -> impl Sized + 'a {
    //                                                  ^ hidden: Option<<I as Iterator>::Item>
    items.next()
}

impl<'a, T> Shelf<'a, T> {
    pub fn spare(item: T) -> impl Sized + 'a {
        //                   ^ hidden: T
        item
    }
}

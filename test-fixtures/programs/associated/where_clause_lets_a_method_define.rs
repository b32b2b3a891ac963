//@ edition: 2021
// A method may define an associated type that only its where-clause names, with or without a bound.
#![feature(impl_trait_in_assoc_type)]

pub trait Cache {
    type Key;
    type Value;
    fn warm();
    fn fill();
}

impl Cache for () {
    type Key = impl Sized;
    //         ^ hidden: char
    type Value = impl Sized;
    //           ^ hidden: u8

    fn warm()
    where
        Self::Key:,
    {
        let _key: Self::Key = 'k';
    }

    fn fill()
    where
        Self::Value: Sized,
    {
        let _value: Self::Value = 7u8;
    }
}

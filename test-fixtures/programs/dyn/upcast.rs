//@ edition: 2021
// The hidden type is a trait object reached by upcasting.
pub trait Animal {}
pub trait Pet: Animal {}

pub fn as_animal<'a>(pet: &'a dyn Pet) -> impl Sized + 'a {
    //                                    ^ hidden: &'a (dyn Animal + 'a)
    pet as &dyn Animal
}

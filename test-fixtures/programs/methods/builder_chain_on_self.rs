//@ edition: 2024
// Provided methods that return opaques are chained, so the hidden type nests the trait's opaques.
pub trait Filter: Sized {
    fn accepts(&self, value: i32) -> bool;

    fn inverted(self) -> impl Filter {
        //               ^ hidden: {closure@8:9}
        move |value| !self.accepts(value)
    }
}

impl<F: Fn(i32) -> bool> Filter for F {
    fn accepts(&self, value: i32) -> bool {
        self(value)
    }
}

pub fn positive() -> impl Filter {
    //               ^ hidden: impl Filter
    (|value: i32| value > 0).inverted().inverted()
}

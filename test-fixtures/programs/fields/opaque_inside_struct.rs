//@ edition: 2021
// The opaque is a type argument of the returned struct, and is defined through a field.
pub struct Labelled<T> {
    pub label: &'static str,
    pub value: T,
}

pub fn reading() -> Labelled<impl Copy> {
    //                       ^ hidden: f64
    Labelled { label: "volts", value: 3.3 }
}

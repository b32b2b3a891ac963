//@ edition: 2021
// An impl cannot hide a type that its trait spells out.
pub trait Gauge {
    fn level(&self) -> u8;
}

impl Gauge for () {
    fn level(&self) -> impl Copy {
        //~ error[old] E0053: method `level` has an incompatible type for trait
        //~ error[next] E0271: type mismatch resolving `impl Copy <: u8`
        1u8
    }
}

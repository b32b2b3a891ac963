//@ edition: 2021
// An `async fn` cannot implement a plain method, whose associated type is the future's output.
pub trait Gauge {
    type Level;
    fn level(&self) -> Self::Level;
}

impl Gauge for () {
    type Level = u8;
    async fn level(&self) -> u8 {
        //~ error[old] E0053: method `level` has an incompatible type for trait
        //~ error[next] E0271: type mismatch resolving `impl Future<Output = u8> <: u8`
        1
    }
}

//@ edition: 2021
// rustc points at the return type, which is not on the method's first line.
pub trait Store {
    fn load(&self, key: u8) -> u8;
}

impl Store for () {
    async fn load(
    //~ error[next] E0271: type mismatch resolving `impl Future<Output = u8> <: u8`
        &self,
        key: u8,
    ) -> u8 {
        //~ error[old] E0053: method `load` has an incompatible type for trait
        key
    }
}

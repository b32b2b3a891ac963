//@ edition: 2024
// An `async fn` in a trait is implemented by a function that returns `impl Future`, and the other way round.
pub trait Store {
    async fn load(&self) -> u8;
    fn save(&self, value: u8) -> impl Future<Output = bool>;
}

impl Store for () {
    fn load(&self) -> impl Future<Output = u8> {
        //            ^ hidden: Ready<u8>
        std::future::ready(0)
    }

    async fn save(&self, value: u8) -> bool {
        self.load().await == value
    }
}

//@ edition: 2024
use std::pin::Pin;

pub struct Greeter {
    name: String,
}

impl Greeter {
    pub fn call(&mut self) -> Pin<Box<dyn Future<Output = usize>>> {
        Box::pin(async move { self.name.len() })
    }
}

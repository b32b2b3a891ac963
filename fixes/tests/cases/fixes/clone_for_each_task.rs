//@ edition: 2024
use std::sync::Arc;

fn spawn(_: impl Future + 'static) {}

pub fn start(name: Arc<String>) {
    loop {
        spawn(async move { name.len() });
    }
}

//@ edition: 2024
// A returned async block uses `?` while the opaque's bounds leave its output type unnamed.
use std::future::Future;

pub fn load_settings(path: String) -> impl Future + Send {
    async move {
        let text = std::fs::read_to_string(path)?;
        Ok(text.lines().count())
        //~ error E0282: type annotations needed
    }
}

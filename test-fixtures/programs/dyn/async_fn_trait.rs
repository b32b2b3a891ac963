//@ edition: 2024
// No vtable can hold the call of an async callback.
pub fn notify(_listener: Box<dyn AsyncFnMut(u8)>) {}
//~ error E0038: the trait `AsyncFnMut` is not dyn compatible

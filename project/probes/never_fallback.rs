//! Before edition 2024, this compiles only while a diverging expression falls back to `()`.

trait Unit {}
impl Unit for () {}

fn take<T: Unit>(_: T) {}

pub fn diverge() {
    take(return)
}

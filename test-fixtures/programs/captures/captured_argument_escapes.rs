//@ edition: 2024
// The hidden type borrows nothing, but the opaque captures the argument and so is not `'static`.
fn width(label: &str) -> impl Sized {
    label.len()
}

fn keep(_: impl Sized + 'static) {}

pub fn remember(label: &str) {
    keep(width(label))
    //~ error E0521: borrowed data escapes outside of function
}

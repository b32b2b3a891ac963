//@ edition: 2021
// An async closure that lends from its captures is no `FnMut`.
fn twice<F: FnMut() -> R, R>(mut make: F) -> [R; 2] {
    [make(), make()]
}

pub fn count(total: &mut u32) {
    twice(|| async { *total += 1 });
}

//@ edition: 2021
// A pinned future must be `mut` to be lent, and a future must have been made to be awaited.
async fn tick() {}

pub async fn lend() {
    let ticking = Box::pin(tick());
    (&mut ticking).await;
    //~ error E0596: cannot borrow `ticking` as mutable, as it is not declared as mutable
}

pub async fn maybe(is_on: bool) {
    let ticking;
    if is_on {
        ticking = tick();
    }
    ticking.await;
    //~ error E0381: used binding `ticking` is possibly-uninitialized
}

pub fn again() {
    let ticking = tick();
    ticking = tick();
    //~ error E0384: cannot assign twice to immutable variable `ticking`
    drop(ticking);
}

//@ edition: 2021
// A cast gives a value, and a bare `dyn` type has none.
use std::fmt::Debug;

fn label() -> impl Debug {}

pub fn show() {
    let _ = &(&label() as dyn Debug);
    //~ error E0620: cast to unsized type: `&impl Debug` as `dyn Debug`
}

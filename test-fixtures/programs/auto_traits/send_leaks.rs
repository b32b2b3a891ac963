//@ edition: 2021
// A caller relies on `Send`, which the bounds do not promise and the hidden type has.
fn numbers() -> impl Iterator<Item = u8> {
    //          ^ hidden: Range<u8>
    0..3
}

fn spawn(_job: impl Send + Sync + Unpin) {}

pub fn run() {
    spawn(numbers());
}

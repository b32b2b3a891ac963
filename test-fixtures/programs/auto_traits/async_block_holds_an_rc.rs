//@ edition: 2021
// No opaque stands between the spawner and the block.
fn spawn(_: impl Send) {}

pub fn start() {
    spawn(async {
        //~ error: future cannot be sent between threads safely
        let count = std::rc::Rc::new(1);
        async {}.await;
        drop(count)
    })
}

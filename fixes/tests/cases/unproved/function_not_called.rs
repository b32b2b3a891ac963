//@ edition: 2024
async fn chore() {}
fn run(_: impl Future) {}

pub fn start() {
    run(chore);
}

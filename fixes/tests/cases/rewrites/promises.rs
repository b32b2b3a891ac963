fn spawn(_task: impl Send) {}
fn share(_value: impl Sync) {}

pub fn behind_a_reference() -> &'static /*^*/impl Fn() {
    &|| ()
}

pub fn shared() -> /*^*/impl Fn() {
    || ()
}

pub /*^*/async fn spawned(text: &str) {
    let _ = text;
}

pub /*^*/async fn never_spawned() {}

pub fn caller() {
    share(shared());
    spawn(spawned(""));
}

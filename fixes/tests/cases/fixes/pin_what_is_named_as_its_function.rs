async fn letter() {}

fn poll_once(_: &mut (impl std::future::Future + Unpin)) {}

pub fn post() {
    let mut letter = letter();
    poll_once(&mut letter);
}

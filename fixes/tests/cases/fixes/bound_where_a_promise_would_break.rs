//@ edition: 2024
fn spawn(_: impl Future + Send + 'static) {}

pub trait Job {
    type Report: 'static;
}

impl Job for u8 {
    type Report = *const u8;
}

pub fn file<J: Job>(report: J::Report) {
    spawn(async move { drop(report) });
}

fn spawn(_task: impl Send) {}

pub fn job(n: u8) -> impl Sized {
    if n > 0 {
        spawn(job(n - 1));
    }
    n
}

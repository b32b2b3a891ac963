//@ edition: 2021
// `Send` is asked of a recursive result whose bounds promise it.
fn spawn(_job: impl Send) {}

pub fn job(n: u8) -> impl Send {
    //               ^ hidden: u8
    if n > 0 {
        spawn(job(n - 1));
    }
    n
}

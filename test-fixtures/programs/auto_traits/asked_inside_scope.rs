//@ edition: 2021
// `Send` is asked of a recursive result, inside the defining scope.
fn spawn(_job: impl Send) {}

pub fn job(n: u8) -> impl Sized {
    //               ^ hidden[next]: u8
    if n > 0 {
        spawn(job(n - 1));
        //~ error[old] E0283: type annotations needed: cannot satisfy `impl Sized: Send`
    }
    n
}

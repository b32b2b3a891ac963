//@ edition: 2021
//@ rules: 2023
// Auto traits leak to callers, for better and for worse.
fn byte() -> impl Sized {
    1u8
}

fn pointer() -> impl Sized {
    &1u8 as *const u8
}

fn spawn<T: Send>(_job: T) {}

pub fn run() {
    spawn(byte());
    spawn(pointer());
    //~ error[old] E0277: `*const u8` cannot be sent between threads safely
    //~ error[next] E0277: `impl Sized` cannot be sent between threads safely
}

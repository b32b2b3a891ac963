//@ edition: 2021
// The bound says how many arguments there are.
fn logger() -> impl Fn(u8) {
    |_| ()
}

pub fn log() {
    logger()(1, 2);
    //~ error E0057: this function takes 1 argument but 2 arguments were supplied
}

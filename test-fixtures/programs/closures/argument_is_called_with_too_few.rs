//@ edition: 2021
// The parameter can be called, but not so.
pub fn notify(listener: impl Fn(u8)) {
    listener()
    //~ error E0057: this function takes 1 argument but 0 arguments were supplied
}

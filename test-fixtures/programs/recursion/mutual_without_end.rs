//@ edition: 2021
// Each of two opaques hides the other.
pub fn ping() -> impl Sized {
    //~ error E0720: cannot resolve opaque type
    pong()
}

pub fn pong() -> impl Sized {
    //~ error E0720: cannot resolve opaque type
    ping()
}

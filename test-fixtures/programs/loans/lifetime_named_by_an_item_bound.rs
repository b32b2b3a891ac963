//@ edition: 2024
// `Item = &'a u8` alone ties the hidden type to a lifetime.
fn each(bytes: &Vec<u8>) -> impl Iterator<Item = &u8> {
    bytes.iter()
}

pub fn of_a_local<'a>(_unused: &'a u8) -> impl Iterator<Item = &'a u8> {
    let bytes = vec![1];
    each(&bytes)
    //~ error E0515: cannot return value referencing local variable `bytes`
}

pub fn for_too_long(bytes: &[u8]) -> impl Iterator<Item = &'static u8> {
    bytes.iter()
    //~ error: lifetime may not live long enough
}

pub fn for_long_enough<'a>(bytes: &'a Vec<u8>) -> impl Iterator<Item = &'a u8> {
    each(bytes)
}

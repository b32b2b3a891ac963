//@ edition: 2021
// Two functions use each other's opaques only behind trait objects.
pub fn odds(n: u8) -> impl Iterator<Item = u8> {
    //                ^ hidden: Box<(dyn Iterator<Item = u8> + 'static)>
    Box::new(evens(n - 1)) as Box<dyn Iterator<Item = u8>>
}

pub fn evens(n: u8) -> impl Iterator<Item = u8> {
    //                 ^ hidden: Chain<Box<(dyn Iterator<Item = u8> + 'static)>, IntoIter<u8>>
    let rest: Box<dyn Iterator<Item = u8>> = Box::new(odds(n - 1));
    rest.chain(Some(n))
}

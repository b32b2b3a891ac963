//@ edition: 2021
// An impl for references hides the opaque of the type behind the reference.
pub trait Keys {
    fn keys(&self) -> impl Iterator<Item = u32>;
}

impl<K: Keys> Keys for &K {
    fn keys(&self) -> impl Iterator<Item = u32> {
        //            ^ hidden: Fuse<impl Iterator<Item = u32>>
        K::keys(self).fuse()
    }
}

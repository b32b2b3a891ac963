//@ edition: 2021
// An impl's method iterates over its own result.
pub trait Walk {
    fn steps(&self, depth: u8) -> impl Iterator<Item = u8>;
}

impl Walk for () {
    fn steps(&self, depth: u8) -> impl Iterator<Item = u8> {
        //                        ^ hidden: Range<u8>
        let below = if depth > 0 { self.steps(depth - 1).count() } else { 0 };
        0..below as u8
    }
}

//@ edition: 2021
// The impl's lifetime is not captured just because `Self` mentions it.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn into_bytes(self) -> impl Iterator<Item = u8> {
        //~ error[next] E0700: hidden type for `impl Iterator<Item = u8>` captures lifetime that does not appear in bounds
        self.0.iter().copied()
        //~ error[old] E0700: hidden type for `impl Iterator<Item = u8>` captures lifetime that does not appear in bounds
    }
}

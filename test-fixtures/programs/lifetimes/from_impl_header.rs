//@ edition: 2021
// The hidden type borrows for the impl's lifetime and not for that of `self`.
pub struct Document<'src> {
    text: &'src str,
}

impl<'src> Document<'src> {
    pub fn lines(&self) -> impl Iterator<Item = &'src str> {
        //                 ^ hidden: Lines<'src>
        self.text.lines()
    }
}

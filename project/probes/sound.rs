//! Every compiler accepts this. If one does not, it could not be asked.

pub fn first(words: &[u8]) -> impl Sized + '_ {
    &words[0]
}

//@ edition: 2021
// A longer lifetime shrinks to the one that the opaque captures.
pub fn shorter<'long: 'short, 'short>(text: &'long str, _scope: &'short ()) -> impl Sized + 'short {
    //                                                                         ^ hidden: &'short str
    text
}

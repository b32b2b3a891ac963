//@ edition: 2021
// A boxed trait object borrows for the captured lifetime.
pub fn boxed<'a>(text: &'a str) -> impl Iterator<Item = char> + 'a {
    //                             ^ hidden: Box<(dyn Iterator<Item = char> + 'a)>
    Box::new(text.chars()) as Box<dyn Iterator<Item = char> + 'a>
}

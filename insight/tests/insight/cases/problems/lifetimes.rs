//@ edition: 2021
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars()
}

fn forever<'a>(text: &'a str) -> impl Sized + 'static + use<'a> {
    text
}

//@ edition: 2021
// A higher-ranked bound on a generic associated type tells a caller what a method returns.
pub trait View {
    type Part<'a>;
    fn part<'a>(&self, text: &'a str) -> Self::Part<'a>;
}

impl View for usize {
    type Part<'a> = &'a str;

    fn part<'a>(&self, text: &'a str) -> &'a str {
        &text[..*self]
    }
}

fn prefix() -> impl for<'a> View<Part<'a> = &'a str> {
    //         ^ hidden: usize
    2usize
}

pub fn start<'t>(text: &'t str) -> impl Sized + 't {
    //                             ^ hidden: Chars<'t>
    prefix().part(text).chars()
}

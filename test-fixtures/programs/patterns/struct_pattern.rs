//@ edition: 2021
// A struct pattern takes a recursive result apart.
pub struct Span {
    pub start: u32,
    pub end: u32,
}

pub fn widen(by: u32) -> impl Sized {
    //                   ^ hidden: Span
    if by > 0 {
        let Span { start, end } = widen(by - 1);
        return Span { start, end: end + 1 };
    }
    Span { start: 0, end: 0 }
}

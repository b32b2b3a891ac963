//@ edition: 2021
// A default that repeats a parameter is the type inferred for that parameter.
pub struct Span<Start, End = Start>(Start, End);

pub fn whole_day() -> impl Sized {
    //                ^ hidden: Span<u8>
    let hours: Span<_> = Span(0u8, 24);
    hours
}

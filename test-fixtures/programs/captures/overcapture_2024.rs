//@ edition: 2024
// The hidden type borrows nothing, though in this edition the opaque captures the argument's lifetime.
pub fn seat_numbers(guests: &[String]) -> impl Iterator<Item = usize> {
    //                                    ^ hidden: Range<usize>
    0..guests.len()
}

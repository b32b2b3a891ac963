//@ edition: 2021
// The bound's associated type settles the type of the literals.
pub fn small_numbers() -> impl Iterator<Item = u8> {
    //                    ^ hidden: Range<u8>
    1..10
}

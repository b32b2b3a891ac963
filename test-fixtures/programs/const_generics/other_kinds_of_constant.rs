//@ edition: 2021
// Constants of type `bool`, `char` and `i8` are spelled as literals.
pub struct Mode<const STRICT: bool, const MARK: char, const SHIFT: i8>;

pub fn mode() -> impl Sized {
    //           ^ hidden: Mode<true, '#', -2>
    Mode::<true, '#', -2>
}

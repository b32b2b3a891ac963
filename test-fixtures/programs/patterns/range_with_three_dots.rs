//@ edition: 2018
// Before edition 2021 a range pattern may be written with three dots.
pub fn is_letter(c: char) -> impl Copy {
    //                       ^ hidden: bool
    match c {
        'a'...'z' => true,
        _ => false,
    }
}

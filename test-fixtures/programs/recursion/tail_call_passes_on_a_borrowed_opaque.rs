//@ edition: 2024
// A recursive result that goes straight to the return place defines nothing, whatever its lifetimes.
pub fn suffix(word: &str, skip: usize) -> impl Clone {
    //                                    ^ hidden: &str
    if skip == 0 { word } else { suffix(&word[1..], skip - 1) }
}

pub fn innermost(cell: &mut u8, depth: u8) -> impl Sized {
    //                                        ^ hidden: &mut u8
    if depth == 0 {
        return cell;
    }
    innermost(cell, depth - 1)
}

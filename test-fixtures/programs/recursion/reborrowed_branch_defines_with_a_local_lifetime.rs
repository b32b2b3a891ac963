//@ edition: 2024
// The value of an `if` that is a unique reference is reborrowed, which looks inside the recursive result.
pub fn innermost(cell: &mut u8, depth: u8) -> impl Sized {
    //                                        ^ hidden[next]: &mut u8
    if depth == 0 { cell } else { innermost(cell, depth - 1) }
    //~ error[old] E0792: expected generic lifetime parameter, found `'_`
}

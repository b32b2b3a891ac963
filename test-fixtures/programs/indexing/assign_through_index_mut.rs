//@ edition: 2021
// An element of a recursive result is assigned through its `IndexMut` bound.
use std::ops::IndexMut;

pub fn board(size: usize) -> impl IndexMut<usize, Output = char> {
    //                       ^ hidden: Vec<char>
    let fresh = vec!['.'; size];
    if size < 2 {
        return fresh;
    }
    let mut smaller = board(size - 1);
    smaller[0] = 'x';
    fresh
}

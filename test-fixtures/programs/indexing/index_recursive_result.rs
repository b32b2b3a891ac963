//@ edition: 2021
// The result of a recursive call is indexed before the hidden type is known.
use std::ops::Index;

pub fn pascal_row(n: usize) -> impl Index<usize, Output = u64> {
    //                         ^ hidden[old]: Vec<u64>
    let mut row = vec![1u64; n + 1];
    if n > 1 {
        let above = pascal_row(n - 1);
        //~ error[next] E0282: type annotations needed
        for k in 1..n {
            row[k] = above[k - 1] + above[k];
        }
    }
    row
}

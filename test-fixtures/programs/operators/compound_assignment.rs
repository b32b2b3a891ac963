//@ edition: 2021
// `+=` is applied to a recursive result through its `AddAssign` bound.
use std::ops::AddAssign;

pub fn tally(rounds: u32) -> impl AddAssign<u32> {
    //                       ^ hidden: u32
    if rounds > 0 {
        let mut earlier = tally(rounds - 1);
        earlier += rounds;
    }
    rounds
}

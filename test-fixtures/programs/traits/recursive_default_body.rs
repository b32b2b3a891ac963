//@ edition: 2021
// A default body calls itself and defines the trait's opaque through the result.
pub trait Countdown {
    fn remaining(n: u8) -> impl Copy {
        //                 ^ hidden: u8
        if n > 0 {
            let _earlier: u8 = Self::remaining(n - 1);
        }
        n
    }
}

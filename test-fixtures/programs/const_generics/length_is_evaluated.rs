//@ edition: 2021
// A length given by a constant expression appears as its value.
const SIDE: usize = 3;

pub fn board() -> impl Copy {
    //            ^ hidden: [[bool; 3]; 6]
    [[false; SIDE]; SIDE * 2]
}

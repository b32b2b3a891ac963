//@ edition: 2021
// A recursive call with a concrete const argument names the type of its result.
pub fn row<const N: usize>(probe: bool) -> impl Copy {
    //                                     ^ hidden[next]: [u8; N]
    if probe {
        let _pair: [u8; 2] = row::<2>(false);
        //~ error[old] E0792: expected generic constant parameter, found `2`
    }
    [0u8; N]
}

//@ edition: 2021
// A recursive call's two opaques are returned in the other order.
pub fn pair(swap: bool) -> (impl Copy, impl Copy) {
    //                      ^ hidden: u8
    //                                 ^ hidden: u8
    if swap {
        let (left, right) = pair(false);
        return (right, left);
    }
    (1u8, 2u8)
}

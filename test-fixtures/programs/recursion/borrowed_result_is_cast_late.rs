//@ edition: 2024
// A cast waits until the result of the call has been given the hidden type.
pub fn depth_of(path: &str, left: u8) -> impl Copy {
    //                                   ^ hidden[next]: u8
    if left > 0 {
        let _wide = depth_of(path, left - 1) as u64;
        //~ error[old]: concrete type differs from previous defining opaque type use
    }
    left
}

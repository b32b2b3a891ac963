//@ edition: 2021
// A closure that mutates its capture is returned as `impl FnMut`, and a caller calls it.
fn counter() -> impl FnMut() -> u32 {
    //          ^ hidden: {closure@6:5}
    let mut count = 0;
    move || {
        count += 1;
        count
    }
}

pub fn first_two() -> impl Copy {
    //                ^ hidden: [u32; 2]
    let mut next = counter();
    [next(), next()]
}

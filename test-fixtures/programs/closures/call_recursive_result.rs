//@ edition: 2021
// A recursive result is called through its `Fn` bound before the hidden type is known.
pub fn power(n: u32) -> impl Fn(u64) -> u64 {
    //                  ^ hidden: {closure@6:5}
    let factor = if n == 0 { 1 } else { power(n - 1)(2) };
    move |x| x * factor
}

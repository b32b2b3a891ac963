//@ edition: 2021
// The closure takes its signature from the bound, which holds for every lifetime, and not from the call.
pub fn trimmer(depth: u8) -> impl Fn(&str) -> &str {
    //                       ^ hidden: {closure@9:5}
    if depth > 0 {
        let inner = &trimmer(depth - 1);
        inner("text").len();
    }
    |text| text
}

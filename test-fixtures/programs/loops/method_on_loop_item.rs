//@ edition: 2021
// The items of a recursive result are used as method receivers before the hidden type is known.
pub fn names(depth: u8) -> impl IntoIterator<Item = String> {
    //                     ^ hidden[old]: Vec<String>
    let mut lengths = Vec::new();
    if depth > 0 {
        for name in names(depth - 1) {
            lengths.push(name.len());
            //~ error[next] E0282: type annotations needed
        }
    }
    vec![format!("{lengths:?}")]
}

//@ edition: 2024
// Calling a recursive result goes through its `Fn` bound, and does not look at the hidden type.
pub fn measurer(text: &str, depth: u8) -> impl Fn(usize) -> usize {
    //                                    ^ hidden: {closure@6:5}
    let inner = if depth > 0 { measurer(text, depth - 1)(1) } else { 0 };
    move |extra| text.len() + inner + extra
}

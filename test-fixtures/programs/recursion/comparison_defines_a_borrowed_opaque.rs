//@ edition: 2024
// A value with no lifetimes in it is still the defining use.
pub fn is_long(text: &str, retries: u8) -> impl Copy {
    //                                     ^ hidden: bool
    if retries > 0 {
        let _ = is_long(text, retries - 1);
    }
    text.len() > 80
}

//@ edition: 2021
// `?` is used in a function whose whole return type is opaque.
pub fn initial(name: &str) -> impl IntoIterator<Item = char> {
    //                        ^ hidden: Option<char>
    let first = name.chars().next()?;
    Some(first)
}

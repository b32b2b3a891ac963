//@ edition: 2021
// `clone` is called on a recursive result, and the clone is returned.
pub fn template(depth: u8) -> impl Clone {
    //                        ^ hidden: Vec<char>
    if depth > 0 {
        return template(depth - 1).clone();
    }
    vec!['a']
}

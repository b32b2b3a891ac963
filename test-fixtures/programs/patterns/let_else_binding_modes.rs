//@ edition: 2021
// Default binding modes and `let else` make the hidden type a reference into the argument.
pub fn key<'a>(entry: &'a Option<(String, u8)>) -> Option<impl AsRef<str> + 'a> {
    //                                                    ^ hidden: &'a String
    let Some((key, _)) = entry else { return None };
    Some(key)
}

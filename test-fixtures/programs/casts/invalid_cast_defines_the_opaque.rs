//@ edition: 2021
// The cast that would give the hidden type is not one that the language has.
pub fn counter() -> impl Copy {
    str::len as fn(&str) -> u8
    //~ error E0605: non-primitive cast: `for<'a> fn(&'a str) -> usize {str::<impl str>::len}` as `for<'a> fn(&'a str) -> u8`
}

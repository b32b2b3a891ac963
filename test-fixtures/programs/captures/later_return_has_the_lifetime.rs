//@ edition: 2021
// The first value that is returned is `'static`, and the second is not.
pub fn label(given: Option<&str>) -> impl AsRef<str> {
    //~ error[next] E0700: hidden type for `impl AsRef<str>` captures lifetime that does not appear in bounds
    let Some(given) = given else {
        return "none";
    };
    given
    //~ error[old] E0700: hidden type for `impl AsRef<str>` captures lifetime that does not appear in bounds
}

//@ edition: 2021
// The lifetimes bound in a function pointer need no capturing.
pub fn trimmer() -> impl Copy {
    //              ^ hidden: for<'a> fn(&'a str) -> &'a str
    str::trim as fn(&str) -> &str
}

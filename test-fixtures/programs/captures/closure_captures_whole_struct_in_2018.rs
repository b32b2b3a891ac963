//@ edition: 2018
// In this edition a closure captures the whole struct, and with it a lifetime.
pub struct Rule<'a> {
    pub name: &'a str,
    pub limit: u8,
}

pub fn check(rule: Rule<'_>) -> impl Fn(u8) -> bool {
    //~ error[next] E0700: hidden type for `impl Fn(u8) -> bool` captures lifetime that does not appear in bounds
    move |value| value < rule.limit
    //~ error[old] E0700: hidden type for `impl Fn(u8) -> bool` captures lifetime that does not appear in bounds
}

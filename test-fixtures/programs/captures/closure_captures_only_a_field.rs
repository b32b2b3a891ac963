//@ edition: 2021
// A `move` closure copies one field out of an argument, and so holds no reference.
pub struct Rule<'a> {
    pub name: &'a str,
    pub limit: u8,
}

pub fn check(rule: Rule<'_>) -> impl Fn(u8) -> bool {
    //                          ^ hidden: {closure@10:5}
    move |value| value < rule.limit
}

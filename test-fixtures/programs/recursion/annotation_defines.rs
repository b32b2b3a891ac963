//@ edition: 2021
// A `let` with a type is the only use that names the hidden type.
pub fn retry(again: bool) -> impl Copy {
    //                       ^ hidden: u16
    if again {
        let _status: u16 = retry(false);
    }
    retry(again)
}

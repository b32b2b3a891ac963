//@ edition: 2021
// A diverging arm takes the type of the other.
pub fn parsed(text: &str) -> impl Copy {
    //                       ^ hidden: i16
    match text.parse::<i16>() {
        Err(_) => panic!("not a number"),
        Ok(number) => number,
    }
}

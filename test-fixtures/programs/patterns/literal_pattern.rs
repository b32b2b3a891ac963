//@ edition: 2021
// A recursive result is matched against a character literal.
pub fn grade(score: u8) -> impl Copy {
    //                     ^ hidden: char
    if score > 100 {
        if let 'a' = grade(100) {
            println!("capped");
        }
    }
    'a'
}

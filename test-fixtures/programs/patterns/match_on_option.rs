//@ edition: 2021
// A recursive result is matched against the variants of its hidden type.
pub fn parent(n: u32) -> impl Sized {
    //                   ^ hidden: Option<u32>
    if n > 1 {
        match parent(n / 2) {
            Some(_) => {}
            None => println!("root"),
        }
    }
    n.checked_sub(1)
}

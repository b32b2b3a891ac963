//@ edition: 2021
// A reference to a recursive result is passed as a `&str`, which only the hidden type allows.
fn shout(_text: &str) {}

pub fn echo(times: u8) -> impl Sized {
    //                    ^ hidden[next]: String
    if times == 0 {
        return String::from("hey");
    }
    shout(&echo(times - 1));
    //~ error[old] E0308: mismatched types
    String::new()
}

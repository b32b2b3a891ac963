//@ edition: 2021
// Dropping `Send` relates the trait's arguments, and so may define an opaque.
pub trait Tagged<T> {}

pub fn untag(sendable: Box<dyn Tagged<char> + Send>) -> Box<dyn Tagged<impl Copy>> {
    //                                                                 ^ hidden: char
    if false {
        let mut again = untag(sendable);
        again = spare();
        return again;
    }
    plain()
}

fn spare() -> Box<dyn Tagged<char> + Send> {
    loop {}
}

fn plain() -> Box<dyn Tagged<char>> {
    loop {}
}

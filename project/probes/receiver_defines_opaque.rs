pub struct Wrapper<T>(T);

impl Wrapper<u8> {
    fn of_byte(self) {}
}

pub fn opaque(is_done: bool) -> impl Sized {
    if !is_done {
        Wrapper(opaque(true)).of_byte();
    }
    0u8
}

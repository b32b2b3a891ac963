pub fn opaque<'a>(outer: &'a u8, is_done: bool) -> impl Sized + 'a {
    if !is_done {
        let local = 0;
        let _: &u8 = opaque(&local, true);
    }
    outer
}

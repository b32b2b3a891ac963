pub fn opaque(is_done: bool) -> impl Clone {
    if !is_done {
        let _ = opaque(true).clone();
    }
    0u8
}

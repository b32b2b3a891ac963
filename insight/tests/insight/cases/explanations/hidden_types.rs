fn digits() -> /*^*/impl Iterator<Item = u8> {
    0..10
}

fn unresolved() -> /*^*/impl Sized {
    frobnicate()
}

fn /*^*/plain() {}

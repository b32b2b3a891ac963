fn counter(n: u32) -> impl std::ops::Deref<Target = u32> {
    let value = if n == 0 { 0 } else { */*^*/counter(n - 1) + 1 };
    Box::new(value)
}

fn spawn(_task: impl Send) {}

fn job(n: u8) -> impl Sized {
    /*^*/spawn(job(n - 1));
    n
}

fn hands_over_a_pointer() {
    /*^*/spawn(pointer());
}

fn pointer() -> impl Sized {
    std::ptr::null::<u8>()
}

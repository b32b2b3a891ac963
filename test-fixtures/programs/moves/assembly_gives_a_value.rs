//@ edition: 2021
// An output of inline assembly initializes its variable.
pub async fn register() -> usize {
    let value: usize;
    unsafe { std::arch::asm!("/* {0} */", out(reg) value) };
    async { value }.await
}

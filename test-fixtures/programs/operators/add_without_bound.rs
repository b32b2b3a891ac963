//@ edition: 2021
// Only the hidden type, which is already known, supports `+`.
pub fn total(n: u32) -> impl Copy {
    //                  ^ hidden[next]: u32
    if n == 0 {
        return 0u32;
    }
    let _sum = total(n - 1) + n;
    //~ error[old] E0369: cannot add `u32` to `impl Copy`
    n
}

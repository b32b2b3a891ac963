//@ edition: 2021
// A recursive result and a value of the hidden type are elements of one `Vec`.
pub fn sample(n: u8) -> impl Copy {
    //                  ^ hidden: f32
    if n > 0 {
        let _both = vec![sample(n - 1), 0.5f32];
    }
    1.0f32
}

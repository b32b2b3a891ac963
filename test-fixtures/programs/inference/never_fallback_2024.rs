//@ edition: 2024
// In this edition a diverging body falls back to `!`.
pub fn unfinished() -> impl Sized {
    //                 ^ hidden: !
    unimplemented!()
}

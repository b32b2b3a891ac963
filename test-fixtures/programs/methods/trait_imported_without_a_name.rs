//@ edition: 2021
// A block brings a trait into scope `as _`.
mod units {
    pub trait Double: Sized {
        fn double(self) -> (Self, u8) {
            (self, 2)
        }
    }
    impl Double for char {}
}

pub fn pair() -> impl Sized {
    //           ^ hidden: (char, u8)
    use units::Double as _;
    'a'.double()
}

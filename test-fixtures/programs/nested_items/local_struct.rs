//@ edition: 2021
// The hidden type and its impl are declared inside the body.
pub fn forever(value: u8) -> impl Iterator<Item = u8> {
    //                       ^ hidden: forever::Forever
    struct Forever(u8);

    impl Iterator for Forever {
        type Item = u8;

        fn next(&mut self) -> Option<u8> {
            Some(self.0)
        }
    }

    Forever(value)
}

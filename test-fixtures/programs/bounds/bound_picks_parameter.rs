//@ edition: 2021
// The opaque's one `Into` bound picks the target type, where the hidden type has many.
fn convert<Target>(value: impl Into<Target>) -> Target {
    value.into()
}

pub fn small(n: u8) -> impl Into<u32> {
    //                 ^ hidden: u8
    if n > 0 {
        let _converted = convert(small(n - 1));
    }
    n
}

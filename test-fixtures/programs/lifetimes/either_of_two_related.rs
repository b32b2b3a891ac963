//@ edition: 2024
// Either of two references is returned, so the hidden type has the shorter lifetime.
pub fn pick<'long: 'short, 'short>(long: &'long u8, short: &'short u8, first: bool) -> impl Copy {
    //                                                                                 ^ hidden: &'short u8
    if first { long } else { short }
}

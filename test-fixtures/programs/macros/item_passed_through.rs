//@ edition: 2021
// A function with an opaque passes through a macro unchanged.
macro_rules! items {
    ($($item:item)*) => { $($item)* };
}

items! {
    pub fn flags() -> impl IntoIterator<Item = bool> {
        //            ^ hidden: [bool; 2]
        [true, false]
    }
}

//@ edition: 2021
// A variable made by a macro does not shadow the one that is returned.
macro_rules! shadow {
    () => {
        let value = "inner";
    };
}

pub fn outer() -> impl Copy {
    //            ^ hidden: u8
    let value = 1u8;
    shadow!();
    value
}

//@ edition: 2021
// A closure in the body holds a defining use of the enclosing function's opaque.
pub fn limit(strict: bool) -> impl Copy {
    //                        ^ hidden: u16
    let relaxed = || -> u16 { limit(false) };
    if strict { relaxed() / 2 } else { 500 }
}

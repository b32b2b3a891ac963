//@ edition: 2021
// The receiver is a reference to a recursive result whose hidden type is not yet known.
pub trait Shape {
    fn area(&self) -> u32;
}

impl Shape for u32 {
    fn area(&self) -> u32 {
        self * self
    }
}

pub fn grown(steps: u32) -> impl Shape {
    //                      ^ hidden: u32
    if steps == 0 {
        std::process::abort();
    }
    let smaller = &grown(steps - 1);
    smaller.area() + 1
}

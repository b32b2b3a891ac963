//@ edition: 2021
// A recursive result is passed to a function that takes the hidden type.
fn extend(mut path: Vec<u8>, step: u8) -> Vec<u8> {
    path.push(step);
    path
}

pub fn route(steps: u8) -> impl Sized {
    //                     ^ hidden: Vec<u8>
    if steps > 0 { extend(route(steps - 1), steps) } else { Vec::new() }
}

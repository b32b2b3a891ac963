//@ edition: 2021
// A function wraps its own recursive result, so the hidden type would have to contain itself.
use std::fmt::Debug;

#[derive(Debug)]
pub struct Reply<T> {
    pub depth: u8,
    pub quoted: Option<Box<T>>,
}

pub fn thread(depth: u8) -> impl Debug {
    //~ error[next] E0275: overflow evaluating the requirement `impl Debug == _`
    let quoted = (depth > 0).then(|| Box::new(thread(depth - 1)));
    //~ error[next] E0282: type annotations needed
    //~ error[next] E0275: overflow evaluating the requirement `impl Debug == _`
    Reply { depth, quoted }
    //~ error[old] E0720: cannot resolve opaque type
}

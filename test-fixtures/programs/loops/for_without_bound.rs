//@ edition: 2021
// Only the hidden type, which is already known, can be looped over.
pub fn layers(depth: u8) -> impl Sized {
    //                      ^ hidden[next]: Vec<u8>
    if depth == 0 {
        return vec![0u8];
    }
    for _layer in layers(depth - 1) {}
    //~ error[old] E0277: `impl Sized` is not an iterator
    vec![depth]
}

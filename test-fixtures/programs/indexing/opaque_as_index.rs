//@ edition: 2021
// A recursive result is used as an index into a slice.
pub fn follow(links: &[usize], steps: u8) -> impl Copy {
    //                                       ^ hidden[next]: usize
    if steps == 0 {
        return 0usize;
    }
    links[follow(links, steps - 1)]
    //~ error[old] E0277: the type `[usize]` cannot be indexed by `impl Copy`
}

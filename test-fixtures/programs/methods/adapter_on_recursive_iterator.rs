//@ edition: 2021
// Adapters are called on a recursive result through its `Iterator` bound, before the hidden type is known.
pub fn doubles(n: u32) -> impl Iterator<Item = u32> {
    //                    ^ hidden: IntoIter<u32>
    let earlier: Vec<u32> = if n == 0 { vec![1] } else { doubles(n - 1).map(|x| x * 2).collect() };
    earlier.into_iter()
}

//@ edition: 2021
// A `for` loop runs over a recursive result before the hidden type is known.
pub fn countdown(from: u32) -> impl Iterator<Item = u32> {
    //                         ^ hidden: IntoIter<u32>
    let mut all = vec![from];
    if from > 0 {
        for step in countdown(from - 1) {
            all.push(step);
        }
    }
    all.into_iter()
}

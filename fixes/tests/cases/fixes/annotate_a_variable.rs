pub fn row(n: usize) -> impl std::ops::Index<usize, Output = u64> {
    let mut cells = vec![1u64; n + 1];
    if n > 1 {
        let above = row(n - 1);
        cells[1] = above[0] + above[1];
    }
    cells
}

//@ edition: 2021
// The hidden type comes from the value of a labelled `break`.
pub fn first_gap(rows: &[Vec<u8>]) -> impl Copy {
    //                                ^ hidden: (usize, usize)
    let mut at = 0;
    'rows: loop {
        for (column, cell) in rows[at].iter().enumerate() {
            if *cell == 0 {
                break 'rows (at, column);
            }
        }
        at += 1;
    }
}

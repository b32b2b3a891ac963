//! Markdown tables of figures.

/// Prints the head of a table whose first column names a row and whose other columns are figures.
pub fn print_head(columns: &[&str]) {
    print_row(columns);
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

pub fn print_row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

/// Rounds down, so that 100% means all.
pub fn share(part: usize, whole: usize) -> String {
    match (part * 1000).checked_div(whole) {
        Some(per_mille) => format!("{part} ({}.{}%)", per_mille / 10, per_mille % 10),
        None => "–".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_round_down() {
        assert_eq!([share(9999, 10000), share(3, 3), share(0, 0)], ["9999 (99.9%)", "3 (100.0%)", "–"]);
    }
}

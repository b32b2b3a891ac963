//! Lines and columns, as rustc counts them.

use std::sync::Arc;

/// Where each line of a text starts.
pub struct Lines {
    text: Arc<str>,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: Arc<str>) -> Lines {
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(&text).len();
        let starts = [first].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Lines { text, starts }
    }

    /// The line and the column in characters, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        (self.line(offset) + 1, self.before(offset).chars().count() + 1)
    }

    /// What stands before `offset` on its line.
    pub fn before(&self, offset: usize) -> &str {
        self.text.get(self.starts[self.line(offset)]..offset).unwrap_or_default()
    }

    pub fn ending(&self) -> &'static str {
        if self.starts.get(1).is_some_and(|&second| self.text[..second].ends_with("\r\n")) { "\r\n" } else { "\n" }
    }

    /// That of the line which holds `offset`.
    pub fn indentation(&self, offset: usize) -> &str {
        indentation(&self.text[self.starts[self.line(offset)]..])
    }

    /// One level of indentation: that of the first line inside a block that opens at the margin.
    pub fn indent_level(&self) -> &str {
        let mut pairs = self.text.lines().zip(self.text.lines().skip(1));
        let opens = |line: &str| indentation(line).is_empty() && line.trim_end().ends_with('{');
        let inside = pairs.find(|&(outer, inner)| opens(outer) && !indentation(inner).is_empty());
        inside.map_or("    ", |(_, inner)| indentation(inner))
    }

    fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1)
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

//! Between byte offsets, which `opaque-insight` uses, and the lines and columns that people and editors use.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use dashmap::DashMap;
use opaque_insight::Workspace;
use ropey::Rope;
use tower_lsp::lsp_types::{self as lsp, Position};

use crate::paths;

pub const BOM: char = '\u{feff}';

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
    Char,
}

/// A file's text. Cheap to clone. Places outside it are moved to the nearest place inside.
#[derive(Clone, Debug)]
pub struct Text {
    rope: Rope,
    /// The length of a BOM that offsets count and columns do not.
    hidden_prefix: usize,
}

impl Text {
    /// Text from an editor, whose columns count all that it sent.
    pub fn of_buffer(text: &str) -> Self {
        Self { rope: Rope::from_str(text), hidden_prefix: 0 }
    }

    /// Text from disk. Neither editors nor rustc give its BOM a column.
    pub fn of_file(text: &str) -> Self {
        let visible = text.strip_prefix(BOM).unwrap_or(text);
        Self { rope: Rope::from_str(visible), hidden_prefix: text.len() - visible.len() }
    }

    pub fn position(&self, offset: usize, unit: Unit) -> Position {
        let char = self.char_of(offset);
        let line = self.rope.char_to_line(char);
        let before = self.rope.slice(self.rope.line_to_char(line)..char);
        let column = match unit {
            Unit::Utf8 => before.len_bytes(),
            Unit::Utf16 => before.len_utf16_cu(),
            Unit::Char => before.len_chars(),
        };
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, range: &Range<usize>, unit: Unit) -> lsp::Range {
        lsp::Range::new(self.position(range.start, unit), self.position(range.end, unit))
    }

    pub fn offset(&self, position: Position, unit: Unit) -> usize {
        self.hidden_prefix + self.rope.char_to_byte(self.char_at(position, unit))
    }

    pub fn offsets(&self, range: lsp::Range, unit: Unit) -> Range<usize> {
        let (start, end) = (self.offset(range.start, unit), self.offset(range.end, unit));
        start.min(end)..start.max(end)
    }

    pub fn replace(&mut self, range: lsp::Range, unit: Unit, text: &str) {
        let Range { start, end } = self.offsets(range, unit);
        let chars = self.char_of(start)..self.char_of(end);
        self.rope.remove(chars.clone());
        self.rope.insert(chars.start, text);
    }

    /// The identifier or keyword that the character at `offset` belongs to.
    pub fn word_at(&self, offset: usize) -> Option<Range<usize>> {
        let is_in_word = |char: &char| char.is_alphanumeric() || *char == '_';
        let at = self.char_of(offset);
        let end = at + self.rope.chars_at(at).take_while(is_in_word).count();
        let start = at - self.rope.chars_at(at).reversed().take_while(is_in_word).count();
        let offset_of = |char| self.hidden_prefix + self.rope.char_to_byte(char);
        (end > at).then(|| offset_of(start)..offset_of(end))
    }

    /// Whether the file at `path` holds this text, a BOM aside.
    pub fn is_saved_at(&self, path: &Path) -> bool {
        std::fs::read_to_string(path)
            .is_ok_and(|saved| self.rope == saved || self.rope == saved.trim_start_matches(BOM))
    }

    pub fn contents(&self) -> String {
        String::from(&self.rope)
    }

    fn char_of(&self, offset: usize) -> usize {
        self.rope.byte_to_char(offset.saturating_sub(self.hidden_prefix).min(self.rope.len_bytes()))
    }

    fn char_at(&self, position: Position, unit: Unit) -> usize {
        let Some(line) = self.rope.get_line(position.line as usize) else { return self.rope.len_chars() };
        let line_break = line.chars_at(line.len_chars()).reversed().take_while(|char| matches!(char, '\r' | '\n'));
        let line = line.slice(..line.len_chars() - line_break.count());
        let column = position.character as usize;
        let chars = match unit {
            Unit::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Unit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Unit::Char => column.min(line.len_chars()),
        };
        self.rope.line_to_char(position.line as usize) + chars
    }
}

/// The files that one answer names, each indexed once.
pub struct Sources<'a> {
    workspace: Option<&'a Workspace>,
    indexed: RefCell<HashMap<PathBuf, Option<Text>>>,
}

/// The workspace hands out one allocation for as long as a local file is unchanged.
fn indexed(contents: Arc<str>) -> Text {
    const REMEMBERED: usize = 8;
    thread_local!(static LATEST: RefCell<VecDeque<(Arc<str>, Text)>> = RefCell::default());
    LATEST.with_borrow_mut(|latest| {
        let known = latest.iter().find(|(known, _)| Arc::ptr_eq(known, &contents)).map(|(_, text)| text.clone());
        known.unwrap_or_else(|| {
            let text = Text::of_file(&contents);
            latest.truncate(REMEMBERED - 1);
            latest.push_front((contents, text.clone()));
            text
        })
    })
}

impl<'a> Sources<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace: Some(workspace), indexed: RefCell::default() }
    }

    pub fn on_disk() -> Self {
        Self { workspace: None, indexed: RefCell::default() }
    }

    pub fn contents(&self, path: &Path) -> Option<Arc<str>> {
        match self.workspace {
            Some(workspace) => workspace.text(path),
            None => std::fs::read_to_string(path).ok().map(Arc::from),
        }
    }

    pub fn text(&self, path: &Path) -> Option<Text> {
        self.indexed.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.index(path)).clone()
    }

    fn index(&self, path: &Path) -> Option<Text> {
        // Most answers link into the same few files, which would take longer to index than the answer took.
        static OF_STD: LazyLock<DashMap<PathBuf, (SystemTime, Text)>> = LazyLock::new(DashMap::new);
        let read = || self.contents(path).map(indexed);
        let Some(written) = paths::is_std(path).then(|| path.metadata().ok()?.modified().ok()).flatten() else {
            return read();
        };
        if let Some(known) = OF_STD.get(path).filter(|known| known.0 == written) {
            return Some(known.1.clone());
        }
        let text = read()?;
        OF_STD.insert(path.to_owned(), (written, text.clone()));
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn columns_count_the_chosen_unit() {
        let text = Text::of_buffer("a\r\n🦀é\u{2028}x");
        let columns = [Unit::Utf8, Unit::Utf16, Unit::Char].map(|unit| text.position(12, unit));
        assert_eq!(columns, [Position::new(1, 9), Position::new(1, 4), Position::new(1, 3)]);
    }

    #[test]
    fn a_bom_on_disk_has_no_column() {
        let text = Text::of_file("\u{feff}fn f");
        assert_eq!(text.position(6, Unit::Char), Position::new(0, 3));
        assert_eq!(text.offset(Position::new(0, 3), Unit::Char), 6);
    }

    #[test]
    fn places_outside_move_inside() {
        let text = Text::of_buffer("ab\r\n🦀");
        assert_eq!(text.offset(Position::new(0, 99), Unit::Utf16), 2);
        assert_eq!(text.offset(Position::new(1, 1), Unit::Utf16), 4);
        assert_eq!(text.offset(Position::new(u32::MAX, u32::MAX), Unit::Utf8), 8);
    }

    #[test]
    fn words_are_found_from_any_of_their_characters() {
        let text = Text::of_buffer("-> größe_1<T>");
        assert_eq!([3, 5, 11].map(|offset| text.word_at(offset)), [Some(3..12), Some(3..12), Some(3..12)]);
        assert_eq!([2, 12].map(|offset| text.word_at(offset)), [None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_edit_by_position_is_the_edit_by_offset(
            parts in prop::array::uniform4("(a|é|🦀|\u{2028}|\n|\r\n){0,8}"),
            unit in prop::sample::select(&[Unit::Utf8, Unit::Utf16, Unit::Char][..]),
        ) {
            let [before, old, after, new] = parts;
            let mut text = Text::of_buffer(&format!("{before}{old}{after}"));
            text.replace(text.range(&(before.len()..before.len() + old.len()), unit), unit, &new);
            prop_assert_eq!(text.contents(), format!("{before}{new}{after}"));
        }
    }
}

//! Edits made one after another, kept as one set against the text before the first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use opaque_insight::{Edit, Span};

/// For each file, in order and apart from each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Patch(BTreeMap<PathBuf, Vec<Change>>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Change {
    old: Range<usize>,
    text: String,
}

impl Patch {
    /// Adds edits of the patched text. `None` if they overlap each other.
    pub(crate) fn then(&self, edits: &[Edit]) -> Option<Patch> {
        let mut edits: Vec<&Edit> = edits.iter().collect();
        edits.sort_by_key(|edit| (&edit.span.path, edit.span.range.start, edit.span.range.end));
        let overlap = |pair: &[&Edit]| {
            pair[0].span.path == pair[1].span.path && pair[0].span.range.end > pair[1].span.range.start
        };
        if edits.windows(2).any(overlap) {
            return None;
        }
        let mut patch = self.clone();
        edits.into_iter().rev().for_each(|edit| patch.add(edit));
        Some(patch)
    }

    fn add(&mut self, Edit { span: Span { path, range }, text }: &Edit) {
        let placed = self.placed(path);
        let first = placed.partition_point(|new| new.end < range.start);
        let end = placed.partition_point(|new| new.start <= range.end);
        let mut merged = Change { old: self.back(path, range.start)..self.back(path, range.end), text: text.clone() };
        let changes = self.0.entry(path.clone()).or_default();
        if first < end && placed[first].start <= range.start {
            merged.old.start = changes[first].old.start;
            merged.text.insert_str(0, &changes[first].text[..range.start - placed[first].start]);
        }
        if first < end && range.end <= placed[end - 1].end {
            merged.old.end = changes[end - 1].old.end;
            merged.text += &changes[end - 1].text[range.end - placed[end - 1].start..];
        }
        changes.splice(first..end, [merged]);
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub(crate) fn applied(&self, path: &Path, text: &str) -> String {
        let mut text = text.to_owned();
        self.changes(path).iter().rev().for_each(|change| text.replace_range(change.old.clone(), &change.text));
        text
    }

    pub(crate) fn edits(&self) -> Vec<Edit> {
        let of_file = |path| self.changes(path).iter().map(move |it| edit_in(path, it.old.clone(), &it.text));
        self.files().flat_map(|path| of_file(path)).collect()
    }

    /// Where the changes are in the patched text.
    pub(crate) fn spans(&self) -> Vec<Span> {
        self.files()
            .flat_map(|path| self.placed(path).into_iter().map(|range| Span { path: path.clone(), range }))
            .collect()
    }

    /// As [`Self::spans`], for those that stem from `edits`.
    pub(crate) fn spans_of(&self, edits: &[Edit]) -> Vec<Span> {
        let of_edit = |Edit { span: Span { path, range }, .. }: &Edit| {
            let nth = self.changes(path).partition_point(|change| change.old.end < range.end);
            Some(Span { path: path.clone(), range: self.placed(path).get(nth)?.clone() })
        };
        edits.iter().filter_map(of_edit).collect()
    }

    /// Where an offset is after the patch. One inside a change goes to its start.
    pub(crate) fn forward(&self, path: &Path, offset: usize) -> usize {
        moved(offset, self.changes(path).iter().map(|change| change.old.clone()).zip(self.placed(path)))
    }

    /// The inverse of [`Self::forward`].
    pub(crate) fn back(&self, path: &Path, offset: usize) -> usize {
        moved(offset, self.placed(path).into_iter().zip(self.changes(path).iter().map(|change| change.old.clone())))
    }

    pub(crate) fn span_back(&self, Span { path, range }: &Span) -> Span {
        Span { path: path.clone(), range: self.back(path, range.start)..self.back(path, range.end) }
    }

    fn changes(&self, path: &Path) -> &[Change] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    fn placed(&self, path: &Path) -> Vec<Range<usize>> {
        let (mut old_end, mut new_end) = (0, 0);
        let place = |change: &Change| {
            let start = new_end + (change.old.start - old_end);
            (old_end, new_end) = (change.old.end, start + change.text.len());
            start..new_end
        };
        self.changes(path).iter().map(place).collect()
    }
}

fn edit_in(path: &Path, range: Range<usize>, text: impl Into<String>) -> Edit {
    Edit { span: Span { path: path.to_owned(), range }, text: text.into() }
}

fn moved(offset: usize, changes: impl Iterator<Item = (Range<usize>, Range<usize>)>) -> usize {
    match changes.take_while(|(from, _)| from.start <= offset).last() {
        Some((from, to)) if offset < from.end => to.start,
        Some((from, to)) => to.end + (offset - from.end),
        None => offset,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_does_what_its_edits_did_in_turn() {
        let (path, original) = (Path::new("a.rs"), "0123456789abcdefghij");
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut patch, mut text) = (Patch::default(), original.to_owned());
            for _ in 0..4 {
                let mut ends: Vec<usize> = (0..2 * random.usize(1..4)).map(|_| random.usize(..=text.len())).collect();
                ends.sort_unstable();
                let new_text =
                    |random: &mut fastrand::Rng| (0..random.usize(..4)).map(|_| random.uppercase()).collect();
                let edits: Vec<Edit> = ends
                    .chunks(2)
                    .map(|ends| edit_in(path, ends[0]..ends[1], String::clone(&new_text(&mut random))))
                    .collect();
                edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range.clone(), &edit.text));
                patch = patch.then(&edits).unwrap();
                assert_eq!(patch.applied(path, original), text, "seed {seed}");
            }
            for (offset, kept) in text.char_indices().filter(|(_, char)| !char.is_uppercase()) {
                let old = original.find(kept).unwrap();
                assert_eq!((patch.back(path, offset), patch.forward(path, old)), (old, offset), "seed {seed}");
            }
        }
    }

    #[test]
    fn overlapping_edits_make_no_patch() {
        let edits = [0..2, 1..3].map(|range| edit_in(Path::new("a.rs"), range, "x"));
        assert_eq!(Patch::default().then(&edits), None);
    }
}

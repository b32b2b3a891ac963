//! Which file is checked next, and what has been found in each.
//!
//! After a change come the open files, then the files that name what was edited, and after a longer quiet all the rest.
//! A check finds diagnostics for other files too, on guilty lines, so a file shows what several checks have found.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tower_lsp::lsp_types::Diagnostic;

use super::bodies::Bodies;
use super::diagnostics;

#[derive(Default)]
pub struct Checks {
    /// By the file that was checked. Each is beside the file that it stands in.
    found: BTreeMap<PathBuf, Vec<(PathBuf, Diagnostic)>>,
    coverage: BTreeMap<PathBuf, Bodies>,
    /// The open files, and those that blame a line in one.
    urgent: VecDeque<PathBuf>,
    /// Each edited file as it was when its dependents were last looked for.
    before_edits: BTreeMap<PathBuf, Arc<str>>,
    dependents: VecDeque<PathBuf>,
    is_sweep_due: bool,
    unswept: BTreeSet<PathBuf>,
    /// The files that may show something else than the editor was last told.
    untold: BTreeSet<PathBuf>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Chore {
    Check(PathBuf),
    /// Files that are not open, on every core.
    CheckClosed(Vec<PathBuf>),
    FindDependents,
    BeginSweep,
}

impl Checks {
    /// `open` has the most recently edited file first. `closed_too` is whether the other files get diagnostics.
    pub fn start_over(&mut self, open: &[PathBuf], closed_too: bool) {
        if !closed_too {
            let closed: Vec<PathBuf> = self.found.keys().filter(|path| !open.contains(path)).cloned().collect();
            closed.iter().for_each(|path| self.record(path, Vec::new()));
            self.untold.extend(self.found.values().flatten().map(|(path, _)| path.clone()));
            self.coverage.retain(|path, _| open.contains(path));
            self.before_edits.clear();
            self.dependents.clear();
        }
        let mut seen = BTreeSet::new();
        let with_its_blamers = |path: &PathBuf| [path.clone()].into_iter().chain(self.blaming(path));
        self.urgent = open.iter().flat_map(with_its_blamers).filter(|path| seen.insert(path.clone())).collect();
        let troubled = self.found.keys().filter(|path| !seen.contains(*path) && !self.dependents.contains(path));
        self.dependents.extend(troubled.cloned().collect::<Vec<_>>());
        (self.is_sweep_due, self.unswept) = (true, BTreeSet::new());
    }

    pub fn check_soon(&mut self, path: PathBuf) {
        self.urgent.push_back(path);
    }

    pub fn note_edit(&mut self, path: &Path, before: Arc<str>) {
        self.before_edits.entry(path.to_owned()).or_insert(before);
    }

    /// It stays the next until its result is given.
    pub fn next(&self) -> Option<Chore> {
        let check = |path: Option<&PathBuf>| path.cloned().map(Chore::Check);
        check(self.urgent.front())
            .or((!self.before_edits.is_empty()).then_some(Chore::FindDependents))
            .or_else(|| check(self.dependents.front()))
            .or_else(|| (!self.unswept.is_empty()).then(|| Chore::CheckClosed(self.unswept.iter().cloned().collect())))
            .or(self.is_sweep_due.then_some(Chore::BeginSweep))
    }

    pub fn has_urgent_work(&self) -> bool {
        !self.urgent.is_empty()
    }

    pub fn record(&mut self, checked: &Path, found: Vec<(PathBuf, Diagnostic)>) {
        self.urgent.retain(|path| path != checked);
        self.dependents.retain(|path| path != checked);
        self.unswept.remove(checked);
        let earlier = self.found.remove(checked).unwrap_or_default();
        self.untold.extend(earlier.iter().chain(&found).map(|(path, _)| path.clone()).chain([checked.to_owned()]));
        if !found.is_empty() {
            self.found.insert(checked.to_owned(), found);
        }
    }

    pub fn record_coverage(&mut self, checked: &Path, bodies: Bodies) {
        self.coverage.insert(checked.to_owned(), bodies);
    }

    /// The bodies checked and skipped, in the files that have been looked at.
    pub fn coverage(&self) -> Bodies {
        Bodies::of_all(self.coverage.values())
    }

    /// What differs in each edited file, as a range of its present text.
    pub fn edits(&self, text_of: impl Fn(&Path) -> Option<Arc<str>>) -> Vec<(PathBuf, Range<usize>)> {
        let edit = |(path, before): (&PathBuf, &Arc<str>)| Some((path.clone(), difference(before, &text_of(path)?)?));
        self.before_edits.iter().filter_map(edit).collect()
    }

    pub fn set_dependents(&mut self, nearest_first: Vec<PathBuf>) {
        self.before_edits.clear();
        self.dependents.retain(|path| !nearest_first.contains(path));
        self.dependents = nearest_first.into_iter().chain(self.dependents.drain(..)).collect();
    }

    pub fn begin_sweep(&mut self, files: Vec<PathBuf>, open: &[PathBuf]) {
        self.coverage.retain(|path, _| files.contains(path) || open.contains(path));
        (self.is_sweep_due, self.unswept) = (false, files.into_iter().collect());
    }

    /// The other files whose problems have a guilty line in this one.
    pub fn blaming(&self, path: &Path) -> Vec<PathBuf> {
        let blames = |(checked, found): &(&PathBuf, &Vec<(PathBuf, Diagnostic)>)| {
            *checked != path && found.iter().any(|it| it.0 == path)
        };
        self.found.iter().filter(blames).map(|(checked, _)| checked.clone()).collect()
    }

    /// What each file now shows. One that waits for an urgent check is kept back, for its places may have moved.
    pub fn take_news(&mut self) -> Vec<(PathBuf, Vec<Diagnostic>)> {
        let is_waiting =
            |path: &PathBuf| self.urgent.contains(path) || self.blaming(path).iter().any(|it| self.urgent.contains(it));
        let (waiting, ready): (BTreeSet<_>, BTreeSet<_>) = self.untold.iter().cloned().partition(is_waiting);
        self.untold = waiting;
        let shown = |path: PathBuf| {
            let here = self.found.values().flatten().filter(|it| it.0 == path).map(|it| it.1.clone());
            let merged = diagnostics::merged(here);
            (path, merged)
        };
        ready.into_iter().map(shown).collect()
    }
}

/// The stretch of `after` that is not the same as in `before`.
fn difference(before: &str, after: &str) -> Option<Range<usize>> {
    let same_bytes = |old: &mut dyn Iterator<Item = char>, new: &mut dyn Iterator<Item = char>| -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(same, _)| same.len_utf8()).sum()
    };
    let prefix = same_bytes(&mut before.chars(), &mut after.chars());
    let suffix = same_bytes(&mut before[prefix..].chars().rev(), &mut after[prefix..].chars().rev());
    (before != after).then_some(prefix..after.len() - suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found_in(path: &str) -> (PathBuf, Diagnostic) {
        (path.into(), Diagnostic { message: format!("in {path}"), ..Diagnostic::default() })
    }

    fn news(checks: &mut Checks) -> Vec<(String, usize)> {
        checks.take_news().into_iter().map(|(path, shown)| (path.display().to_string(), shown.len())).collect()
    }

    #[test]
    fn an_edited_file_is_kept_back_until_those_that_blame_it_are_checked() {
        let mut checks = Checks::default();
        checks.record(Path::new("caller"), vec![found_in("caller"), found_in("callee")]);
        assert_eq!(news(&mut checks), [("callee".into(), 1), ("caller".into(), 1)]);

        checks.start_over(&["callee".into()], true);
        checks.record(Path::new("callee"), Vec::new());
        assert_eq!((news(&mut checks), checks.next()), (Vec::new(), Some(Chore::Check("caller".into()))));
        checks.record(Path::new("caller"), Vec::new());
        assert_eq!(news(&mut checks), [("callee".into(), 0), ("caller".into(), 0)]);
        assert_eq!(checks.next(), Some(Chore::BeginSweep));
    }

    #[test]
    fn a_difference_lies_between_characters() {
        assert_eq!(difference("aéb", "aèb"), Some(1..3));
        assert_eq!(difference("aaa", "aa"), Some(2..2));
        assert_eq!(difference("a", "a"), None);
    }
}

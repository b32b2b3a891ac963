//! A file that several crates include means something else in each, so it is checked in each.

use std::path::{Path, PathBuf};

use opaque_frontend::Focus;
use opaque_project::{Kind, MemberTarget};
use opaque_solver::CrateId;

use super::{Elsewhere, Session};
use crate::analysis::Analysis;
use crate::words::words;
use crate::{Cancelled, Coverage, Problem, Remark};

/// A crate, in terms that outlive its id. It is the same with and without `cfg(test)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Includer {
    name: String,
    pub(crate) root: PathBuf,
}

/// One answer for each crate that includes a file.
pub(crate) type ByCrate<T> = Vec<(Includer, T)>;

impl Session {
    /// Looks for the crates that include a file, beyond the first. Returns whether that changes how it is checked.
    pub(crate) fn find_includers(&mut self, path: &Path) -> Result<bool, Cancelled> {
        let includers = |cx: &Analysis<'_>| Vec::from_iter(includers(cx, path).into_iter().map(|it| it.0));
        let mut known = self.ask(Focus::File(path), includers)?;
        let selected = self.ask(Focus::Targets, |cx| {
            Vec::from_iter(cx.source.selected_crates().into_iter().map(|krate| includer(cx, krate).root))
        })?;
        let mut targets = self.project.workspace_targets();
        targets.retain(|target| !selected.contains(&target.root) && self.may_include(target, path));
        let mut found = Vec::new();
        for place in [Elsewhere::Targets].into_iter().chain(targets.into_iter().map(|it| Elsewhere::Root(it.root))) {
            let mut new = self.ask(place.focus(), includers)?;
            new.retain(|includer| !known.contains(includer));
            found.extend((!new.is_empty()).then_some(place));
            known.extend(new);
        }
        Ok(self.shared_files.insert(path.to_owned(), found.clone()).unwrap_or_default() != found)
    }

    /// Loading a target is slow, so one that was not selected must be open, or name the file in its root.
    fn may_include(&self, target: &MemberTarget, path: &Path) -> bool {
        let text = self.project.text(&target.root).unwrap_or_default();
        let names_its_path = path.file_name().is_some_and(|name| text.contains(&format!("{}\"", name.display())));
        let below = target.root.parent().and_then(|folder| path.strip_prefix(folder).ok());
        let module = below.and_then(|below| Path::new(below.iter().next()?).file_stem()?.to_str());
        let words = Vec::from_iter(words(&text).map(|it| it.1));
        let declares_its_module = module.is_some_and(|module| words.windows(2).any(|pair| pair == ["mod", module]));
        let is_open = self.project.is_overridden(&target.root) && target.kind != Kind::BuildScript;
        target.root != path && (is_open || names_its_path || declares_its_module)
    }

    pub(crate) fn ask_in_each_crate<T>(
        &mut self,
        focus: Focus<'_>,
        path: &Path,
        question: impl Fn(&Analysis<'_>) -> T,
    ) -> Result<ByCrate<T>, Cancelled> {
        let mut answers = self.ask(focus, |cx| in_each_crate(cx, path, &[], &question))?;
        self.ask_in_further_crates(path, &mut answers, question)?;
        Ok(answers)
    }

    /// Adds the answers of the crates that [`Self::find_includers`] found.
    pub(super) fn ask_in_further_crates<T>(
        &mut self,
        path: &Path,
        answers: &mut ByCrate<T>,
        question: impl Fn(&Analysis<'_>) -> T,
    ) -> Result<(), Cancelled> {
        for place in self.shared_files.get(path).cloned().unwrap_or_default() {
            let more = self.ask(place.focus(), |cx| in_each_crate(cx, path, answers, &question))?;
            answers.extend(more);
        }
        Ok(())
    }
}

/// Asks in each selected crate that includes a file, but for those that have `answered`.
pub(super) fn in_each_crate<T>(
    cx: &Analysis<'_>,
    path: &Path,
    answered: &[(Includer, T)],
    question: impl Fn(&Analysis<'_>) -> T,
) -> ByCrate<T> {
    let mut includers = includers(cx, path);
    // A file that is refused, or in no crate, gets an answer all the same.
    if includers.is_empty() && answered.is_empty() {
        return vec![(Includer::default(), question(cx))];
    }
    includers.retain(|(includer, _)| answered.iter().all(|(known, _)| known != includer));
    let ask = |(includer, krate)| (includer, question(&cx.with_source(&cx.source.seen_from(krate))));
    includers.into_iter().map(ask).collect()
}

fn includers(cx: &Analysis<'_>, path: &Path) -> ByCrate<CrateId> {
    let mut includers: ByCrate<CrateId> = Vec::new();
    for krate in cx.source.crates_of_file(path) {
        let includer = includer(cx, krate);
        if includers.iter().all(|(known, _)| *known != includer) {
            includers.push((includer, krate));
        }
    }
    includers
}

fn includer(cx: &Analysis<'_>, krate: CrateId) -> Includer {
    let info = cx.source.crate_info(krate);
    Includer { name: info.name, root: info.root_file.unwrap_or_default() }
}

/// The problems of all the crates. One that only some have says which. A body counts once, as skipped if any skips it.
pub(super) fn joined(checks: ByCrate<(Vec<Problem>, Coverage)>) -> (Vec<Problem>, Coverage) {
    let (mut problems, mut skipped, mut bodies) = (Vec::<Problem>::new(), Vec::new(), 0);
    let is_same = |one: &Problem, other: &Problem| (&one.span, &one.message) == (&other.span, &other.message);
    for (_, (own, coverage)) in &checks {
        let new = Vec::from_iter(own.iter().filter(|it| !problems.iter().any(|known| is_same(known, it))).cloned());
        for mut problem in new {
            let sharers = checks.iter().filter(|(_, (theirs, _))| theirs.iter().any(|it| is_same(it, &problem)));
            let names = Vec::from_iter(sharers.map(|(Includer { name, root }, _)| {
                format!("`{name}` ({})", root.file_name().unwrap_or_default().display())
            }));
            if names.len() < checks.len() {
                let text = format!("{} crates include this file, and this is so in {}", checks.len(), names.join(", "));
                problem.notes.push(Remark::new(text, None));
            }
            problems.push(problem);
        }
        skipped.extend(Vec::from_iter(coverage.skipped.iter().filter(|it| !skipped.contains(*it)).cloned()));
        bodies = bodies.max(coverage.checked + coverage.skipped.len());
    }
    (problems, Coverage { checked: bodies.saturating_sub(skipped.len()), skipped })
}

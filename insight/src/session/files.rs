//! The questions about whole files, which are shared among the cores.

use std::path::{Path, PathBuf};

use opaque_frontend::Focus;

use super::parts::{self, Answers};
use super::{Session, shared_files};
use crate::analysis::Analysis;
use crate::problems::{self, merged};
use crate::{
    Cancelled, CheckedFile, Coverage, FutureQuery, Futures, Opaque, Problem, coverage, describe, inside, levels,
};

/// Each list has its own copy of the trees that it shares with others.
const FILES_PER_LIST: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// What was opened: the file, or the selected targets of the selected packages.
    Target,
    File(&'a Path),
}

impl Session {
    pub(crate) fn files_of<'a>(&mut self, scope: Scope<'a>) -> Result<(Focus<'a>, Vec<PathBuf>), Cancelled> {
        match scope {
            Scope::File(path) => Ok((Focus::File(path), vec![path.to_owned()])),
            Scope::Target => Ok((Focus::Targets, self.project.files()?)),
        }
    }

    /// After a panic that nothing closer to it has caught, a file has a problem that says so.
    pub(crate) fn problems(&mut self, focus: Focus<'_>, files: &[PathBuf]) -> Result<Vec<Problem>, Cancelled> {
        let (checked, ending) = self.check(focus, files);
        ending.map(|()| merged(checked.into_iter().flat_map(|file| file.problems)))
    }

    pub(crate) fn problems_of(&mut self, scope: Scope<'_>) -> Result<Vec<Problem>, Cancelled> {
        self.files_of(scope).and_then(|(focus, files)| self.problems(focus, &files))
    }

    /// As [`Self::problems`], file by file and with their coverage. If it is cancelled, it gives the files that were done.
    pub(crate) fn check(&mut self, focus: Focus<'_>, files: &[PathBuf]) -> (Vec<CheckedFile>, Result<(), Cancelled>) {
        let check = |cx: &Analysis<'_>, file: &Path| {
            let (mut problems, coverage) = (problems::of_file(cx, file), coverage::of_file(cx, file));
            let skipped = coverage.skipped.iter().filter_map(Problem::of_skipped_body);
            problems.extend(skipped.filter_map(|it| levels::if_asked_for(cx, it)));
            (problems, coverage)
        };
        let Answers { parts, mut ending } = self
            .ask_in_parts(focus, files, |cx, file| shared_files::in_each_crate(cx, file, &[], |cx| check(cx, file)));
        let mut checked = Vec::new();
        for (found, path) in parts.into_iter().zip(files) {
            let (problems, coverage) = match found {
                Some(mut by_crate) => match self.ask_in_further_crates(path, &mut by_crate, |cx| check(cx, path)) {
                    Ok(()) => shared_files::joined(by_crate),
                    Err(cancelled) => {
                        ending = Err(cancelled);
                        continue;
                    }
                },
                None if ending.is_ok() => (vec![Problem::of_panic(path)], Coverage::default()),
                None => continue,
            };
            checked.push(CheckedFile { path: path.clone(), problems, coverage });
        }
        (checked, ending)
    }

    pub(crate) fn futures(&mut self, query: FutureQuery<'_>) -> Result<Futures, Cancelled> {
        let files = self.project.files()?;
        let parts = Vec::from_iter(files.chunks(FILES_PER_LIST));
        let found = self.ask_in_parts(Focus::Targets, &parts, |cx, part| inside::list(cx, part, query));
        Ok(inside::joined(found.unless_cancelled()?.into_iter().flatten()))
    }

    pub(crate) fn reveal(&mut self, scope: Scope<'_>, item: Option<&str>) -> Result<Vec<Opaque>, Cancelled> {
        let (focus, files) = self.files_of(scope)?;
        // Each part searches all files for callers, so there are few.
        let parts = Vec::from_iter(files.chunks(files.len().div_ceil(3 * parts::threads()).max(1)));
        let found =
            self.ask_in_parts(focus, &parts, |cx, part| describe::reveal(cx, part, &files, item)).unless_cancelled()?;
        let mut opaques: Vec<Opaque> = found.into_iter().flatten().flatten().collect();
        opaques.sort_by_cached_key(|opaque| opaque.span.order());
        Ok(opaques)
    }
}

//! The state that outlives a question, and the steps that bring it up to date for the next one.

pub(crate) mod parts;
mod shared_files;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use opaque_frontend::{Change, Focus, Project, Tables};
use opaque_typeck::Memory;
use rustc_hash::FxHashMap;

use self::parts::Answers;
use self::shared_files::Elsewhere;
use crate::analysis::Analysis;
use crate::problems::merged;
use crate::{Cancelled, CheckedFile, Coverage, Opaque, Options, Problem, Scope, Solver};

pub(crate) struct Session {
    pub(crate) project: Project,
    pub(crate) options: Options,
    /// What was opened, or the folder of the file that was.
    pub(crate) folder: PathBuf,
    pub(crate) memory: Memory,
    tables: Tables,
    shared_files: FxHashMap<PathBuf, Vec<Elsewhere>>,
}

impl Session {
    pub(crate) fn new(project: Project, options: Options, folder: &Path) -> Session {
        let (tables, memory, shared_files) = Default::default();
        Session { project, options, folder: folder.to_owned(), memory, tables, shared_files }
    }

    pub(crate) fn solver(&self) -> Solver {
        self.options.solver.unwrap_or(self.project.solver())
    }

    /// The solvers to run, old first.
    pub(crate) fn solvers(&self) -> Vec<Solver> {
        if self.options.compare_solvers { vec![Solver::Old, Solver::Next] } else { vec![self.solver()] }
    }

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
        let check = |cx: &Analysis<'_>, file: &Path| (cx.problems(file), cx.coverage(file));
        let Answers { parts, mut ending } =
            self.ask_in_parts(focus, files, |cx, file| cx.in_each_crate(file, &[], |cx| check(cx, file)));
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

    pub(crate) fn reveal(&mut self, scope: Scope<'_>, item: Option<&str>) -> Result<Vec<Opaque>, Cancelled> {
        let (focus, files) = self.files_of(scope)?;
        // Each part searches all files for callers, so there are few.
        let parts = Vec::from_iter(files.chunks(files.len().div_ceil(3 * parts::threads()).max(1)));
        let found = self.ask_in_parts(focus, &parts, |cx, part| cx.reveal(part, &files, item)).unless_cancelled()?;
        let mut opaques: Vec<Opaque> = found.into_iter().flatten().flatten().collect();
        opaques.sort_by_cached_key(|opaque| opaque.span.order());
        Ok(opaques)
    }

    /// A panic that nothing closer to it has caught gives the empty answer, so that must not mean "all is well".
    pub(crate) fn ask<T: Default>(
        &mut self,
        focus: Focus<'_>,
        question: impl FnOnce(&Analysis<'_>) -> T,
    ) -> Result<T, Cancelled> {
        let answer = catch_unwind(AssertUnwindSafe(|| {
            self.catch_up(focus)?;
            self.query(question)
        }));
        answer.unwrap_or_else(|_| Ok(T::default()))
    }

    fn query<T>(&self, question: impl FnOnce(&Analysis<'_>) -> T) -> Result<T, Cancelled> {
        self.tables.query(&self.project, |source| question(&Analysis::new(self, source)))
    }

    fn catch_up(&mut self, focus: Focus<'_>) -> Result<(), Cancelled> {
        match self.tables.catch_up(&mut self.project, focus)? {
            Change::Items { untouched } => self.memory.forget_all_but(&untouched),
            Change::Functions(names) => self.memory.forget_functions(names),
            Change::Bodies(edited) if edited.is_empty() => {}
            Change::Bodies(edited) => {
                // The change is reported only once, so if this is cut short, nothing may be remembered.
                let mut memory = std::mem::take(&mut self.memory);
                self.tables.query(&self.project, |source| memory.forget_changed_bodies(source.program(), &edited))?;
                self.memory = memory;
            }
        }
        Ok(())
    }
}

//! The state that outlives a question, and the steps that bring it up to date for the next one.

mod explain;
pub(crate) mod files;
pub(crate) mod parts;
mod shared_files;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use opaque_frontend::{Change, Focus, Project, Tables};
use opaque_typeck::Memory;
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::{Cancelled, Options};

pub(crate) struct Session {
    pub(crate) project: Project,
    pub(crate) options: Options,
    /// What was opened, or the folder of the file that was.
    pub(crate) folder: PathBuf,
    memory: Memory,
    tables: Tables,
    shared_files: FxHashMap<PathBuf, Vec<Elsewhere>>,
}

impl Session {
    pub(crate) fn new(project: Project, options: Options, folder: &Path) -> Session {
        let (tables, memory, shared_files) = Default::default();
        Session { project, options, folder: folder.to_owned(), memory, tables, shared_files }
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
        let Session { project, options, folder, memory, tables, .. } = self;
        tables.query(project, |source| question(&Analysis::new(source, project, options, folder, memory)))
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

/// Where to find more crates that include a file.
#[derive(Clone, PartialEq, Eq)]
enum Elsewhere {
    Targets,
    Root(PathBuf),
}

impl Elsewhere {
    fn focus(&self) -> Focus<'_> {
        match self {
            Elsewhere::Targets => Focus::Targets,
            // An offset, lest the tests in that file be loaded.
            Elsewhere::Root(root) => Focus::Offset(root, 0),
        }
    }
}

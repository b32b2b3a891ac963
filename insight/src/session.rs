//! The state that outlives a question.

mod explain;
pub(crate) mod files;
pub(crate) mod parts;
mod shared_files;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use opaque_frontend::{Focus, Project};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::{Cancelled, Options};

pub(crate) struct Session {
    pub(crate) project: Project,
    pub(crate) options: Options,
    /// What was opened, or the folder of the file that was.
    pub(crate) folder: PathBuf,
    shared_files: FxHashMap<PathBuf, Vec<Elsewhere>>,
}

impl Session {
    pub(crate) fn new(project: Project, options: Options, folder: &Path) -> Session {
        Session { project, options, folder: folder.to_owned(), shared_files: FxHashMap::default() }
    }

    /// A panic that nothing closer to it has caught gives the empty answer, so that must not mean "all is well".
    pub(crate) fn ask<T: Default>(
        &mut self,
        focus: Focus<'_>,
        question: impl FnOnce(&Analysis<'_>) -> T,
    ) -> Result<T, Cancelled> {
        let answer = catch_unwind(AssertUnwindSafe(|| {
            self.project.focus_on(focus)?;
            self.query(question)
        }));
        answer.unwrap_or_else(|_| Ok(T::default()))
    }

    pub(crate) fn trim(&mut self) -> Result<(), Cancelled> {
        self.project.evict();
        self.query(|cx| cx.engines().for_each(|(_, engine)| engine.cache().clear()))
    }

    fn query<T>(&self, question: impl FnOnce(&Analysis<'_>) -> T) -> Result<T, Cancelled> {
        let Session { project, options, folder, .. } = self;
        project.ask(|source| question(&Analysis::new(source, project, options, folder)))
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

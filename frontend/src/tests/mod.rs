//! Tests of lowering, on the embedded standard library.

mod edits;
mod lowering;
mod print;
mod source;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use opaque_solver::DefId;
use tempfile::TempDir;

use crate::{Cancel, Edition, Focus, Options, Project, Snapshot};

/// One file, open in an editor.
struct Fixture {
    project: Project,
    path: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    fn new(text: &str) -> Fixture {
        Fixture::in_edition(text, Edition::E2021)
    }

    fn in_edition(text: &str, edition: Edition) -> Fixture {
        let folder = TempDir::new().unwrap();
        let path = folder.path().canonicalize().unwrap().join("main.rs");
        fs::write(&path, text).unwrap();
        let cache_dir = Some(folder.path().join("cache"));
        let options = Options { edition: Some(edition), embedded_std: true, cache_dir, ..Options::default() };
        let project = Project::open(&path, options, Cancel::default(), Arc::new(|_| {})).unwrap();
        let mut fixture = Fixture { project, path, _folder: folder };
        fixture.edit(text);
        fixture
    }

    fn edit(&mut self, text: &str) {
        self.project.set_text(&self.path, text);
        self.project.focus_on(Focus::File(&self.path)).unwrap();
    }

    fn ask<T>(&self, ask: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        self.project.ask(ask).unwrap()
    }

    fn item(&self, name: &str) -> DefId {
        self.ask(|it| {
            it.items_of_file(&self.path).into_iter().find(|&item| it.program().item(item).name.as_str() == name)
        })
        .unwrap()
    }
}

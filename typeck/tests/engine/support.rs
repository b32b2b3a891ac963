use std::path::PathBuf;
use std::sync::Arc;

use opaque_frontend::{Cancel, Edition, Focus, LoadOptions, Project, Snapshot};
use opaque_solver::{DefId, RuleSet, Rules, Solver};
use tempfile::TempDir;

pub const OLD: Rules = Rules { solver: Solver::Old, set: RuleSet::Current };
pub const NEXT: Rules = Rules { solver: Solver::Next, set: RuleSet::Current };
pub const OLD_2023: Rules = Rules { solver: Solver::Old, set: RuleSet::Notes2023 };
pub const NEXT_2023: Rules = Rules { solver: Solver::Next, set: RuleSet::Notes2023 };
pub const ALL_RULES: [Rules; 4] = [OLD, NEXT, OLD_2023, NEXT_2023];

/// One file, open in an editor.
pub struct Source {
    project: Project,
    path: PathBuf,
    _folder: TempDir,
}

impl Source {
    pub fn new(text: &str) -> Source {
        let folder = TempDir::new().unwrap();
        let path = folder.path().canonicalize().unwrap().join("program.rs");
        std::fs::write(&path, text).unwrap();
        let cache_dir = Some(folder.path().join("cache"));
        let options =
            LoadOptions { edition: Some(Edition::E2021), embedded_std: true, cache_dir, ..LoadOptions::default() };
        let project = Project::open(&path, options, Cancel::default(), Arc::new(|_| {})).unwrap();
        let mut source = Source { project, path, _folder: folder };
        source.edit(text);
        source
    }

    pub fn edit(&mut self, text: &str) {
        self.project.set_text(&self.path, text);
        self.project.focus_on(Focus::File(&self.path)).unwrap();
    }

    pub fn ask<T>(&self, ask: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        self.project.ask(ask).unwrap()
    }

    pub fn items(&self) -> Vec<DefId> {
        self.ask(|it| it.items_of_file(&self.path))
    }

    pub fn item(&self, name: &str) -> DefId {
        let items = self.items();
        self.ask(|it| items.into_iter().find(|&item| it.program().item(item).name.as_str() == name)).expect(name)
    }

    /// The first opaque in an item's signature.
    pub fn opaque(&self, name: &str) -> DefId {
        let item = self.item(name);
        self.ask(|it| it.program().declared_opaques(item)[0])
    }
}

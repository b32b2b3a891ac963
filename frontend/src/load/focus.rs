//! The crates and files that a question is about.

use std::path::{Path, PathBuf};

use opaque_project::{Cancelled, Invocation, LoadNotice, Selection, manifest};
use ra_ap_base_db::Crate;
use ra_ap_hir_def::nameres::crate_def_map;

use super::loaded::Home;
use super::{Project, test_code};

/// What a question is about.
#[derive(Clone, Copy, Debug)]
pub enum Focus<'a> {
    /// What was opened.
    Targets,
    File(&'a Path),
    Offset(&'a Path, usize),
}

impl<'a> Focus<'a> {
    fn path(self) -> Option<&'a Path> {
        match self {
            Focus::Targets => None,
            Focus::File(path) | Focus::Offset(path, _) => Some(path),
        }
    }
}

impl Project {
    /// Takes in the changes so far, and prepares for questions about `focus`.
    pub fn focus_on(&mut self, focus: Focus<'_>) -> Result<(), Cancelled> {
        self.focus = self.crates(focus)?;
        Ok(())
    }

    /// The source files of what was opened, sorted: the file, or those of the selected targets, refused ones too.
    pub fn files(&mut self) -> Result<Vec<PathBuf>, Cancelled> {
        let crates = self.crates(Focus::Targets)?;
        if self.is_one_file() {
            return Ok(vec![self.path.clone()]);
        }
        let mut files: Vec<_> = self.query(|db| {
            let modules = crates.iter().flat_map(|&krate| crate_def_map(db, krate).modules());
            modules.filter_map(|(_, module)| Some(db.path(module.origin.file_id()?.file_id(db)))).collect()
        })?;
        files.sort();
        files.dedup();
        Ok(files)
    }

    /// How to compile each crate of what was opened, or only the crate that holds `file`.
    pub fn invocations(&mut self, file: Option<&Path>) -> Result<Result<Vec<Invocation>, LoadNotice>, Cancelled> {
        let homes = self.homes(file.map_or(Focus::Targets, Focus::File))?;
        let (setup, options) = (&self.loaded.setup, &self.context.options);
        let invocation = |home: &Home| {
            if let Some((unit, selection)) = &home.unit {
                return Some(Invocation::of_unit(setup, self.loaded.graph(selection)?, unit, selection, options));
            }
            let local = Some(home.krate.data(self.db())).filter(|data| data.origin.is_local())?;
            let root = Some(self.path(local.root_file_id)).filter(|root| root.is_file())?;
            Some(Invocation::of_file(setup, &root, options))
        };
        let invocations: Vec<_> = homes.iter().filter_map(invocation).collect();
        Ok(if invocations.is_empty() {
            Err(Invocation::nothing_to_compile())
        } else {
            invocations.into_iter().collect()
        })
    }

    /// The crates that a question is about, with their names resolved. For a file, that may load test targets and
    /// their dependencies, or make the file a crate of its own.
    fn crates(&mut self, focus: Focus<'_>) -> Result<Vec<Crate>, Cancelled> {
        Ok(self.homes(focus)?.into_iter().map(|home| home.krate).collect())
    }

    fn homes(&mut self, focus: Focus<'_>) -> Result<Vec<Home>, Cancelled> {
        self.catch_up()?;
        let opened = self.opened_selections();
        if let Some(path) = focus.path() {
            let offset = if let Focus::Offset(_, offset) = focus { Some(offset) } else { None };
            let wants_tests = self.text(path).is_some_and(|text| test_code::is_asked_about(&text, offset));
            return self.loaded.homes_of(path, &opened, wants_tests, &self.context);
        }
        if self.is_one_file() {
            return self.loaded.homes_of(&self.path, &opened, self.context.options.targets.tests, &self.context);
        }
        let mut homes = Vec::new();
        for selection in &opened {
            homes.extend(self.loaded.homes(selection, |_| true, &self.context)?);
        }
        self.loaded.resolve(&Vec::from_iter(homes.iter().map(|home| home.krate)), &self.context)?;
        Ok(homes)
    }

    fn is_one_file(&self) -> bool {
        !self.path.is_dir() && !self.path.ends_with(manifest::NAME)
    }

    fn opened_selections(&self) -> Vec<Selection> {
        let cargo = self.loaded.setup.cargo.as_ref();
        cargo.map(|cargo| cargo.opened_selections(&self.path, &self.context.options)).unwrap_or_default()
    }
}

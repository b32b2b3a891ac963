//! A library's saved interface: what lets a later run resolve its names without reading its impls.
//!
//! Impls are most of what is parsed and expanded, and a question needs few of them. So name resolution is given each
//! file *abridged*, without the items that yield only impls, and an index leads to those in the whole file on demand.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::prepare::Abridged;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Interface {
    /// Every file that its names were resolved from.
    pub sources: Vec<Source>,
    /// Each as the names that lead to it from the crate's root.
    pub modules: Vec<Vec<String>>,
    /// All of the crate's impls, by the name of their trait. Inherent ones stand under the empty name.
    pub impls: FxHashMap<String, Vec<ListedImpl>>,
    /// If not, its bodies need no search for impls.
    pub has_impls_in_bodies: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Source {
    /// Relative for what the build script wrote, which each project has in a folder of its own.
    pub path: PathBuf,
    pub digest: u64,
    pub abridged: Option<Abridged>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ListedImpl {
    /// A hash of the outermost name in its self type. `None` if it may apply to any type.
    pub head: Option<u32>,
    /// `None` if name resolution sees it.
    pub location: Option<ImplLocation>,
}

/// Where to find impls that were left out.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ImplLocation {
    pub source: usize,
    pub module: usize,
    /// Where an item starts in the whole file.
    pub offset: u32,
    pub expansion: Expansion,
}

/// Which impls of the item are meant.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Expansion {
    /// An impl or a `const _`. While the item is a macro call, which of its items to take.
    ThroughMacros(Vec<usize>),
    /// All that a procedural macro derives for the item, since it may not keep their order from run to run.
    Derive {
        /// The item's `derive` attributes, up to the one that names the macro.
        attributes: Vec<u32>,
        index: u32,
    },
}

impl Interface {
    pub(crate) fn source(&self, path: &Path) -> Option<&Source> {
        self.sources.iter().find(|source| source.path.as_os_str() == path.as_os_str())
    }
}

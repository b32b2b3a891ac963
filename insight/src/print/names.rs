//! The names of items: short, unless two in one text would read the same.

use opaque_solver::DefId;
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::items::path_segments;

/// The longer names of the items whose short ones are ambiguous.
#[derive(Default)]
pub(super) struct Qualified(pub(super) FxHashMap<DefId, String>);

impl Qualified {
    /// Gives each item that shares its name the shortest ending of its path that no other has.
    pub(super) fn where_ambiguous(cx: &Analysis<'_>, items: &[DefId]) -> Qualified {
        let mut by_name: FxHashMap<_, Vec<DefId>> = FxHashMap::default();
        for &item in items {
            by_name.entry(cx.program.item(item).name).or_default().push(item);
        }
        let mut qualified = FxHashMap::default();
        for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
            let paths: Vec<Vec<String>> = namesakes.iter().map(|&item| path_segments(cx, item)).collect();
            for (&item, path) in namesakes.iter().zip(&paths) {
                let is_unique = |ending: &&[String]| paths.iter().filter(|other| other.ends_with(ending)).count() == 1;
                let mut endings = (0..path.len()).rev().map(|start| &path[start..]);
                qualified.insert(item, endings.find(is_unique).unwrap_or(path).join("::"));
            }
        }
        Qualified(qualified)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

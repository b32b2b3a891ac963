//! How an item is found again in another draft, where its id means nothing.

use std::path::PathBuf;

use opaque_insight::Analysis;
use opaque_solver::DefId;

use crate::patch::Patch;

/// The place of an item's name, which it may share with all that one macro call makes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Anchor {
    path: PathBuf,
    offset: usize,
    nth: usize,
}

impl Anchor {
    pub fn of(cx: &Analysis<'_>, item: DefId) -> Option<Anchor> {
        let name = cx.item_span(item)?;
        let nth = cx.source.items_made_at(&name.path, name.range.start).iter().position(|&it| it == item);
        Some(Anchor { path: name.path, offset: name.range.start, nth: nth.unwrap_or(0) })
    }

    pub fn item(&self, cx: &Analysis<'_>) -> Option<DefId> {
        cx.source.items_made_at(&self.path, self.offset).get(self.nth).copied()
    }

    pub fn after(&self, patch: &Patch) -> Anchor {
        Anchor { offset: patch.forward(&self.path, self.offset), ..self.clone() }
    }

    pub fn before(&self, patch: &Patch) -> Anchor {
        Anchor { offset: patch.back(&self.path, self.offset), ..self.clone() }
    }
}

//! Auto traits, as they leak out of hidden types and futures.

use opaque_solver::{Args, DefId, Gap, Lang, Site, Ty};

use crate::{Engine, Leak, Problem};

pub(crate) struct Futures;

impl Engine<'_> {
    /// Whether `ty`, usually an opaque, has an auto trait as seen from the item `within`.
    pub fn leak(&self, _ty: Ty, _within: DefId, _auto_trait: Lang) -> Leak {
        Leak::Unknown(Gap::new("auto traits are not followed", None))
    }

    pub(crate) fn held_types(&self, coroutine: Site) -> Args {
        [Ty::from(Gap::new("auto traits are not followed", coroutine))].into()
    }

    pub(crate) fn leak_problems(&self, _item: DefId) -> Vec<Problem> {
        Vec::new()
    }
}

//! Opaques inside hidden types, revealed in their turn.

use opaque_solver::{DefId, Ty};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::hidden::{self, Instance, LAYERS};
use crate::items::opaques_in;
use crate::terms::gap_in;
use crate::{Hidden, Layer, Remark, print, prose};

/// Depth first, each once.
pub(super) fn of(cx: &Analysis<'_>, hidden: Ty, within: DefId) -> Vec<Layer> {
    let nested = |ty: Ty, depth: usize| opaques_in(cx, ty).into_iter().rev().map(move |opaque| (opaque, depth));
    let mut pending: Vec<(Ty, usize)> = nested(hidden, 1).collect();
    let mut seen = FxHashSet::default();
    let mut layers = Vec::new();
    while let Some((ty, depth)) = pending.pop() {
        let Some(def) = cx.as_opaque(ty).filter(|_| seen.insert(ty)) else { continue };
        let Some(owner) = prose::owner_link(cx, def) else { continue };
        let hidden = if layers.len() == LAYERS {
            pending.clear();
            Hidden::Unknown(Remark::new(format!("it lies past the limit of {LAYERS} layers"), None))
        } else {
            let hidden = hidden::of(cx, hidden::resolve(cx, Instance { def, ty, within }));
            pending.extend(hidden.filter(|&ty| gap_in(ty).is_none()).into_iter().flat_map(|ty| nested(ty, depth + 1)));
            hidden::text(cx, hidden)
        };
        layers.push(Layer { depth, owner, declared: print::declared(cx, ty), hidden });
    }
    layers
}

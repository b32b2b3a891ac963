//! What is inside a future: the values that it holds at each await, and the futures inside those.

use std::sync::Arc;

use opaque_solver::{DefId, Flags, Gap, Kind, Site, Symbol, Ty};

use super::future::upvar_types;
use super::{Layouts, revealed};
use crate::Engine;
use crate::mir::{Destructors, Frame};

/// How many types one value is searched through for futures.
const MAX_WRAPPERS: usize = 512;

pub struct FutureContents {
    pub site: Site,
    /// They keep their room from the future's start to its end.
    pub captures: Vec<SavedValue>,
    slots: Vec<SavedValue>,
    frame: Arc<Frame>,
}

pub struct AwaitPoint {
    pub site: Site,
    /// Without the captures.
    pub saved: Vec<SavedValue>,
}

#[derive(Clone, Copy, Debug)]
pub struct SavedValue {
    pub name: Option<Symbol>,
    pub ty: Ty,
    /// `None` if it is unknown, or depends on a parameter.
    pub bytes: Option<u64>,
    /// Whatever the parameters stand for.
    pub least_bytes: u64,
    pub site: Site,
    pub room: Room,
    /// It is the future that is polled at this await.
    pub is_awaited: bool,
    /// It has been moved away, and keeps its room.
    pub is_moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    Capture,
    Slot(usize),
    /// A `bool` that tells whether a value is still to be dropped.
    DropFlag,
}

pub struct DroppedValue {
    pub name: Option<Symbol>,
    pub ty: Ty,
    pub site: Site,
    /// On some paths to the await it has been moved away.
    pub is_conditional: bool,
}

/// A future that lies in the memory of a value.
#[derive(Clone, Copy)]
pub struct InnerFuture {
    pub site: Site,
    pub ty: Ty,
    /// How many structs, enums, tuples and closures are around it.
    pub wrappers: usize,
}

impl FutureContents {
    pub fn await_sites(&self) -> impl Iterator<Item = Site> {
        self.frame.awaits.iter().map(|it| Site { node: it.origin, ..self.site })
    }

    pub fn at(&self, nth: usize) -> AwaitPoint {
        let suspension = &self.frame.awaits[nth];
        let value = |slot| SavedValue {
            is_awaited: suspension.awaited == Some(slot),
            is_moved: suspension.moved.binary_search(&slot).is_ok(),
            ..self.slots[slot]
        };
        AwaitPoint {
            site: Site { node: suspension.origin, ..self.site },
            saved: suspension.saved.iter().map(value).collect(),
        }
    }

    pub fn awaits(&self) -> impl Iterator<Item = AwaitPoint> {
        (0..self.frame.awaits.len()).map(|nth| self.at(nth))
    }

    /// The first of the awaits at which it holds most.
    pub fn largest_await(&self) -> Option<AwaitPoint> {
        let bytes =
            |&nth: &usize| self.frame.awaits[nth].saved.iter().map(|it| self.slots[it].least_bytes).sum::<u64>();
        (0..self.frame.awaits.len()).rev().max_by_key(bytes).map(|nth| self.at(nth))
    }

    /// Of all that it holds there, captures included.
    pub fn bytes_at(&self, point: &AwaitPoint) -> Option<u64> {
        self.captures.iter().chain(&point.saved).map(|value| value.bytes).sum()
    }
}

impl Engine<'_> {
    /// Of a coroutine, as the item `within` sees it.
    pub fn contents(&self, future: Ty, within: DefId) -> Result<FutureContents, Gap> {
        let unknown = |reason| future.gap().unwrap_or_else(|| Gap::new(reason, None));
        let parts = future.coroutine_parts().ok_or_else(|| unknown("it is no async code"))?;
        let (site, frame) = (parts.site, self.frame(parts.site)?);
        let upvars = upvar_types(&frame, parts.captures).ok_or_else(|| unknown("what it captures is not known"))?;
        let mut exact = Layouts::new(self, within).ok();
        let mut least = Layouts::new(self, within).ok().map(|it| Layouts { is_lower_bound: true, ..it });
        let mut value = |name, ty: Ty, node, room| {
            let size = |layouts: &mut Option<Layouts<'_>>| Some(layouts.as_mut()?.of(ty).ok()?.size.bytes());
            let (bytes, site) = (size(&mut exact), Site { node, ..site });
            let least_bytes = bytes.or_else(|| size(&mut least)).unwrap_or(0);
            let ty = self.normalized(ty, within).unwrap_or(ty);
            SavedValue { name, ty, bytes, least_bytes, site, room, is_awaited: false, is_moved: false }
        };
        let captures = frame.upvars.iter().zip(upvars);
        let captures =
            captures.map(|((name, node), ty)| value(Some(Symbol::new(name)), ty, *node, Room::Capture)).collect();
        let slots = frame.slots.iter().enumerate().map(|(index, slot)| {
            let room = if slot.is_drop_flag { Room::DropFlag } else { Room::Slot(index) };
            value(slot.name, slot.ty.subst(parts.owner_args), slot.origin, room)
        });
        Ok(FutureContents { site, captures, slots: slots.collect(), frame })
    }

    /// The values whose destructors run if a future is dropped at its `nth` await, in order.
    pub fn dropped_on_cancellation(&self, future: Site, nth: usize) -> Option<Vec<DroppedValue>> {
        let mir = self.mir(future.owner);
        let graph = mir.graph_of(future)?;
        let dropped = graph.dropped_at(graph.awaits().nth(nth)?, &mut Destructors::revealing(self, future.owner));
        let describe = |(place, is_conditional)| {
            let (name, node) = match graph.upvar(&place) {
                Some((upvar, _)) => (Some(Symbol::new(&upvar.name)), upvar.origin),
                None => (graph.name(place.base), graph[place.base].origin),
            };
            DroppedValue { name, ty: graph.ty(&place), site: Site { node, ..future }, is_conditional }
        };
        Some(dropped.into_iter().map(describe).collect())
    }

    /// The outermost futures in the memory of a value, which may be one itself.
    pub fn futures_inside(&self, ty: Ty, within: DefId) -> Vec<InnerFuture> {
        let (mut infcx, mut found, mut pending) = (self.revealing(within), Vec::new(), vec![(ty, 0)]);
        for _ in 0..MAX_WRAPPERS {
            let Some((written, wrappers)) = pending.pop() else { break };
            let Some(ty) = revealed(&mut infcx, written) else { continue };
            let parts = match ty.kind() {
                Kind::Coroutine(site) => {
                    found.push(InnerFuture { site, ty, wrappers });
                    continue;
                }
                Kind::Adt(def) => {
                    let adt = self.program.adt(def);
                    adt.fields().map(|field| field.ty.subst(&ty.args())).collect()
                }
                Kind::Tuple => ty.args().to_vec(),
                Kind::Array => vec![ty.args()[0]],
                _ => ty.captures().map_or(Vec::new(), |captures| captures.args().to_vec()),
            };
            let may_hold_one = |part: &Ty| part.has(Flags::ALIAS | Flags::CLOSURE);
            pending.extend(parts.into_iter().rev().filter(may_hold_one).map(|part| (part, wrappers + 1)));
        }
        found
    }
}

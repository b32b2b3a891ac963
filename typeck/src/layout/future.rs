//! Futures: the captures, then the frame. An `async fn` moves each argument to a local, and so may hold it twice.

use std::sync::Arc;

use opaque_solver::{DefId, Gap, Kind, Site, Ty};
use rustc_abi::{AddressSpace, Primitive, ReprOptions, Scalar};
use rustc_index::IndexVec;
use rustc_index::bit_set::DenseBitSet;

use super::{Layout, Layouts, NoSize, borrowed, fitting, unknown};
use crate::memoized::memoized_method;
use crate::mir::{Destructors, Frame, environment_access};
use crate::{Engine, PANICKED};

/// Not yet polled, finished and panicked.
const STATES_WITHOUT_LOCALS: usize = 3;

impl Engine<'_> {
    /// The size of a future if the value in one of its slots were a `Box`, or else were not saved at all.
    pub fn size_without(&self, ty: Ty, within: DefId, slot: usize, is_boxed: bool) -> Option<u64> {
        let mut layouts = Layouts::new(self, within).ok()?;
        layouts.is_lower_bound = true;
        let future = layouts.reveal(ty).ok()?;
        let Kind::Coroutine(site) = future.kind() else { return None };
        let stand_in = match is_boxed {
            true => Layout::scalar(&layouts.target, layouts.scalar(Primitive::Pointer(AddressSpace::ZERO), 1, None)),
            false => Layout::unit(&layouts.target, true),
        };
        Some(layouts.future(future, site, Some((slot, stand_in))).ok()?.size.bytes())
    }

    pub(super) fn frame(&self, future: Site) -> Result<Arc<Frame>, Gap> {
        memoized_method!(self.frame, [], |engine, future: Site| -> Result<Arc<Frame>, Gap> {
            engine.find_frame(future)
        })
    }

    fn find_frame(&self, future: Site) -> Result<Arc<Frame>, Gap> {
        let is_half_typed =
            (!self.is_whole(future.owner)).then(|| Gap::new("this function has a syntax error", future));
        let mir = self.mir(future.owner);
        let graph = mir.graph_of(future);
        if let Some(gap) = is_half_typed.or(graph.and_then(|it| it.gap).map(|it| it.0)) {
            return Err(gap);
        }
        let graph = graph.ok_or_else(|| Gap::new("this code never runs", future))?;
        if graph.closure.and_then(environment_access).is_some() && graph.upvars.iter().any(|it| !it.is_by_ref) {
            return Err(Gap::new("what this closure owns is lent to its future or moved there, by the call", future));
        }
        let frame = self.guarded(|| graph.frame(&mut Destructors::revealing(self, future.owner)));
        frame.map(Arc::new).ok_or_else(|| Gap::new(PANICKED, future))
    }
}

impl Layouts<'_> {
    pub(super) fn future(&mut self, ty: Ty, site: Site, replaced: Option<(usize, Layout)>) -> Result<Layout, NoSize> {
        let frame = self.engine.frame(site).map_err(NoSize::Unknown)?;
        let Some((upvars, parts)) = ty.coroutine_parts().and_then(|it| Some((upvar_types(&frame, it.captures)?, it)))
        else {
            return ty.gap().map_or_else(|| unknown("what it captures is not known"), |gap| Err(NoSize::Unknown(gap)));
        };
        let captures = self.all(upvars)?;
        let mut slots = self.all(frame.slots.iter().map(|slot| slot.ty.subst(parts.owner_args)))?;
        if let Some((slot, layout)) = replaced {
            slots[slot] = Arc::new(layout);
        }
        let slots = slots.iter().map(|slot| self.maybe_uninit(slot)).collect::<Result<Vec<_>, _>>()?;
        let variants = variant_fields(&frame);

        let (tag, tag_ref) = (std::cell::OnceCell::new(), std::cell::OnceCell::new());
        let of_tag = |scalar: Scalar| tag_ref.get_or_init(|| tag.get_or_init(|| Layout::scalar(&self.target, scalar)));
        let (captures, slots) = (borrowed(&captures), Vec::from_iter(&slots));
        let (prefix, slots) = (IndexVec::from_iter(&captures), IndexVec::from_iter(&slots));
        fitting(self.calculator().coroutine(&slots, prefix, &variants, &frame.conflicts, of_tag))
    }

    /// A slot is empty in most states, so no niche in it can be used.
    fn maybe_uninit(&self, value: &Layout) -> Result<Layout, NoSize> {
        let variants = IndexVec::<usize, _>::from_iter([IndexVec::from_iter([&value])]);
        fitting(self.calculator().layout_of_union(&ReprOptions::default(), &variants))
    }
}

/// The slots of each state. One that is in two states gets room of its own in all, so it is listed no further.
fn variant_fields(frame: &Frame) -> IndexVec<usize, IndexVec<usize, usize>> {
    let mut variants = IndexVec::from_elem_n(IndexVec::new(), STATES_WITHOUT_LOCALS);
    let [mut in_one, mut in_two] = [(); 2].map(|()| DenseBitSet::<usize>::new_empty(frame.slots.len()));
    for suspension in &frame.awaits {
        let mut listed = suspension.saved.clone();
        listed.subtract(&in_two);
        for slot in listed.iter() {
            if !in_one.insert(slot) {
                in_two.insert(slot);
            }
        }
        variants.push(listed.iter().collect());
    }
    variants
}

/// The type of an async closure's future lists the closure's captures as one, then the arguments, then a borrow.
pub(super) fn upvar_types(frame: &Frame, captures: Ty) -> Option<Vec<Ty>> {
    let parts = |tuple: Ty| (tuple.kind() == Kind::Tuple).then(|| tuple.args().to_vec());
    match &parts(captures)?[..] {
        [of_closure, arguments @ .., _] if frame.is_of_closure => Some([&parts(*of_closure)?, arguments].concat()),
        all => Some(all.to_vec()),
    }
}

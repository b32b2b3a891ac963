//! A future that contains itself, with no pointer between, would have no size.

use opaque_solver::{CrateId, DefId, Flags, Gap, Kind, OpaqueOrigin, Site, Ty, limits};
use rustc_hash::FxHashSet;

use crate::{Engine, Problem, ProblemKind};

/// How many types one search looks into. Only generic arguments that grow at each call lead past it.
const MAX_PARTS: usize = 4096;

impl Engine<'_> {
    pub(super) fn recursive_future(&self, item: DefId) -> Option<Problem> {
        let (body, krate) = (self.body(item)?, self.program.item(item).krate);
        let opaque = *self.program.declared_opaques(item).first()?;
        let future = self.hidden_type(opaque).ty.erase_regions();
        let Kind::Coroutine(site) = future.kind() else { return None };
        let finite = &self.answers().of_many_bodies.finite_types;
        let (mut pending, mut seen) = (vec![future], FxHashSet::default());
        let mut meets_a_type_twice = false;
        while let Some(outer) = pending.pop() {
            if seen.len() >= MAX_PARTS {
                limits::reached(Gap::new(&format!("its future has more than {MAX_PARTS} parts"), None));
                return None;
            }
            for part in self.inline_parts(outer, krate, item) {
                if part.kind() == Kind::Coroutine(site) {
                    let is_async_fn = self.program.opaque(opaque).origin == OpaqueOrigin::AsyncFn;
                    let site = if is_async_fn && site.node == body.root.into() { Site::item(opaque) } else { site };
                    return Some(Problem::new(site, opaque, ProblemKind::RecursiveFuture));
                }
                if part.has(Flags::OPAQUE | Flags::CLOSURE) && !finite.borrow().contains(&part) {
                    let is_new = seen.insert(part);
                    meets_a_type_twice |= !is_new;
                    pending.extend(is_new.then_some(part));
                }
            }
        }
        if !meets_a_type_twice && limits::so_far().is_none() {
            finite.borrow_mut().extend(seen);
        }
        None
    }

    /// What a value holds in its own memory. Another crate's future cannot name one of this crate.
    fn inline_parts(&self, ty: Ty, krate: CrateId, within: DefId) -> Vec<Ty> {
        let args = ty.args();
        let parts = match ty.kind() {
            Kind::Opaque(def) if self.program.item(def).krate == krate => vec![self.hidden_type(def).ty.subst(&args)],
            Kind::Coroutine(site) => self.held_types(site).subst(&args[2..]).into_iter().chain([args[1]]).collect(),
            Kind::Closure(_) | Kind::AsyncClosure(_) => Vec::from_iter(ty.closure_parts().map(|it| it.captures)),
            Kind::Adt(def) => {
                let adt = self.program.adt(def);
                adt.variants.iter().flat_map(|it| &it.fields).map(|field| field.ty.subst(&args)).collect()
            }
            Kind::Tuple => args.to_vec(),
            Kind::Array => vec![args[0]],
            _ => Vec::new(),
        };
        parts.into_iter().filter_map(|part| self.normalized(part, within)).map(Ty::erase_regions).collect()
    }
}

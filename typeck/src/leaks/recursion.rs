//! A future that contains itself, with no pointer between, would have no size.

use std::collections::VecDeque;

use opaque_solver::{CrateId, DefId, Flags, Gap, Kind, OpaqueOrigin, Site, Ty, limits};
use rustc_hash::FxHashMap;

use crate::memoized::memoized_method;
use crate::{Engine, Problem, ProblemKind};

/// How many types one search looks into. Only generic arguments that grow at each call lead past it.
const MAX_PARTS: usize = 4096;

enum Search {
    Ends,
    /// Through the futures of these other items.
    ContainsItself(Vec<DefId>),
    TooLarge,
}

impl Engine<'_> {
    pub(super) fn recursive_future(&self, item: DefId) -> Option<Problem> {
        let opaque = *self.program.declared_opaques(item).first().filter(|_| self.program.has_body(item))?;
        let future = self.hidden_type(opaque).ty.erase_regions();
        let Kind::Coroutine(site) = future.kind() else { return None };
        if self.is_finite(opaque) {
            return None;
        }
        match self.search_parts(future, item) {
            Search::ContainsItself(through) => {
                let is_async_fn = self.program.opaque(opaque).origin == OpaqueOrigin::AsyncFn;
                let is_its_body = is_async_fn && site.node == self.body(item)?.root.into();
                Some(Problem::new(
                    if is_its_body { Site::item(opaque) } else { site },
                    opaque,
                    ProblemKind::RecursiveFuture { through },
                ))
            }
            Search::TooLarge => {
                limits::reached(Gap::new(&format!("its future has more than {MAX_PARTS} parts"), None));
                None
            }
            Search::Ends => None,
        }
    }

    /// Whether an opaque is known to be part of no cycle. A search then need not look into it.
    fn is_finite(&self, opaque: DefId) -> bool {
        memoized_method!(self.is_finite, [cycle_result = |_, _, _| false.into()], |engine, opaque: DefId| -> bool {
            let (hidden, owner) = (engine.hidden_type(opaque).ty.erase_regions(), engine.program.item(opaque).parent);
            owner.is_some_and(|owner| matches!(engine.search_parts(hidden, owner), Search::Ends))
        })
    }

    fn search_parts(&self, future: Ty, within: DefId) -> Search {
        let krate = self.program.item(within).krate;
        let is_known_finite = |part: Ty| match part.kind() {
            Kind::Opaque(def) if self.program.item(def).krate == krate => {
                part == self.program.opaque(def).identity.erase_regions() && self.is_finite(def)
            }
            _ => false,
        };
        let (mut pending, mut seen) = (VecDeque::from([future]), FxHashMap::default());
        while let Some(outer) = pending.pop_front() {
            if seen.len() >= MAX_PARTS {
                return Search::TooLarge;
            }
            for part in self.inline_parts(outer, krate, within) {
                if matches!(part.kind(), Kind::Coroutine(_)) && part.kind() == future.kind() {
                    let holders = std::iter::successors(Some(outer), |inner| seen.get(inner).copied());
                    let owners = holders
                        .filter_map(|it| if let Kind::Coroutine(site) = it.kind() { Some(site.owner) } else { None });
                    return Search::ContainsItself(owners.filter(|&owner| owner != within).collect());
                }
                if part.has(Flags::OPAQUE | Flags::CLOSURE) && !is_known_finite(part) && !seen.contains_key(&part) {
                    seen.insert(part, outer);
                    pending.push_back(part);
                }
            }
        }
        Search::Ends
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
                adt.fields().map(|field| field.ty.subst(&args)).collect()
            }
            Kind::Tuple => args.to_vec(),
            Kind::Array => vec![args[0]],
            _ => Vec::new(),
        };
        parts.into_iter().filter_map(|part| self.normalized(part, within)).map(Ty::erase_regions).collect()
    }
}

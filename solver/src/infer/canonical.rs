//! Canonical queries: a goal with its variables numbered from zero, and an answer in the same form.
//!
//! A query carries the anchor and the hidden types so far. Its response carries only the new ones; what it
//! learns about the earlier ones comes back through their variables.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DefineOpaqueTypes, DefiningAnchor, InferCtxt, Mode, NoSolution};
use crate::{Args, Context, Env, Flags, Kind, MaybeCause, Predicate, Region, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub goal: Predicate,
    pub env: Env,
    pub mode: Mode,
    /// The opaque type storage, as `[opaque, hidden, opaque, hidden, ..]`.
    pub storage: Args,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Response {
    pub certainty: Certainty,
    /// The value of each variable of the query. Empty if nothing at all was learnt.
    values: Args,
    /// `[opaque, hidden, ..]`
    new_opaques: Args,
    /// `[longer, shorter, ..]`
    outlives: Args,
    pub via: Option<ProvenVia>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Certainty {
    Yes,
    /// `fails_if_rigid`: only a hidden type that is not yet known could make the goal hold, not its opaque's bounds.
    Maybe {
        cause: MaybeCause,
        fails_if_rigid: bool,
    },
}

/// The sort of candidate that proved a trait goal. It decides where that trait's associated types come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProvenVia {
    Assumption,
    Implementation,
}

impl From<MaybeCause> for Certainty {
    fn from(cause: MaybeCause) -> Certainty {
        Certainty::Maybe { cause, fails_if_rigid: false }
    }
}

impl Certainty {
    pub fn and(self, other: Certainty) -> Certainty {
        match (self, other) {
            (Certainty::Yes, either) | (either, Certainty::Yes) => either,
            (Certainty::Maybe { cause: a, fails_if_rigid: x }, Certainty::Maybe { cause: b, fails_if_rigid: y }) => {
                Certainty::Maybe { cause: a.max(b), fails_if_rigid: x || y }
            }
        }
    }
}

impl Response {
    pub fn unconstraining(certainty: Certainty) -> Response {
        Response { certainty, values: Args::EMPTY, new_opaques: Args::EMPTY, outlives: Args::EMPTY, via: None }
    }

    pub fn proven_via(self, via: ProvenVia) -> Response {
        Response { via: Some(via), ..self }
    }

    /// Whether the goal holds with no constraints.
    pub fn is_trivially_true(self) -> bool {
        Response { via: None, ..self } == Response::unconstraining(Certainty::Yes)
    }

    /// Without what it says about lifetimes: for choosing between candidates that differ in nothing else.
    pub fn without_regions(self) -> Response {
        let mut numbering = Numbering::new(false);
        let values = self.values.map(|ty| numbering.apply(ty));
        Response { values, new_opaques: self.new_opaques.map(|ty| numbering.apply(ty)), outlives: Args::EMPTY, ..self }
    }
}

/// The variables and stored opaques that a nested context began with.
#[derive(Default)]
pub(super) struct Inputs {
    vars: Vec<Ty>,
    opaques: usize,
}

/// Renumbers variables in the order they are met.
pub(crate) struct Numbering {
    /// The original of each canonical variable.
    pub vars: Vec<Ty>,
    index: FxHashMap<Ty, u32>,
    keeps_regions: bool,
}

impl Numbering {
    /// Below this many variables, a scan is quicker than a map.
    const SCAN: usize = 16;

    fn new(keeps_regions: bool) -> Numbering {
        Numbering { vars: Vec::new(), index: FxHashMap::default(), keeps_regions }
    }

    /// `ty` must be resolved.
    fn apply(&mut self, ty: Ty) -> Ty {
        let flags = if self.keeps_regions { Flags::VAR } else { Flags::VAR | Flags::KNOWN_REGION };
        ty.replace(flags, &mut |part| match part.kind() {
            _ if part.is_region() && !self.keeps_regions => Some(Ty::erased()),
            Kind::Var(sort, _) => Some(Kind::Var(sort, self.number(part)).into()),
            _ => None,
        })
    }

    fn number(&mut self, var: Ty) -> u32 {
        if let Some(index) = self.vars.iter().take(Self::SCAN).position(|&known| known == var) {
            return index as u32;
        }
        let next = self.vars.len() as u32;
        let index = if self.vars.len() < Self::SCAN { next } else { *self.index.entry(var).or_insert(next) };
        if index == next {
            self.vars.push(var);
        }
        index
    }
}

impl<'p> InferCtxt<'p> {
    /// The query for a resolved `goal`, with neither the anchor nor the storage.
    pub(crate) fn canonicalize(&self, goal: Predicate) -> (Query, Numbering) {
        let mut numbering = Numbering::new(self.mode.tracks_regions);
        let goal = goal.map(|ty| numbering.apply(ty));
        let anchor = match self.mode.anchor {
            DefiningAnchor::Bind(_) | DefiningAnchor::Bubble if self.cx.rules.queries_bubble() => {
                DefiningAnchor::Bubble
            }
            _ => DefiningAnchor::Error,
        };
        // The term of a `NormalizesTo` goal is always a variable, and no where-clause can match on it alone.
        let subject = if goal.kind == crate::PredicateKind::NormalizesTo { goal.self_ty() } else { goal.as_tuple() };
        let env = if subject.has(Flags::TYPE_PARAM | Flags::TYPE_VAR) { self.env } else { self.env.global() };
        (Query { goal, env, mode: Mode { anchor, ..self.mode }, storage: Args::EMPTY }, numbering)
    }

    /// Adds the anchor and the storage to a query.
    pub(crate) fn with_defining_scope(&self, query: Query, numbering: &mut Numbering) -> Query {
        if query.mode.anchor == DefiningAnchor::Bubble || (self.mode == query.mode && self.opaques.is_empty()) {
            return query;
        }
        let entries = self.opaques.iter().flat_map(|entry| [entry.opaque, entry.hidden]);
        let storage = entries.map(|ty| numbering.apply(self.resolve(ty))).collect();
        Query { goal: query.goal, env: self.env, mode: self.mode, storage }
    }

    /// A context in which to answer `query`. Its first variables are the query's own.
    pub(crate) fn enter<'n>(&self, cx: Context<'n>, query: Query, vars: &[Ty]) -> InferCtxt<'n> {
        let mut nested = InferCtxt::with_search(cx, query.env, query.mode, Rc::clone(&self.search));
        for var in vars {
            if let Kind::Var(sort, _) = var.kind() {
                let var = nested.fresh(sort);
                nested.inputs.vars.push(var);
            }
        }
        let entries = query.storage.chunks(2).map(|pair| super::OpaqueUse { opaque: pair[0], hidden: pair[1] });
        nested.opaques.extend(entries);
        nested.inputs.opaques = nested.opaques.len();
        nested
    }

    /// What this nested context has learnt about its query.
    pub(crate) fn response(&self, certainty: Certainty) -> Response {
        let mut numbering = Numbering::new(self.mode.tracks_regions);
        let values: Args = self.inputs.vars.iter().map(|&var| numbering.apply(self.resolve(var))).collect();
        let entries = self.opaques[self.inputs.opaques..].iter().flat_map(|entry| [entry.opaque, entry.hidden]);
        let new_opaques: Args = entries.map(|ty| numbering.apply(self.resolve(ty))).collect();
        let mut seen = FxHashSet::default();
        let may_fail = |ty: Ty| {
            ty.has(Flags::REGION_VAR | Flags::REGION_PARAM | Flags::TYPE_PARAM | Flags::OPAQUE)
                || ty.kind() == Kind::Region(Region::Placeholder)
        };
        let outlives: Args = (self.leak_check(Default::default()).into_iter())
            .map(<[Ty; 2]>::from)
            .filter(|&[longer, shorter]| longer != shorter && may_fail(longer))
            .filter(|&pair| seen.insert(pair))
            .flatten()
            .map(|ty| numbering.apply(ty))
            .collect();
        if *values == *self.inputs.vars && new_opaques.is_empty() && outlives.is_empty() {
            return Response::unconstraining(certainty);
        }
        Response { certainty, values, new_opaques, outlives, via: None }
    }

    /// Applies a response to the variables that its query was made from.
    pub(crate) fn apply_response(&mut self, response: Response, vars: &[Ty]) -> Result<(), NoSolution> {
        let mut actual: FxHashMap<Ty, Ty> = FxHashMap::default();
        for (value, &var) in response.values.into_iter().zip(vars) {
            if matches!((value.kind(), var.kind()), (Kind::Var(left, _), Kind::Var(right, _)) if left == right) {
                actual.entry(value).or_insert(var);
            }
        }
        let mut instantiate = |this: &mut Self, ty: Ty| {
            let ty = ty.replace(Flags::VAR, &mut |part| match part.kind() {
                Kind::Var(sort, _) => Some(*actual.entry(part).or_insert_with(|| this.fresh(sort))),
                _ => None,
            });
            if this.mode.tracks_regions { this.renumber(ty) } else { ty }
        };
        for (value, &var) in response.values.into_iter().zip(vars) {
            if value == Ty::erased() {
                continue;
            }
            let value = instantiate(self, value);
            self.equate(var, value, DefineOpaqueTypes::No)?;
        }
        for pair in response.outlives.chunks(2) {
            let (longer, shorter) = (instantiate(self, pair[0]), instantiate(self, pair[1]));
            self.add_outlives(longer, shorter);
        }
        for pair in response.new_opaques.chunks(2) {
            let (opaque, hidden) = (instantiate(self, pair[0]), instantiate(self, pair[1]));
            if self.cx.rules.queries_bubble() && !opaque.def().is_some_and(|def| self.mode.anchor.contains(def)) {
                return Err(NoSolution);
            }
            self.unify_with_stored(opaque, hidden)?;
        }
        Ok(())
    }
}

//! The inference context: variables, snapshots, and the goals that relating types leaves behind.

mod canonical;
mod normalize;
mod opaques;
mod placeholders;
mod relate;

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use canonical::{Certainty, ProvenVia, Query, Response};
pub use opaques::{DefiningAnchor, OpaqueUse, first_bad_argument};
pub use placeholders::has_leak;
pub use relate::DefineOpaqueTypes;

use crate::solve::{Recorder, Search};
use crate::{Args, Context, CrateId, DefId, Env, Flags, Gap, Kind, Predicate, Reveal, Sort, Ty};

/// Two types cannot be related, or a goal cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoSolution;

/// How a context treats opaques and lifetimes. It is fixed at creation, and part of every cache key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mode {
    pub anchor: DefiningAnchor,
    pub reveal: Reveal,
    /// Whether lifetimes are inferred. If not, they are all erased.
    pub tracks_regions: bool,
    /// Whether auto traits are followed into hidden types and coroutines. If not, they are assumed to hold there
    /// and noted in [`crate::Dependencies`], so that checking one body never waits on another.
    pub follows_leaks: bool,
    /// Coherence mode, for this crate: a goal fails only if no other crate can make it hold.
    pub coherence: Option<CrateId>,
}

impl Mode {
    pub fn new(anchor: DefiningAnchor) -> Mode {
        Mode { anchor, reveal: Reveal::UserFacing, tracks_regions: false, follows_leaks: false, coherence: None }
    }
}

pub struct InferCtxt<'p> {
    pub cx: Context<'p>,
    env: Env,
    mode: Mode,
    /// The value of each variable. Of two unified variables the older is the root.
    values: Vec<Option<Ty>>,
    /// The variables in the order they were bound, to undo that.
    trail: Vec<u32>,
    /// The opaque type storage.
    opaques: Vec<OpaqueUse>,
    /// `(type or lifetime, lifetime)`, when lifetimes are tracked.
    outlives: Vec<(Ty, Ty)>,
    placeholders: Vec<Ty>,
    /// Whether equal lifetimes stay two variables, each outliving the other, so that the reason can be traced.
    pub equates_regions_by_outlives: bool,
    /// The pairs of opaques that broke [`crate::Rules::rejects_sibling_opaques`].
    related_siblings: Vec<(DefId, DefId)>,
    /// The stored hidden types that are being unified, each with the new one.
    unifying: Vec<(Ty, Ty)>,
    pub(crate) goals: Vec<Predicate>,
    /// The query that this context answers, if it is not a root.
    inputs: canonical::Inputs,
    pub(crate) search: Rc<RefCell<Search>>,
    pub(crate) recorder: Option<Recorder>,
}

/// A state to go back to.
pub struct Snapshot {
    values: usize,
    trail: usize,
    opaques: usize,
    outlives: usize,
    placeholders: usize,
    related_siblings: usize,
    goals: Vec<Predicate>,
}

impl Snapshot {
    /// Whether `ty` is a variable made since, which will be gone after rolling back.
    pub fn predates(&self, ty: Ty) -> bool {
        matches!(ty.kind(), Kind::Var(_, id) if id as usize >= self.values)
    }
}

impl<'p> InferCtxt<'p> {
    pub fn new(cx: Context<'p>, env: Env, mode: Mode) -> Self {
        Self::with_search(cx, env, mode, Rc::default())
    }

    fn with_search(cx: Context<'p>, env: Env, mode: Mode, search: Rc<RefCell<Search>>) -> Self {
        InferCtxt {
            cx,
            env,
            mode,
            values: Vec::new(),
            trail: Vec::new(),
            opaques: Vec::new(),
            outlives: Vec::new(),
            placeholders: Vec::new(),
            equates_regions_by_outlives: false,
            related_siblings: Vec::new(),
            unifying: Vec::new(),
            goals: Vec::new(),
            inputs: canonical::Inputs::default(),
            search,
            recorder: None,
        }
    }

    pub fn env(&self) -> Env {
        self.env
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn fresh(&mut self, sort: Sort) -> Ty {
        if sort == Sort::Region && !self.mode.tracks_regions {
            return Ty::erased();
        }
        self.values.push(None);
        Kind::Var(sort, self.values.len() as u32 - 1).into()
    }

    pub fn fresh_ty(&mut self) -> Ty {
        self.fresh(Sort::General)
    }

    pub fn fresh_region(&mut self) -> Ty {
        self.fresh(Sort::Region)
    }

    /// A variable for each generic parameter of `def`, late-bound ones included.
    pub fn fresh_args(&mut self, def: DefId) -> Args {
        let generics = self.cx.program.generics(def);
        let sorts = generics.params.iter().map(|param| if param.is_lifetime() { Sort::Region } else { Sort::General });
        sorts.map(|sort| self.fresh(sort)).collect()
    }

    /// Gives each erased lifetime a variable of its own.
    pub fn renumber(&mut self, ty: Ty) -> Ty {
        ty.replace(Flags::ERASED, &mut |part| part.is_region().then(|| self.fresh_region()))
    }

    /// Opens a binder for lifetimes that are yet to be chosen.
    pub fn open(&mut self, args: Args) -> Args {
        args.open_binder(|| self.fresh_region())
    }

    /// Follows variables at the top only.
    pub fn shallow(&self, mut ty: Ty) -> Ty {
        while let Kind::Var(_, id) = ty.kind()
            && let Some(value) = self.values[id as usize]
        {
            ty = value;
        }
        ty
    }

    /// Follows variables all the way down.
    pub fn resolve(&self, ty: Ty) -> Ty {
        if !ty.has(Flags::VAR) {
            return ty;
        }
        let ty = self.shallow(ty);
        if ty.args().has(Flags::VAR) { ty.map_args(|arg| self.resolve(arg)) } else { ty }
    }

    pub fn resolve_predicate(&self, predicate: Predicate) -> Predicate {
        if predicate.args.has(Flags::VAR) { predicate.map(|ty| self.resolve(ty)) } else { predicate }
    }

    /// `var` must be an unbound variable that does not occur in `value`.
    fn bind(&mut self, var: Ty, value: Ty) {
        if let Kind::Var(_, id) = var.kind() {
            self.values[id as usize] = Some(value);
            self.trail.push(id);
        }
    }

    /// Makes unknown whatever is not yet inferred of `ty`.
    pub fn poison(&mut self, ty: Ty, gap: Gap) {
        self.resolve(ty).visit(Flags::TYPE_VAR, |part| {
            if part.is_var() && self.shallow(part) == part {
                self.bind(part, gap.into());
            }
        });
    }

    /// Whether any variable was bound or any opaque stored between two calls shows as a different number.
    pub fn progress(&self) -> usize {
        self.trail.len() + self.opaques.len()
    }

    /// The index of each variable that has a value, in the order they got one.
    pub fn bound_variables(&self) -> &[u32] {
        &self.trail
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            values: self.values.len(),
            trail: self.trail.len(),
            opaques: self.opaques.len(),
            outlives: self.outlives.len(),
            placeholders: self.placeholders.len(),
            related_siblings: self.related_siblings.len(),
            goals: self.goals.clone(),
        }
    }

    pub fn roll_back(&mut self, snapshot: Snapshot) {
        for id in self.trail.drain(snapshot.trail..) {
            self.values[id as usize] = None;
        }
        self.values.truncate(snapshot.values);
        self.opaques.truncate(snapshot.opaques);
        self.outlives.truncate(snapshot.outlives);
        self.placeholders.truncate(snapshot.placeholders);
        self.related_siblings.truncate(snapshot.related_siblings);
        self.goals = snapshot.goals;
    }

    /// Runs `f`, and undoes it.
    pub fn probe<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> T {
        let snapshot = self.snapshot();
        let result = f(self);
        self.roll_back(snapshot);
        result
    }

    /// Runs `f`, and undoes it if it fails.
    pub fn attempt<T>(&mut self, f: impl FnOnce(&mut Self) -> Result<T, NoSolution>) -> Result<T, NoSolution> {
        let snapshot = self.snapshot();
        f(self).inspect_err(|_| self.roll_back(snapshot))
    }

    pub fn add_goal(&mut self, goal: Predicate) {
        self.goals.push(goal);
    }

    /// The goals added, or left behind by relating and normalizing, since the last call.
    pub fn take_goals(&mut self) -> Vec<Predicate> {
        std::mem::take(&mut self.goals)
    }

    /// Requires a type or lifetime to outlive a lifetime.
    pub fn add_outlives(&mut self, longer: Ty, shorter: Ty) {
        if self.mode.tracks_regions && longer != shorter {
            self.outlives.push((longer, shorter));
        }
    }

    pub fn outlives(&self) -> &[(Ty, Ty)] {
        &self.outlives
    }
}

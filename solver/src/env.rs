//! What a goal may assume.

use crate::{Context, DefiningAnchor, Flags, ImplScope, InferCtxt, Interner, Mode, Predicate, identified_by_address};

/// Where-clauses, with all that they imply, and the impls in sight.
#[derive(Clone, Copy)]
pub struct Env(&'static EnvData);
identified_by_address!(Env);

#[derive(PartialEq, Eq, Hash, Clone)]
struct EnvData {
    clauses: Vec<Predicate>,
    scope: ImplScope,
    /// The part that matters to a goal with no parameters in it, if that is less than the whole.
    global: Option<Env>,
}

/// Whether opaques outside their defining scope stay opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reveal {
    UserFacing,
    All,
}

impl Env {
    /// Elaborates and normalizes `clauses`, so that the projections left in them are rigid.
    pub fn new(cx: Context<'_>, scope: ImplScope, clauses: impl IntoIterator<Item = Predicate>) -> Env {
        let written = Env::intern(scope, cx.elaborate(clauses));
        if !written.clauses().iter().any(|clause| clause.args.has(Flags::PROJECTION)) {
            return written;
        }
        let mode = Mode { tracks_regions: true, ..Mode::new(DefiningAnchor::Error) };
        let normalize = |&clause: &Predicate| {
            let mut infcx = InferCtxt::new(cx, written, mode);
            let normalized = clause.map(|ty| infcx.normalize(ty));
            let is_solved = infcx.solve_goals().is_ok();
            let normalized = normalized.map(|ty| infcx.resolve(ty));
            if is_solved && !normalized.args.has(Flags::VAR | Flags::UNKNOWN) { normalized } else { clause }
        };
        let mut seen = rustc_hash::FxHashSet::default();
        Env::intern(scope, written.clauses().iter().map(normalize).filter(|&clause| seen.insert(clause)).collect())
    }

    fn intern(scope: ImplScope, clauses: Vec<Predicate>) -> Env {
        static ENVS: Interner<EnvData> = Interner::new();
        let global: Vec<_> = clauses.iter().copied().filter(|clause| !clause.args.has(Flags::TYPE_PARAM)).collect();
        let global = (global.len() < clauses.len()).then(|| Env::intern(scope, global));
        let data = EnvData { clauses, scope, global };
        Env(ENVS.intern(&data, |known| *known == data, || data.clone()))
    }

    pub fn clauses(self) -> &'static [Predicate] {
        &self.0.clauses
    }

    pub fn scope(self) -> ImplScope {
        self.0.scope
    }

    /// Without the clauses about type parameters, so that bodies can share an answer that needs none.
    pub(crate) fn global(self) -> Env {
        self.0.global.unwrap_or(self)
    }
}

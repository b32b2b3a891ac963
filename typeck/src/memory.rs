//! What has been worked out so far, and what each kind of edit leaves of it.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use opaque_solver::{Cache, CrateId, DefId, Env, Gap, RuleSet, Rules, Solver, Symbol, Workload, limits};
use rustc_hash::FxHashMap;

use crate::body::{Body, Expr, Path};
use crate::borrowck::BorrowCheck;
use crate::check::FirstPass;
use crate::layout::Layout;
use crate::mir::{Frame, Mir};
use crate::regions::{Outlives, SecondPass};
use crate::{HiddenType, Problem, SourceProgram};

/// The answers under all rules. It outlives the snapshots of the program.
#[derive(Default)]
pub struct Memory {
    bodies: RefCell<FxHashMap<DefId, Checked>>,
    /// For each edit to functions, their names. A body is held against them when it is next asked about.
    edits: Vec<Vec<Symbol>>,
    by_rules: [Answers; 4],
}

/// A body as it was when it was checked.
#[derive(Clone)]
struct Checked {
    body: Option<Arc<Body>>,
    krate: CrateId,
    /// How many of the edits it is known to have outlived.
    edits_seen: usize,
}

/// The answers under one solver and rule set.
#[derive(Default)]
pub(crate) struct Answers {
    pub cache: Cache,
    pub envs: Memo<DefId, Env>,
    pub definable: Memo<DefId, Vec<DefId>>,
    pub adt_outlives: Memo<DefId, Arc<[Outlives]>>,
    pub of_one_body: OfOneBody,
    pub of_many_bodies: OfManyBodies,
}

/// What reads signatures and a single body, filed under that body's owner.
#[derive(Default)]
pub(crate) struct OfOneBody {
    pub first_passes: Memo<DefId, Option<Arc<FirstPass>>>,
    pub mirs: Memo<DefId, Arc<Mir>>,
    pub second_passes: Memo<DefId, Arc<SecondPass>>,
    pub borrow_checks: Memo<DefId, Option<Arc<BorrowCheck>>>,
    pub futures: Memo<DefId, Arc<crate::leaks::Futures>>,
}

/// What is put together from checked bodies. That is quick, so any edit to a body drops all of it.
#[derive(Default)]
pub(crate) struct OfManyBodies {
    pub hidden_types: Memo<DefId, Arc<HiddenType>>,
    pub problems: Memo<DefId, Vec<Problem>>,
    pub frames: Memo<opaque_solver::Site, Result<Arc<Frame>, opaque_solver::Gap>>,
    pub sizes: Memo<(opaque_solver::Ty, DefId), Result<u64, crate::NoSize>>,
    /// Of the types that have no generic parameter in them.
    pub layouts: RefCell<FxHashMap<opaque_solver::Ty, Arc<Layout>>>,
    /// The types known to lead to no future that contains itself.
    pub finite_types: RefCell<rustc_hash::FxHashSet<opaque_solver::Ty>>,
}

impl Memory {
    /// A memory that remembers no goal, against which to test the solver's cache.
    pub fn without_goal_cache() -> Memory {
        let by_rules = std::array::from_fn(|_| Answers { cache: Cache::forgetful(), ..Answers::default() });
        Memory { by_rules, ..Memory::default() }
    }

    /// After an edit to the items of any crate but these.
    pub fn forget_all_but(&mut self, untouched: &[CrateId]) {
        let bodies = self.bodies.get_mut();
        bodies.retain(|_, checked| untouched.contains(&checked.krate));
        for answers in &mut self.by_rules {
            answers.forget_items();
            answers.of_one_body.retain(|owner| bodies.contains_key(owner));
        }
    }

    /// After functions with these names came, went or changed.
    pub fn forget_functions(&mut self, names: Vec<Symbol>) {
        self.edits.push(names);
        self.by_rules.iter_mut().for_each(Answers::forget_items);
    }

    /// After an edit inside bodies: forgets those that differ in `program`, and whatever depends on them.
    pub fn forget_changed_bodies(&mut self, program: &dyn SourceProgram, edited: &[DefId]) {
        for &owner in edited {
            if self.bodies.get_mut().get(&owner).is_none_or(|checked| checked.body == program.body(owner)) {
                continue;
            }
            self.forget_body(owner);
            for answers in &mut self.by_rules {
                answers.of_many_bodies = OfManyBodies::default();
                answers.cache.forget_bodies();
            }
        }
    }

    /// The body of `owner`. From here on, all that is remembered of it alone is up to date.
    pub(crate) fn body(&self, program: &dyn SourceProgram, owner: DefId) -> Option<Arc<Body>> {
        let known = self.bodies.borrow().get(&owner).cloned();
        if let Some(known) = known.as_ref().filter(|known| known.edits_seen == self.edits.len()) {
            return known.body.clone();
        }
        let (body, item) = (program.body(owner), program.item(owner));
        if let Some(known) = known {
            let is_edited = |name: Symbol| self.edits[known.edits_seen..].iter().any(|names| names.contains(&name));
            let reads_an_edit = || body.iter().flat_map(|body| functions_read(program, body)).any(is_edited);
            if known.body != body || is_edited(item.name) || program.is_in_a_body(owner) || reads_an_edit() {
                self.forget_body(owner);
            }
        }
        let checked = Checked { body: body.clone(), krate: item.krate, edits_seen: self.edits.len() };
        self.bodies.borrow_mut().insert(owner, checked);
        body
    }

    fn forget_body(&self, owner: DefId) {
        self.bodies.borrow_mut().remove(&owner);
        self.by_rules.iter().for_each(|answers| answers.of_one_body.forget(owner));
    }

    pub fn workloads(&self) -> impl Iterator<Item = (Rules, Workload)> {
        let of_set = |set| [Solver::Old, Solver::Next].map(|solver| Rules { solver, set });
        let all = [RuleSet::Current, RuleSet::Notes2023].into_iter().flat_map(of_set);
        all.map(|rules| (rules, self.under(rules).cache.workload()))
    }

    pub(crate) fn under(&self, rules: Rules) -> &Answers {
        &self.by_rules[usize::from(rules.solver == Solver::Next) + 2 * usize::from(rules.set == RuleSet::Current)]
    }
}

/// The names of all the functions whose signatures checking a body can read, but for those of traits.
fn functions_read<'a>(program: &'a dyn SourceProgram, body: &'a Body) -> impl Iterator<Item = Symbol> + 'a {
    body.exprs.iter().filter_map(|expr| match expr {
        Expr::MethodCall { method: member, .. } | Expr::Path(Path::Member { name: member, .. }) => Some(member.name),
        Expr::Path(Path::Item { def, .. }) => Some(program.item(*def).name),
        _ => None,
    })
}

impl Answers {
    fn forget_items(&mut self) {
        *self = Answers { of_one_body: std::mem::take(&mut self.of_one_body), ..Answers::default() };
    }
}

impl OfOneBody {
    fn retain(&self, is_kept: impl Fn(&DefId) -> bool + Copy) {
        self.first_passes.retain(is_kept);
        self.second_passes.retain(is_kept);
        self.mirs.retain(is_kept);
        self.borrow_checks.retain(is_kept);
        self.futures.retain(is_kept);
    }

    fn forget(&self, owner: DefId) {
        self.first_passes.forget(&owner);
        self.second_passes.forget(&owner);
        self.mirs.forget(&owner);
        self.borrow_checks.forget(&owner);
        self.futures.forget(&owner);
    }
}

/// Each answer is kept with the limit that cut it short, which then marks whoever asks for it.
pub(crate) struct Memo<K, V>(RefCell<FxHashMap<K, (V, Option<Gap>)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `make` may ask for other keys, and may unwind.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        if let Some(known) = self.peek(&key) {
            return known;
        }
        let (value, limit) = limits::observed(make);
        self.0.borrow_mut().insert(key, (value.clone(), limit));
        value
    }

    pub fn peek(&self, key: &K) -> Option<V> {
        let (value, limit) = self.0.borrow().get(key).cloned()?;
        limit.into_iter().for_each(limits::reached);
        Some(value)
    }

    fn forget(&self, key: &K) {
        self.0.borrow_mut().remove(key);
    }

    fn retain(&self, is_kept: impl Fn(&K) -> bool) {
        self.0.borrow_mut().retain(|key, _| is_kept(key));
    }
}

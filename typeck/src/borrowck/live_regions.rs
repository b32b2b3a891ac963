//! Where each lifetime is live: wherever a local that has it may yet be used, or dropped by code that could look at it.

use std::rc::Rc;

use opaque_solver::{Flags, Gap, Kind, Lang, Predicate, PredicateKind, Scalar, Ty, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::mir::{BitSet, Destructors, Local, Point, States};

/// A type whose fields grow without end is an error, but may be half typed.
const MAX_PARTS: usize = 4096;

/// A local that keeps a lifetime live, by a later use or by its drop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Holder {
    pub local: Local,
    pub by_drop: bool,
}

pub(super) struct LiveRegions<'a> {
    checker: &'a Checker<'a>,
    pub destructors: Destructors<'a>,
    /// The locals that have each lifetime.
    locals: FxHashMap<Ty, Vec<Local>>,
    dropped: FxHashMap<Local, Rc<[Ty]>>,
    use_live: States,
    drop_live: States,
}

impl<'a> LiveRegions<'a> {
    /// Without the locals whose lifetimes all outlive the body anyway.
    pub fn new(checker: &'a Checker<'a>) -> Self {
        Self::without(checker, &checker.constraints.outliving_the_body())
    }

    pub fn of_all_locals(checker: &'a Checker<'a>) -> Self {
        Self::without(checker, &FxHashSet::default())
    }

    fn without(checker: &'a Checker<'a>, everlasting: &FxHashSet<Ty>) -> Self {
        let (mut locals, mut followed) = (FxHashMap::<Ty, Vec<Local>>::default(), BitSet::default());
        for (local, &ty) in checker.graph.all_locals().zip(&checker.typed.locals) {
            let mut regions = Vec::new();
            collect_used(checker, ty, &mut regions);
            if !regions.iter().all(|region| everlasting.contains(region)) {
                followed.insert(local.index());
                regions.into_iter().for_each(|region| locals.entry(region).or_default().push(local));
            }
        }
        LiveRegions {
            checker,
            destructors: Destructors::new(checker.engine, checker.owner),
            locals,
            dropped: FxHashMap::default(),
            use_live: checker.graph.use_live(&followed),
            drop_live: checker.graph.drop_live(&followed),
        }
    }

    pub fn holders(&mut self, region: Ty) -> Vec<Holder> {
        let mut holders = Vec::new();
        for local in self.locals.get(&region).cloned().unwrap_or_default() {
            holders.push(Holder { local, by_drop: false });
            holders.extend(self.seen_by_drop(local).contains(&region).then_some(Holder { local, by_drop: true }));
        }
        holders
    }

    /// Whether a holder keeps its lifetimes live on entry to a statement.
    pub fn is_live(&self, holder: Holder, point: Point) -> bool {
        self.states(holder.by_drop)[point].contains(holder.local.index())
    }

    pub fn live_at(&self, point: Point) -> impl Iterator<Item = Holder> {
        [false, true].into_iter().flat_map(move |by_drop| holders_in(&self.states(by_drop)[point], by_drop))
    }

    /// The holders that are live at one statement and not at the next.
    pub fn dying(&self, from: Point, to: Point) -> Vec<Holder> {
        let mut dying = Vec::new();
        for by_drop in [false, true] {
            let states = self.states(by_drop);
            dying.extend(holders_in(&states[from].difference(&states[to]), by_drop));
        }
        dying
    }

    fn states(&self, by_drop: bool) -> &States {
        if by_drop { &self.drop_live } else { &self.use_live }
    }

    /// The lifetimes that the destructors of a local may look at.
    fn seen_by_drop(&mut self, local: Local) -> Rc<[Ty]> {
        if let Some(known) = self.dropped.get(&local) {
            return Rc::clone(known);
        }
        let is_dropped = self.checker.graph.drops(local).next().is_some();
        let mut pending = Vec::from_iter(is_dropped.then(|| self.checker.typed.locals[local.0 as usize]));
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if seen.len() >= MAX_PARTS {
                limits::reached(Gap::new(&format!("a value that it drops has more than {MAX_PARTS} parts"), None));
                break;
            }
            if ty.has(Flags::REGION_VAR) && seen.insert(ty) {
                let (used, owned) = self.dropping(ty);
                used.into_iter().for_each(|ty| collect_used(self.checker, ty, &mut found));
                pending.extend(owned);
            }
        }
        Rc::clone(self.dropped.entry(local).or_insert(found.into()))
    }

    /// What dropping a value may look at, and what it drops in turn.
    fn dropping(&mut self, ty: Ty) -> (Vec<Ty>, Vec<Ty>) {
        let (engine, args) = (self.checker.engine, ty.args());
        let program = engine.program;
        match ty.kind() {
            Kind::Adt(_) if engine.cx().is_lang_adt(ty, Lang::PhantomData) => (Vec::new(), args.to_vec()),
            Kind::Adt(_) if engine.cx().is_lang_adt(ty, Lang::ManuallyDrop) => Default::default(),
            // The embedded std does not say which destructors look at what.
            Kind::Adt(def) if program.is_abridged(program.item(def).krate) => (Vec::new(), args.to_vec()),
            Kind::Adt(def) => {
                let declared = self.destructors.drop_impl(ty).map(|it| (it, program.impl_header(it).args[0].args()));
                let is_seen = |&(index, _): &(usize, Ty)| {
                    declared.is_some_and(|(it, params)| {
                        !params[index].param().is_some_and(|p| program.may_dangle(it, p.index))
                    })
                };
                let adt = program.adt(def);
                let fields = adt.fields();
                // An associated type's value would have to be found with its lifetimes. Leaving it out is lenient.
                let owned = fields.filter(|field| !field.ty.has(Flags::PROJECTION)).map(|field| field.ty.subst(&args));
                (args.into_iter().enumerate().filter(is_seen).map(|it| it.1).collect(), owned.collect())
            }
            Kind::Tuple => (Vec::new(), args.to_vec()),
            Kind::Array if args[1].kind() == Kind::Const(Scalar::Int(0)) => Default::default(),
            Kind::Array | Kind::Slice => (Vec::new(), Vec::from_iter(ty.element())),
            Kind::Coroutine(site) => {
                let is_own = |saved: Ty| site.owner == self.checker.owner && !saved.is_unknown();
                let saves_a_destructor =
                    engine.held_types(site).into_iter().any(|it| is_own(it) && self.destructors.needs_drop(it));
                let captures = Vec::from_iter(ty.captures());
                if saves_a_destructor { (captures, Vec::new()) } else { (Vec::new(), captures) }
            }
            Kind::Closure(_) | Kind::AsyncClosure(_) => (Vec::new(), Vec::from_iter(ty.captures())),
            Kind::Dyn | Kind::Opaque(_) | Kind::Projection(_) => (vec![ty], Vec::new()),
            _ => Default::default(),
        }
    }
}

fn holders_in(locals: &BitSet, by_drop: bool) -> impl Iterator<Item = Holder> {
    locals.iter().map(move |index| Holder { local: Local(index as u32), by_drop })
}

/// An alias that is declared to outlive one lifetime can hold nothing shorter, whatever it captures.
fn collect_used(checker: &Checker<'_>, ty: Ty, found: &mut Vec<Ty>) {
    if !ty.has(Flags::REGION_VAR) {
        return;
    }
    let says_static = |clause: &Predicate| {
        clause.kind == PredicateKind::Outlives
            && clause.self_ty().kind() == ty.kind()
            && clause.self_ty().args().first() == ty.args().first()
            && clause.sides().1.has(Flags::STATIC)
    };
    match checker.engine.lifetime_bounds(ty)[..] {
        _ if ty.is_region() => found.push(ty),
        _ if ty.is_alias() && checker.engine.env(checker.owner).clauses().iter().any(says_static) => {}
        ref bounds if bounds.iter().any(|bound| bound.has(Flags::STATIC)) => {}
        [only] => collect_used(checker, only, found),
        _ => ty.args().into_iter().for_each(|arg| collect_used(checker, arg, found)),
    }
}

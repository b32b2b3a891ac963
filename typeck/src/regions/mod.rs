//! The second pass over a body: MIR typeck. It gives each lifetime in the MIR a variable, collects what must outlive
//! what and why, and then names each lifetime of a hidden type after an argument of its opaque.
//!
//! Control flow plays no part here. [`crate::borrowck`] adds it, when problems are asked for.

mod escapes;
mod graph;
mod implied;
mod naming;
mod places;
mod statements;

use opaque_solver::{
    Args, DefId, DefineOpaqueTypes, DefiningAnchor, Flags, InferCtxt, Kind, Mode, Node, OpaqueOrigin, OpaqueUse,
    Predicate, PredicateKind, Site, Ty, Variance, Verdict, has_leak,
};

use crate::body::{Expr, ExprId};
use crate::check::{Definition, FirstPass};
use crate::mir::{self, Mir, Point};
use crate::{Culprit, Engine, Problem, ProblemKind};
pub(crate) use graph::{Graph, Universals};
pub(crate) use implied::Outlives;
pub(crate) use naming::members;

#[derive(Default)]
pub(crate) struct SecondPass {
    /// The first pass's definitions, with their lifetimes.
    pub definitions: Vec<Definition>,
    pub problems: Vec<Problem>,
    /// Where the errors are that are not ours.
    pub left_to_rustc: Vec<Node>,
    /// One for each graph of the MIR.
    pub bodies: Vec<TypedBody>,
}

/// One graph of the MIR, with its lifetimes. It is empty if nothing that runs makes its closure.
#[derive(Default)]
pub(crate) struct TypedBody {
    /// The closure's type, and the graph and statement that make it. Its lifetimes are that graph's.
    pub made_by: Option<(Ty, usize, Node)>,
    /// The lifetimes that each call of the closure chooses: that of its environment, and those that its signature binds.
    pub late_bound: Vec<Ty>,
    pub locals: Vec<Ty>,
    /// Each borrow, with the lifetime of its reference.
    pub borrows: Vec<(Point, Ty)>,
    pub outlives: Vec<(Outlives, Cause)>,
    /// The opaques that it defines, each with its hidden type.
    pub hidden: Vec<(DefId, Ty, Node)>,
}

/// Why a constraint is there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cause {
    pub body: usize,
    pub origin: Node,
    /// `None` for what no one statement asks.
    pub point: Option<Point>,
    pub category: Category,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Return,
    /// A conversion to a `dyn` type, or to a fn pointer.
    Cast,
    CallArgument,
    Assignment,
    TypeAnnotation,
    /// A borrow through what a closure captured.
    ClosureUpvar,
    /// A lifetime written in a path's generic arguments.
    GenericArgument,
    Predicate,
    OpaqueType,
    Boring,
}

struct RegionChecker<'a> {
    engine: &'a Engine<'a>,
    infcx: InferCtxt<'a>,
    mir: &'a Mir,
    owner: DefId,
    owner_args: Args,
    bodies: Vec<TypedBody>,
    cause: Cause,
    /// For each entry of the opaque type storage, and for each outlives constraint.
    storage_causes: Vec<Cause>,
    outlives_causes: Vec<Cause>,
    /// The call that the statement being checked is, if it is one.
    callee: Option<DefId>,
    ambiguous: Vec<(Predicate, Cause)>,
    problems: Vec<Problem>,
    left_to_rustc: Vec<Node>,
    /// Whether every constraint was found. If not, a lifetime that nothing bounds is not sure.
    is_exact: bool,
}

impl FirstPass {
    /// Whether the second pass could add to the hidden types. The future of an `async fn` shows no lifetime.
    pub fn has_lifetimes_to_name(&self, engine: &Engine<'_>) -> bool {
        self.storage.iter().any(|entry: &OpaqueUse| {
            entry.opaque.def().is_some_and(|def| engine.program.opaque(def).origin != OpaqueOrigin::AsyncFn)
                && Ty::tuple([entry.opaque, entry.hidden]).has(Flags::ERASED)
        })
    }
}

pub(crate) fn infer_lifetimes(engine: &Engine<'_>, owner: DefId, first: &FirstPass, mir: &Mir) -> SecondPass {
    let mode = Mode { tracks_regions: true, ..Mode::new(DefiningAnchor::bind(&engine.definable(owner))) };
    let mut infcx = InferCtxt::new(engine.cx(), engine.env(owner), mode);
    infcx.equates_regions_by_outlives = true;
    first.storage.iter().for_each(|&entry| infcx.store_opaque(entry));
    let mut checker = RegionChecker {
        engine,
        infcx,
        mir,
        owner,
        owner_args: engine.program.generics(owner).identity(),
        bodies: mir.bodies.iter().map(|_| TypedBody::default()).collect(),
        cause: Cause { body: 0, origin: Node::Item, point: None, category: Category::Boring },
        storage_causes: Vec::new(),
        outlives_causes: Vec::new(),
        callee: None,
        ambiguous: Vec::new(),
        problems: Vec::new(),
        left_to_rustc: Vec::new(),
        is_exact: engine.is_sound(owner),
    };
    (0..mir.bodies.len()).for_each(|index| checker.check_body(index));
    for (goal, cause) in std::mem::take(&mut checker.ambiguous) {
        checker.cause = cause;
        checker.require(goal);
    }
    checker.is_exact &= checker.ambiguous.is_empty();
    checker.name_lifetimes(first)
}

impl<'a> RegionChecker<'a> {
    fn graph(&self) -> &'a mir::Body {
        &self.mir.bodies[self.cause.body]
    }

    fn site(&self, node: Node) -> Site {
        Site { owner: self.owner, node }
    }

    fn check_body(&mut self, index: usize) {
        let graph = &self.mir.bodies[index];
        self.because(Category::Boring);
        let origin = graph[mir::Local::RETURN].origin;
        self.cause = Cause { body: index, origin, point: None, category: Category::Boring };
        let Some(signature) = self.signature() else { return };
        let (inputs, output) = signature.split_output();
        let mut locals: Vec<Ty> = graph.locals.iter().map(|local| local.ty).collect();
        for (local, ty) in locals.iter_mut().enumerate() {
            *ty = match graph.inputs.iter().position(|input| input.0 as usize == local).and_then(|at| inputs.get(at)) {
                Some(&declared) => self.conform(declared, *ty),
                None if local == 0 => output,
                None => self.fresh(*ty),
            };
        }
        self.bodies[index].locals = locals;
        graph.points().filter(|&point| !graph[point].is_cleanup).for_each(|point| self.check_statement(point));
        self.solve();
    }

    /// The types of the current graph's inputs and of its value.
    fn signature(&mut self) -> Option<Args> {
        if self.cause.body == 0 {
            let (inputs, mut output) = self.engine.body_signature(self.owner);
            // A goal would give the hidden type the lifetimes that its bounds name, where it needs variables of its own.
            // A bound for all lifetimes waits for the value, where rustc reports that it is not general enough.
            let (program, definable) = (self.engine.program, self.engine.definable(self.owner));
            let is_higher_ranked =
                |&def: &DefId| program.item_bounds(def).iter().any(|it| it.args.binders_needed() > 0);
            if self.engine.rules.always_normalizes_opaques() && !definable.iter().any(is_higher_ranked) {
                output = self.infcx.replace_opaques_with_variables(output).unwrap_or(output);
            }
            return Some(inputs.into_iter().chain([output]).map(|ty| self.normalize(ty)).collect());
        }
        let (closure, ..) = self.bodies[self.cause.body].made_by?;
        if let Some(parts) = closure.coroutine_parts() {
            return Some([parts.captures, parts.output].into());
        }
        let parts = closure.closure_parts().filter(|parts| !parts.signature.args().is_empty())?;
        let mut late_bound = Vec::new();
        let mut choose = || {
            late_bound.push(self.infcx.fresh_region());
            late_bound[late_bound.len() - 1]
        };
        let environment = match mir::environment_access(closure) {
            Some(access) => Ty::reference(choose(), parts.captures, access),
            None => parts.captures,
        };
        let opened = parts.signature.args().open_binder(choose);
        self.bodies[self.cause.body].late_bound = late_bound;
        let opened = opened.map(|ty| self.normalize(ty));
        for (ty, written) in opened.into_iter().zip(self.annotations(closure).unwrap_or(Args::EMPTY)) {
            if !written.has(Flags::OPAQUE) {
                self.ascribe(ty, Variance::Invariant, written);
            }
        }
        Some([self.normalize(environment)].into_iter().chain(opened).collect())
    }

    /// The types written for a closure's parameters and result, without the lifetimes that it binds.
    fn annotations(&self, closure: Ty) -> Option<Args> {
        let (Kind::Closure(site) | Kind::AsyncClosure(site)) = closure.kind() else { return None };
        let Node::Expr(id) = site.node else { return None };
        match &self.engine.body(site.owner)?[ExprId(id)] {
            Expr::Closure(written) => Some(written.signature.args().open_binder(Ty::erased)),
            _ => None,
        }
    }

    /// Gives the constraints from here on another category.
    fn because(&mut self, category: Category) {
        self.solve();
        self.cause.category = category;
    }

    /// A type of the first pass, with a variable for each of its lifetimes.
    fn fresh(&mut self, erased: Ty) -> Ty {
        self.infcx.renumber(erased)
    }

    fn normalize(&mut self, ty: Ty) -> Ty {
        let normalized = self.infcx.normalize(ty);
        self.solve();
        self.infcx.resolve(normalized)
    }

    fn relate(&mut self, a: Ty, variance: Variance, b: Ty) {
        if a != b {
            self.is_exact &= self.infcx.relate(a, variance, b, DefineOpaqueTypes::Yes).is_ok();
            self.solve();
        }
    }

    /// A value of type `from` is put where a `to` is kept.
    fn flow(&mut self, from: Ty, to: Ty) {
        self.relate(from, Variance::Covariant, to);
    }

    /// The lifetimes that the user wrote in a type hold.
    fn ascribe(&mut self, ty: Ty, variance: Variance, written: Ty) {
        if written.has(Flags::KNOWN_REGION | Flags::OPAQUE) {
            let filled =
                written.replace(Flags::HOLE, &mut |it| (it.kind() == Kind::Hole).then(|| self.infcx.fresh_ty()));
            let written = self.fresh(filled);
            let written = self.normalize(written);
            self.relate(ty, variance, written);
        }
    }

    /// `computed` in the shape that the first pass gave it, which may have a hidden type in place of an opaque.
    fn conform(&mut self, computed: Ty, erased: Ty) -> Ty {
        let computed = self.infcx.resolve(computed);
        if computed.erase_regions() == erased {
            return computed;
        }
        let own = self.fresh(erased);
        self.relate(computed, Variance::Invariant, own);
        own
    }

    fn require(&mut self, goal: Predicate) {
        let is_about_lifetimes = goal.kind == PredicateKind::Outlives || goal.args.binders_needed() > 0;
        if goal.args.has(Flags::VAR | Flags::REGION_PARAM | Flags::OPAQUE) || is_about_lifetimes {
            self.infcx.add_goal(goal);
            self.solve();
        }
    }

    fn require_predicates(&mut self, def: DefId, args: Args) {
        self.because(Category::Predicate);
        for clause in self.engine.program.predicates(def).iter() {
            self.require(clause.subst(&args));
        }
        self.because(Category::Boring);
    }

    /// `&'a T` exists only if `T: 'a`.
    fn require_well_formed(&mut self, ty: Ty) {
        for (longer, shorter) in self.engine.implied_outlives(ty) {
            self.infcx.add_outlives(longer, shorter);
        }
    }

    fn solve(&mut self) {
        while let goals = self.infcx.take_goals()
            && !goals.is_empty()
        {
            for goal in goals {
                let before = self.infcx.outlives().len();
                match self.infcx.evaluate(goal).verdict {
                    Verdict::Holds if has_leak(&self.infcx.outlives()[before..]) => self.report_not_general(goal),
                    Verdict::Holds => {}
                    Verdict::Ambiguous(_) => self.ambiguous.push((goal, self.cause)),
                    Verdict::Fails => self.is_exact = false,
                }
            }
        }
        self.storage_causes.resize(self.infcx.opaque_uses().len(), self.cause);
        self.outlives_causes.resize(self.infcx.outlives().len(), self.cause);
        for (opaque, other) in self.infcx.take_related_siblings() {
            let kind = ProblemKind::HiddenTypeIsSiblingOpaque { other };
            self.problems.push(Problem::new(self.site(self.cause.origin), opaque, kind));
        }
    }

    /// If `goal` gives an opaque its hidden type, the first of its bounds that is for all lifetimes.
    fn bound_behind(&self, goal: Predicate) -> Option<Predicate> {
        let (a, b) = Some(goal).filter(|goal| goal.kind == PredicateKind::AliasRelate)?.sides();
        let (opaque, hidden) = if matches!(a.kind(), Kind::Opaque(_)) { (a, b) } else { (b, a) };
        let bounds =
            matches!(opaque.kind(), Kind::Opaque(_)).then(|| self.infcx.cx.bounds_for_hidden_type(opaque, hidden))?;
        bounds.into_iter().find(|bound| bound.is_bound() && bound.args.binders_needed() > 0)
    }

    /// `goal` holds for some lifetimes, and is asked for all.
    fn report_not_general(&mut self, goal: Predicate) {
        let (goal, site) = (self.infcx.resolve_predicate(goal), self.site(self.cause.origin));
        let just_defined = self.infcx.opaque_uses().get(self.storage_causes.len()).and_then(|it| it.opaque.def());
        let culprit = self.engine.culprit_in(goal.as_tuple()).or(just_defined.map(Culprit::Opaque));
        let goal = self.bound_behind(goal).unwrap_or(goal);
        let culprit = culprit.filter(|_| !goal.args.has(Flags::UNKNOWN));
        self.left_to_rustc.extend(culprit.is_none().then_some(site.node));
        if let Some(culprit) = culprit.filter(|_| self.problems.iter().all(|known| known.site != site)) {
            let goal = goal.map(Ty::erase_regions);
            let kind = ProblemKind::NotGeneralEnough { goal, asked_by: self.callee };
            self.problems.push(Problem::new(site, culprit, kind));
        }
    }
}

//! A program under one set of rules, and the passes over a body.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use opaque_solver::{
    Args, Context, DefId, Env, FactGroup, Gap, HiddenTypes, ItemKind, Kind, Node, ParamKind, Predicate, Region, Rules,
    Site, Solver, Ty, limits,
};

use crate::body::Body;
use crate::borrowck::{self, BorrowCheck};
use crate::check::{FirstPass, check_body};
use crate::memoized::memoized_method;
use crate::mir::{self, Mir};
use crate::regions::{SecondPass, infer_lifetimes};
use crate::tree::ExprKind;
use crate::{BodySummary, CheckedBody, Explanation, SourceProgram};

/// Completes "unknown, because …".
pub const PANICKED: &str =
    "opaque-lsp panicked here; please report it, with this code and the log from `OPAQUE_LSP_LOG=debug`";

pub(crate) const LEFT_TO_RUSTC: &str = "of an error that rustc reports";

/// The error that a search finds, or the limit that cuts the search short.
pub(crate) fn left_to_rustc(owner: DefId, search: impl FnOnce() -> Option<Node>) -> Option<Gap> {
    let (node, limit) = limits::tracked(search);
    limit.or(node.map(|node| Gap::new(LEFT_TO_RUSTC, Site { owner, node })))
}

/// A panic while checking a body makes that body unknown. Cancellation unwinds through.
#[derive(Clone, Copy)]
pub struct Engine<'p> {
    pub(crate) program: &'p dyn SourceProgram,
    pub(crate) rules: Rules,
    /// The solver that checks the bodies with no opaque or future in them.
    pub(crate) active: Solver,
}

impl<'p> Engine<'p> {
    pub fn new(program: &'p dyn SourceProgram, rules: Rules) -> Self {
        Engine { program, rules, active: rules.solver }
    }

    /// The same engine as a second opinion: it leaves to `active` the bodies on which the solvers cannot differ.
    pub fn beside(self, active: Solver) -> Self {
        Engine { active, ..self }
    }

    /// It may have to be worked out again. Prefer [`Self::summary`] for a body that is not the one asked about.
    pub fn checked_body(&self, owner: DefId) -> Arc<CheckedBody> {
        self.first_pass(owner).map(|first| Arc::clone(&first.checked)).unwrap_or_default()
    }

    /// The type of each function, method and constant that a body names, in the order checked.
    pub fn items_used(&self, owner: DefId) -> Vec<Ty> {
        let Some(first) = self.first_pass(owner) else { return Vec::new() };
        first.tree.exprs.iter().filter(|it| matches!(it.kind, ExprKind::Item(_))).map(|it| it.ty).collect()
    }

    /// Checks a body again, recording proof trees.
    pub fn explain(&self, owner: DefId) -> Explanation {
        let steps = self.body(owner).and_then(|body| self.guarded(|| check_body(self, owner, &body, true).proofs));
        Explanation { steps: steps.unwrap_or_default() }
    }

    pub(crate) fn cx(&self) -> Context<'_> {
        Context::new(self.program, self, self.cache(), self.rules)
    }

    pub(crate) fn body(&self, owner: DefId) -> Option<Arc<Body>> {
        self.program.body(owner)
    }

    /// A trait method's default body also knows that its `impl Trait`s are its own.
    pub(crate) fn find_env(&self, item: DefId) -> Env {
        let program = self.program;
        let in_trait = program.item(item).parent.is_some_and(|it| program.item(it).kind == ItemKind::Trait);
        let mut clauses = program.predicates(item).to_vec();
        if in_trait && program.item(item).kind == ItemKind::Fn && self.program.has_body(item) {
            // That holds for each call, whatever it borrows for.
            let generics = program.generics(item);
            let for_any_call = |(index, (arg, param)): (u32, (Ty, &opaque_solver::GenericParam))| match param.kind {
                ParamKind::LateLifetime => Region::Bound { depth: 0, index, name: param.name }.into(),
                _ => arg,
            };
            let args: Args =
                (0..).zip(generics.identity().into_iter().zip(&generics.params)).map(for_any_call).collect();
            let is_own =
                |&opaque: &DefId| Predicate::projects_to(opaque, &args, program.opaque(opaque).identity.subst(&args));
            clauses.extend(program.declared_opaques(item).iter().map(is_own));
        }
        Env::new(self.cx(), program.impl_scope(item), clauses)
    }

    /// The types of a body's parameters and of its value.
    pub(crate) fn body_signature(&self, owner: DefId) -> (Args, Ty) {
        if self.program.item(owner).kind != ItemKind::Fn {
            let missing = || Gap::new("this item has no type", Site::item(owner)).into();
            return (Args::EMPTY, self.program.declared_type(owner).unwrap_or_else(missing));
        }
        let signature = self.program.signature(owner);
        (signature.inputs, self.cx().with_default_body_opaques(signature.output, Some(owner)))
    }

    pub(crate) fn may_have_a_body(&self, item: DefId) -> bool {
        matches!(self.program.item(item).kind, ItemKind::Fn | ItemKind::Const | ItemKind::Static)
    }

    pub(crate) fn has_body(&self, item: DefId) -> bool {
        self.program.has_body(item)
    }

    pub(crate) fn has_mir(&self, item: DefId) -> bool {
        self.summary(item).has_mir
    }

    pub(crate) fn has_lifetimes_to_check(&self, item: DefId) -> bool {
        self.has_mir(item) || self.summary(item).has_definitions
    }

    pub(crate) fn check_types(&self, owner: DefId) -> Option<Arc<FirstPass>> {
        if self.rules.solver != self.active && self.definable(owner).is_empty() {
            let (of_active, _) = limits::tracked(|| self.with_solver(self.active).first_pass(owner));
            if let Some(first) = of_active.filter(|first| first.is_plain()) {
                return Some(first);
            }
        }
        let checked = self.guarded(|| self.body(owner).map(|body| check_body(self, owner, &body, false)));
        checked.unwrap_or_else(|| Some(FirstPass::unknown(Gap::new(PANICKED, Site::item(owner))))).map(Arc::new)
    }

    pub(crate) fn build_mir(&self, owner: DefId) -> Arc<Mir> {
        let first = self.first_pass(owner);
        let build = |first: Arc<FirstPass>| Some(mir::build(self, owner, &*self.body(owner)?, &first.tree));
        Arc::new(first.and_then(|first| self.guarded(|| build(first)).flatten()).unwrap_or_default())
    }

    pub(crate) fn check_lifetimes(&self, owner: DefId) -> Arc<SecondPass> {
        let Some(first) = self.first_pass(owner) else { return Arc::default() };
        let mir = Some(self.mir(owner)).filter(|mir| !mir.bodies.is_empty());
        let inferred = mir.and_then(|mir| self.guarded(|| infer_lifetimes(self, owner, &first, &mir)));
        Arc::new(
            inferred.unwrap_or_else(|| SecondPass { definitions: first.definitions.clone(), ..SecondPass::default() }),
        )
    }

    pub(crate) fn check_borrows(&self, owner: DefId) -> Option<Arc<BorrowCheck>> {
        let checked = self.guarded(|| borrowck::check(self, owner, &self.mir(owner), &self.second_pass(owner)))?;
        if checked.is_cut_short {
            limits::reached(Gap::new("it has too many borrows to follow", None));
        }
        Some(Arc::new(checked))
    }

    /// Nothing else needs the MIR of such a body, so none of it is kept.
    pub(crate) fn check_plain_body(&self, owner: DefId) -> Option<Gap> {
        let first = self.first_pass(owner).filter(|_| self.is_sound(owner) && !self.has_mir(owner))?;
        left_to_rustc(owner, || {
            self.guarded(|| {
                let mir = mir::build(self, owner, &*self.body(owner)?, &first.tree);
                let second = infer_lifetimes(self, owner, &first, &mir);
                let errors = borrowck::check(self, owner, &mir, &second);
                let of_ours = errors.problems.iter().chain(&second.problems).map(|it| it.site.node);
                errors.left_to_rustc.iter().copied().chain(of_ours).next()
            })?
        })
    }

    pub(crate) fn summarize(&self, owner: DefId) -> Arc<BodySummary> {
        let Some(first) = self.first_pass(owner) else { return Arc::default() };
        let made_here = |(&node, &ty): (&Node, &Ty)| {
            let site = Site { owner, node };
            let future = if ty.kind() == Kind::AsyncClosure(site) { future_of_async_closure(ty, site)? } else { ty };
            (future.kind() == Kind::Coroutine(site)).then_some((site, future))
        };
        let mut futures = Vec::from_iter(first.checked.types.iter().filter_map(made_here));
        futures.sort_by_key(|&(site, _)| site);
        Arc::new(BodySummary {
            first_gap: first.checked.gaps.first().copied(),
            has_mir: first.has_later_pass,
            has_definitions: !first.definitions.is_empty(),
            has_problems: !first.problems.is_empty(),
            futures,
            leaks_relied_on: first.checked.leaks_relied_on.clone(),
        })
    }

    pub(crate) fn with_solver(&self, solver: Solver) -> Self {
        Engine { rules: Rules { solver, ..self.rules }, ..*self }
    }

    /// `None` if `work` panics, which cuts it short as a limit does.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let answer = catch_unwind(AssertUnwindSafe(work));
        self.program.unwind_if_cancelled();
        if answer.is_err() {
            // What the work had read is lost with it.
            self.program.report_untracked_read();
            limits::reached(Gap::new(PANICKED, None));
        }
        answer.ok()
    }
}

fn future_of_async_closure(closure: Ty, site: Site) -> Option<Ty> {
    let parts = closure.closure_parts()?;
    let signature = parts.signature.args().open_binder(Ty::erased);
    let (&output, inputs) = signature.split_last()?;
    Some(parts.future(site, inputs, output, Ty::erased()))
}

impl HiddenTypes for Engine<'_> {
    fn type_of(&self, opaque: DefId) -> Ty {
        self.hidden_type(opaque).ty
    }

    fn held_across_await(&self, coroutine: Site) -> Args {
        self.held_types(coroutine)
    }

    fn holds(&self, group: FactGroup) -> bool {
        memoized_method!(self.holds, [], |engine, group: FactGroup| -> bool { engine.cx().read_group(group) })
    }
}

//! The questions that can be asked of a program, each answered on demand and remembered.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use opaque_solver::{
    Args, Context, DefId, Env, Gap, HiddenTypes, ItemKind, ParamKind, Predicate, Region, Rules, Site, Solver, Ty,
    limits,
};

use crate::body::Body;
use crate::borrowck::{self, BorrowCheck};
use crate::check::{FirstPass, check_body};
use crate::memory::{Answers, OfOneBody};
use crate::mir::{self, Mir};
use crate::regions::{SecondPass, infer_lifetimes};
use crate::{CheckedBody, Explanation, HiddenType, Memory, Problem, SourceProgram};

/// Completes "unknown, because …".
pub const PANICKED: &str =
    "opaque-lsp panicked here; please report it, with this code and the log from `OPAQUE_LSP_LOG=debug`";

/// A panic while checking a body makes that body unknown. Cancellation unwinds through, and leaves `Memory` sound.
#[derive(Clone, Copy)]
pub struct Engine<'p> {
    pub(crate) program: &'p dyn SourceProgram,
    pub(crate) rules: Rules,
    memory: &'p Memory,
}

impl<'p> Engine<'p> {
    pub fn new(program: &'p dyn SourceProgram, memory: &'p Memory, rules: Rules) -> Self {
        Engine { program, rules, memory }
    }

    pub fn hidden_type(&self, opaque: DefId) -> Arc<HiddenType> {
        self.answers().of_many_bodies.hidden_types.get(opaque, || Arc::new(self.find_hidden_type(opaque)))
    }

    pub fn checked_body(&self, owner: DefId) -> Arc<CheckedBody> {
        self.first_pass(owner).map(|first| Arc::clone(&first.checked)).unwrap_or_default()
    }

    /// The problems of any item: those in its body, those of the opaques that it declares, and an impl's overlaps.
    pub fn problems(&self, item: DefId) -> Vec<Problem> {
        self.answers().of_many_bodies.problems.get(item, || self.find_problems(item))
    }

    /// Checks a body again, recording proof trees.
    pub fn explain(&self, owner: DefId) -> Explanation {
        let steps = self.body(owner).and_then(|body| self.guarded(|| check_body(self, owner, &body, true).proofs));
        Explanation { steps: steps.unwrap_or_default() }
    }

    pub(crate) fn answers(&self) -> &'p Answers {
        self.memory.under(self.rules)
    }

    pub(crate) fn cx(&self) -> Context<'_> {
        Context { program: self.program, hidden: self, cache: &self.answers().cache, rules: self.rules }
    }

    pub(crate) fn body(&self, owner: DefId) -> Option<Arc<Body>> {
        self.memory.body(self.program, owner)
    }

    /// With nothing left in it that an edit has outdated for `owner`.
    pub(crate) fn of_one_body(&self, owner: DefId) -> &'p OfOneBody {
        // If lowering panics, so will the first pass, which says so.
        self.guarded(|| self.body(owner));
        &self.answers().of_one_body
    }

    /// What an item may assume. A trait method's default body also knows that its `impl Trait`s are its own.
    pub(crate) fn env(&self, item: DefId) -> Env {
        self.answers().envs.get(item, || {
            let program = self.program;
            let in_trait = program.item(item).parent.is_some_and(|it| program.item(it).kind == ItemKind::Trait);
            let mut clauses = program.predicates(item).to_vec();
            if in_trait && program.item(item).kind == ItemKind::Fn && self.body(item).is_some() {
                // That holds for each call, whatever it borrows for.
                let generics = program.generics(item);
                let for_any_call = |(index, (arg, param)): (u32, (Ty, &opaque_solver::GenericParam))| match param.kind {
                    ParamKind::LateLifetime => Region::Bound { depth: 0, index, name: param.name }.into(),
                    _ => arg,
                };
                let args: Args =
                    (0..).zip(generics.identity().into_iter().zip(&generics.params)).map(for_any_call).collect();
                let is_own = |&opaque: &DefId| {
                    Predicate::projects_to(opaque, &args, program.opaque(opaque).identity.subst(&args))
                };
                clauses.extend(program.declared_opaques(item).iter().map(is_own));
            }
            Env::new(self.cx(), program.impl_scope(item), clauses)
        })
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

    /// `None` for an item with no body.
    pub(crate) fn first_pass(&self, owner: DefId) -> Option<Arc<FirstPass>> {
        if !matches!(self.program.item(owner).kind, ItemKind::Fn | ItemKind::Const | ItemKind::Static) {
            return None;
        }
        self.of_one_body(owner).first_passes.get(owner, || {
            let other = self.memory.under(Rules { solver: self.rules.solver.other(), ..self.rules });
            let is_plain = |first: &Arc<FirstPass>| first.is_plain() && self.definable(owner).is_empty();
            let (of_other, _) = limits::tracked(|| other.of_one_body.first_passes.peek(&owner));
            if let Some(first) = of_other.flatten().filter(is_plain) {
                return Some(first);
            }
            let checked = self.guarded(|| self.body(owner).map(|body| check_body(self, owner, &body, false)));
            checked.unwrap_or_else(|| Some(FirstPass::unknown(Gap::new(PANICKED, Site::item(owner))))).map(Arc::new)
        })
    }

    /// Empty for a body in which no later pass has work.
    pub fn mir(&self, owner: DefId) -> Arc<Mir> {
        self.of_one_body(owner).mirs.get(owner, || {
            let checked = self.first_pass(owner).filter(|first| !first.tree.exprs.is_empty()).zip(self.body(owner));
            let built = checked.and_then(|(first, body)| self.guarded(|| mir::build(self, owner, &body, &first.tree)));
            Arc::new(built.unwrap_or_default())
        })
    }

    pub(crate) fn second_pass(&self, owner: DefId) -> Arc<SecondPass> {
        self.of_one_body(owner).second_passes.get(owner, || {
            let Some(first) = self.first_pass(owner) else { return Arc::default() };
            let mir = Some(self.mir(owner)).filter(|mir| !mir.bodies.is_empty());
            let inferred = mir.and_then(|mir| self.guarded(|| infer_lifetimes(self, owner, &first, &mir)));
            Arc::new(
                inferred
                    .unwrap_or_else(|| SecondPass { definitions: first.definitions.clone(), ..SecondPass::default() }),
            )
        })
    }

    /// `None` if it panics.
    pub(crate) fn borrow_check(&self, owner: DefId) -> Option<Arc<BorrowCheck>> {
        let check = || {
            let checked = self.guarded(|| borrowck::check(self, owner))?;
            if checked.is_cut_short {
                limits::reached(Gap::new("it has too many borrows to follow", None));
            }
            Some(Arc::new(checked))
        };
        self.of_one_body(owner).borrow_checks.get(owner, check)
    }

    pub(crate) fn with_old_solver(&self) -> Self {
        Engine { rules: Rules { solver: Solver::Old, ..self.rules }, ..*self }
    }

    /// `None` if `work` panics, which cuts it short as a limit does.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let answer = catch_unwind(AssertUnwindSafe(work));
        self.program.unwind_if_cancelled();
        answer.inspect_err(|_| limits::reached(Gap::new(PANICKED, None))).ok()
    }
}

impl HiddenTypes for Engine<'_> {
    fn type_of(&self, opaque: DefId) -> Ty {
        self.hidden_type(opaque).ty
    }

    fn held_across_await(&self, coroutine: Site) -> Args {
        self.held_types(coroutine)
    }
}

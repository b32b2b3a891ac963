//! Finding a method, or the member that `Type::name` means.
//!
//! For each type on the receiver's autoderef chain, by value and then borrowed, inherent candidates come before those
//! of traits in scope. The methods of a parameter's bounds and of a `dyn` type count as inherent.

use opaque_solver::{
    Args, DefId, Flags, Head, Kind, Lang, Member, MemberKind, Mutability, NoSolution, Predicate, PredicateKind, Ty,
    Verdict,
};

use super::Checker;
use super::place::DerefStep;
use crate::Operation;
use crate::body::{ExprId, MemberName};
use crate::tree::ExprRef;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub def: DefId,
    /// Its impl or trait.
    pub container: DefId,
    /// The where-clause or `dyn` bound that offers it.
    pub bound: Option<Predicate>,
}

pub(super) struct FoundMethod {
    pub member: Candidate,
    pub derefs: Vec<DerefStep>,
    pub autoref: Autoref,
    /// The slice that an array receiver is used as.
    pub unsized_to: Option<Ty>,
}

#[derive(Clone, Copy)]
pub(super) enum Autoref {
    None,
    Borrow(Mutability),
    ConstPointer,
}

/// The stable candidates, inherent and then from traits, and after those the unstable ones.
struct Candidates([[Vec<Candidate>; 2]; 2]);

#[derive(Clone, Copy)]
enum Subject<'a> {
    /// A receiver, and the hidden types on its autoderef chain that are not yet known.
    Receiver(Ty, &'a [Ty]),
    SelfType(Ty),
}

impl Checker<'_> {
    /// `Err` is the call's unknown type.
    pub(super) fn find_method(&mut self, receiver: ExprRef, name: MemberName, at: ExprId) -> Result<FoundMethod, Ty> {
        let mut types = vec![self.current(self.ty(receiver), at)];
        let mut derefs: Vec<DerefStep> = Vec::new();
        while let Some(step) = self.deref_step(types[derefs.len()], derefs.len(), at) {
            types.push(step.ty);
            derefs.push(step);
        }
        let last = types[derefs.len()];
        if last.is_general_var() && !self.infcx.is_guided_by_bounds(last) {
            return Err(self.nothing_found(Operation::Method(name.name), receiver, last, at));
        }
        if last.kind() == Kind::Array {
            types.push(Ty::new(Kind::Slice, [last.args()[0]]));
        }
        let hidden: Vec<Ty> = types.iter().copied().filter(|ty| ty.is_general_var()).collect();
        for by_stability in self.candidates(&types, name, true).0 {
            for (step, &ty) in types.iter().enumerate().take_while(|(_, ty)| !ty.is_unknown()) {
                let unsized_to = (step > derefs.len()).then_some(ty);
                for (autoref, adjusted) in adjustments(ty).skip(usize::from(unsized_to.is_some())) {
                    if let Some(member) = self.pick(&by_stability, Subject::Receiver(adjusted, &hidden), at)? {
                        // A type that is unknown further down could have had a method of this name by value.
                        if last.is_unknown() && step + 1 == derefs.len() && matches!(ty.kind(), Kind::Ref(_)) {
                            return Err(last);
                        }
                        derefs.truncate(step);
                        return Ok(FoundMethod { member, derefs, autoref, unsized_to });
                    }
                }
            }
        }
        Err(match hidden.first() {
            Some(&var) => self.report_unsupported(Operation::Method(name.name), var, at),
            None => self.nothing_found(Operation::Method(name.name), receiver, last, at),
        })
    }

    pub(super) fn find_member(&mut self, self_ty: Ty, name: MemberName, at: ExprId) -> Result<Candidate, Ty> {
        for by_stability in self.candidates(&[self_ty], name, false).0 {
            if let Some(member) = self.pick(&by_stability, Subject::SelfType(self_ty), at)? {
                return Ok(member);
            }
        }
        Err(self.report_unsupported(Operation::Method(name.name), self_ty, at))
    }

    fn candidates(&self, types: &[Ty], name: MemberName, wants_method: bool) -> Candidates {
        let program = self.program;
        let krate = program.item(self.owner).krate;
        let is_wanted = |member: &&Member| {
            member.name == name.name
                && if wants_method { member.kind == MemberKind::Method } else { member.kind != MemberKind::Type }
        };
        let mut found = Candidates(Default::default());
        let mut add = |group: usize, container: DefId, bound: Option<Predicate>, is_inherent_impl: bool| {
            if let Some(&Member { def, .. }) = program.members(container).iter().find(is_wanted) {
                let list = &mut found.0[usize::from(program.is_unstable(def, krate))][group];
                let is_new = !list.iter().any(|known: &Candidate| known.def == def && known.bound == bound);
                if is_new && (!is_inherent_impl || program.is_visible(def, name.scope)) {
                    list.push(Candidate { def, container, bound });
                }
            }
        };
        for &ty in types {
            let bounds = match ty.kind() {
                Kind::Dyn => self.infcx.cx.object_bounds(ty),
                Kind::Param(_) => {
                    self.infcx.env().clauses().iter().copied().filter(|clause| clause.self_ty() == ty).collect()
                }
                _ => Vec::new(),
            };
            for bound in bounds {
                if let PredicateKind::Trait(def) = bound.kind {
                    add(0, def, Some(bound), false);
                }
            }
            if let Some(head) = Head::of(ty).filter(|&head| head != Head::Unnameable) {
                program.inherent_impls(self.infcx.env().scope(), head).iter().for_each(|&def| add(0, def, None, true));
            }
        }
        program.traits_in_scope(name.scope).iter().for_each(|&def| add(1, def, None, false));
        found
    }

    /// The one candidate that applies, from the first group that has any. `Err` if there are several.
    fn pick(
        &mut self,
        groups: &[Vec<Candidate>; 2],
        subject: Subject<'_>,
        at: ExprId,
    ) -> Result<Option<Candidate>, Ty> {
        for group in groups {
            let applicable: Vec<Candidate> = group.iter().copied().filter(|&it| self.applies(it, subject)).collect();
            match applicable[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                // Several bounds of one trait offer one method: which of them is meant can wait.
                [first, ..] if applicable.iter().all(|it| it.def == first.def) => {
                    return Ok(Some(Candidate { bound: None, ..first }));
                }
                _ => {
                    let (Subject::Receiver(ty, _) | Subject::SelfType(ty)) = subject;
                    let name = self.program.item(applicable[0].def).name;
                    return Err(match self.infcx.resolve(ty).has(Flags::TYPE_VAR) {
                        true => self.report(self.site(at), None, ty, None, "several methods of this name apply"),
                        false => self.report_unsupported(Operation::AmbiguousMethod(name), ty, at),
                    });
                }
            }
        }
        Ok(None)
    }

    fn applies(&mut self, candidate: Candidate, subject: Subject<'_>) -> bool {
        let program = self.program;
        let is_trait = program.item(candidate.container).kind == opaque_solver::ItemKind::Trait;
        if let (true, Subject::Receiver(receiver, _)) = (is_trait, subject)
            && self.is_hidden_from_method_calls(candidate.container, receiver)
        {
            return false;
        }
        let define = self.infcx.cx.rules.matching_signatures_defines_opaques().into();
        let outcome = self.infcx.probe(|infcx| {
            let args = infcx.fresh_args(candidate.def);
            let container_args = &args[..program.generics(candidate.def).parent_count];
            if let Some(bound) = candidate.bound {
                let opened = infcx.open(bound.args).map(|ty| infcx.normalize(ty));
                infcx.equate_args(container_args, &opened)?;
            }
            let (actual, declared, hidden) = match subject {
                Subject::Receiver(ty, hidden) => {
                    (ty, *program.signature(candidate.def).inputs.first().ok_or(NoSolution)?, hidden)
                }
                Subject::SelfType(ty) if is_trait => (ty, program.generics(candidate.def).identity()[0], &[][..]),
                Subject::SelfType(ty) => (ty, program.impl_header(candidate.container).args[0], &[][..]),
            };
            let declared = infcx.normalize(declared.subst(&args));
            // An opaque could be defined as `&Self`, and would then fit every method that borrows its receiver.
            if is_trait && infcx.may_normalize(actual) && !declared.is_var() {
                return Err(NoSolution);
            }
            infcx.equate(actual, declared, define)?;
            if is_trait {
                // Equating may have put a variable in place of an opaque, which must be tied to it first.
                infcx.solve_goals()?;
                let outcome = infcx.evaluate(Predicate::implements(candidate.container, Args::new(container_args)));
                if outcome.verdict == Verdict::Fails || outcome.fails_if_rigid {
                    return Err(NoSolution);
                }
            } else {
                program.predicates(candidate.container).iter().for_each(|clause| infcx.add_goal(clause.subst(&args)));
            }
            infcx.solve_goals()?;
            // A method must work for the opaque as declared, not by deciding its hidden type.
            if hidden.iter().all(|&var| infcx.shallow(var).is_general_var()) { Ok(()) } else { Err(NoSolution) }
        });
        outcome.is_ok()
    }

    /// Older editions do not find `into_iter` on an array or a boxed slice by value.
    fn is_hidden_from_method_calls(&self, trait_def: DefId, receiver: Ty) -> bool {
        let flags = self.program.trait_flags(trait_def);
        let is_boxed_slice = || {
            self.infcx.cx.is_lang_adt(receiver, Lang::Box)
                && self.infcx.shallow(receiver.args()[0]).kind() == Kind::Slice
        };
        (flags.skips_array_receiver && self.edition < 2021 && receiver.kind() == Kind::Array)
            || (flags.skips_boxed_slice_receiver && self.edition < 2024 && is_boxed_slice())
    }
}

/// The adjustments that pass a value of type `ty` as `self`, in the order they are tried.
fn adjustments(ty: Ty) -> impl Iterator<Item = (Autoref, Ty)> {
    let borrowed =
        [Mutability::Shared, Mutability::Mut].map(|it| (Autoref::Borrow(it), Ty::reference(Ty::erased(), ty, it)));
    let weakened = (ty.kind() == Kind::Ptr(Mutability::Mut))
        .then(|| (Autoref::ConstPointer, Ty::new(Kind::Ptr(Mutability::Shared), ty.args())));
    [(Autoref::None, ty)].into_iter().chain(borrowed).chain(weakened)
}

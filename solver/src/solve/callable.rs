//! The `Fn` and `AsyncFn` families, for functions, fn pointers and closures.

use super::assembly::{Goal, Tried};
use crate::{
    Args, Certainty, ClosureKind, FnHeader, InferCtxt, Kind, Lang, MaybeCause, NoSolution, Predicate, Scalar, Ty,
};

impl Lang {
    /// For a trait of the `Fn` or `AsyncFn` family: how it takes the callee, and whether it is async.
    pub fn callable(self) -> Option<(ClosureKind, bool)> {
        Some(match self {
            Lang::Fn => (ClosureKind::Fn, false),
            Lang::FnMut => (ClosureKind::FnMut, false),
            Lang::FnOnce => (ClosureKind::FnOnce, false),
            Lang::AsyncFn => (ClosureKind::Fn, true),
            Lang::AsyncFnMut => (ClosureKind::FnMut, true),
            Lang::AsyncFnOnce => (ClosureKind::FnOnce, true),
            _ => return None,
        })
    }
}

impl InferCtxt<'_> {
    /// The inputs and output of a call to a function, fn pointer or closure. An async closure's output is its future.
    pub fn call_signature(&mut self, callee: Ty) -> Option<(FnHeader, Args)> {
        let pointer = match callee.kind() {
            Kind::FnDef(def) => self.cx.fn_item_signature(def, callee.args()),
            Kind::FnPtr(_) => callee,
            _ => self.shallow(callee.closure_parts()?.signature),
        };
        let Kind::FnPtr(header) = pointer.kind() else { return None };
        let signature = self.open(pointer.args()).map(|ty| self.normalize(ty));
        let (Kind::AsyncClosure(site), Some(parts)) = (callee.kind(), callee.closure_parts()) else {
            return Some((header, signature));
        };
        let (inputs, output) = signature.split_output();
        let future = parts.future(site, inputs, output, self.fresh_region());
        Some((header, inputs.iter().copied().chain([future]).collect()))
    }

    pub(super) fn match_callable(&mut self, goal: Goal, lang: Lang) -> Tried {
        let (wanted, is_async) = lang.callable().ok_or(NoSolution)?;
        let callee = goal.self_ty();
        let (header, signature) = self.call_signature(callee).ok_or(NoSolution)?;
        if header != FnHeader::default() {
            return Err(NoSolution);
        }
        let (inputs, mut output) = signature.split_output();
        let define = self.cx.rules.matching_signatures_defines_opaques().into();
        self.equate(*goal.trait_args().get(1).ok_or(NoSolution)?, Ty::tuple(inputs.iter().copied()), define)?;
        if is_async {
            self.add_goal(Predicate::implements(self.cx.program.lang_item(Lang::Future).ok_or(NoSolution)?, [output]));
            // Of the family's associated types, `Output` is what the future gives, and the others are the future.
            if goal.projection().map(|(def, ..)| def) == self.cx.associated_type(Lang::AsyncFnOnce, "Output") {
                let future_output = self.cx.associated_type(Lang::Future, "Output").ok_or(NoSolution)?;
                output = Ty::new(Kind::Projection(future_output), [output]);
            }
        }
        self.project(goal, output)?;
        let Some(parts) = callee.closure_parts().filter(|_| wanted != ClosureKind::FnOnce) else {
            return Ok(Certainty::Yes);
        };
        let kind = self.shallow(parts.kind);
        let lends = kind.args().first().filter(|_| !is_async).map(|&lends| self.shallow(lends).kind());
        match (kind.kind(), lends) {
            (Kind::ClosureKind(actual), _) if actual > wanted => Err(NoSolution),
            (_, Some(Kind::Const(Scalar::Bool(true)))) => Err(NoSolution),
            (Kind::Var(..), _) | (_, Some(Kind::Var(..))) => Ok(MaybeCause::Inference.into()),
            _ => Ok(Certainty::Yes),
        }
    }
}

//! Replacing aliases by the types they stand for.

use super::InferCtxt;
use crate::{Flags, Kind, Predicate, PredicateKind, Ty, Verdict};

impl InferCtxt<'_> {
    /// Replaces each projection by its value. One that is not yet known becomes a variable and leaves a goal;
    /// one that uses a lifetime bound inside `ty` waits until that binder is opened.
    pub fn normalize(&mut self, ty: Ty) -> Ty {
        let ty = self.resolve(ty);
        if !ty.has(Flags::PROJECTION) {
            return ty;
        }
        let ty = ty.map_args(|arg| self.normalize(arg));
        match ty.kind() {
            Kind::Projection(def) if ty.binders_needed() == 0 => {
                let (value, holds) = self.normalize_one_step(ty);
                if !holds {
                    self.add_goal(Predicate::projects_to(def, &ty.args(), value));
                }
                value
            }
            _ => ty,
        }
    }

    /// Normalizes an opaque at the top of `ty`, for as long as it is not rigid. `None` if that never ends.
    pub fn normalize_opaque(&mut self, ty: Ty) -> Option<Ty> {
        let mut ty = self.shallow(ty);
        let mut seen = Vec::new();
        while self.may_normalize(ty) {
            if seen.contains(&ty) {
                return None;
            }
            if seen.len() > crate::solve::MAX_DEPTH {
                crate::limits::overflowed();
                return None;
            }
            seen.push(ty);
            let (hidden, holds) = self.normalize_one_step(ty);
            if !holds {
                self.add_goal(Predicate::new(PredicateKind::NormalizesTo, [ty, hidden]));
            }
            if hidden == self.resolve(ty) {
                break;
            }
            ty = hidden;
        }
        Some(ty)
    }

    fn normalize_one_step(&mut self, alias: Ty) -> (Ty, bool) {
        let value = self.fresh_ty();
        let verdict = self.evaluate(Predicate::new(PredicateKind::NormalizesTo, [alias, value])).verdict;
        (self.resolve(value), verdict == Verdict::Holds)
    }
}

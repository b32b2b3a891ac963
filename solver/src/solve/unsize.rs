//! `Unsize`: arrays to slices, types to `dyn`, `dyn` to a supertrait's `dyn`, and structs that end in one of those.

use super::assembly::{Candidate, Goal, Tried};
use crate::{
    Args, Certainty, DefineOpaqueTypes, Flags, InferCtxt, Kind, Lang, MaybeCause, NoSolution, Predicate, PredicateKind,
    Source, Ty,
};

impl InferCtxt<'_> {
    pub(super) fn unsize_candidates(&mut self, goal: Goal, candidates: &mut Vec<Candidate>) {
        let &[from, to] = goal.trait_args() else { return };
        candidates.extend(self.candidate(Source::Builtin, |this| match (from.kind(), to.kind()) {
            _ if to.is_general_var() => Ok(MaybeCause::Inference.into()),
            (Kind::Array, Kind::Slice) => {
                this.equate(from.args()[0], to.args()[0], DefineOpaqueTypes::Yes).map(|()| Certainty::Yes)
            }
            (Kind::Dyn, Kind::Dyn) => this.upcast(from, to),
            (_, Kind::Dyn) => {
                this.goals.extend(to.args().into_iter().filter_map(|bound| Predicate::from_dyn_bound(bound, from)));
                this.goals
                    .extend(this.cx.program.lang_item(Lang::Sized).map(|sized| Predicate::implements(sized, [from])));
                this.add_outlives(from, to.args()[0]);
                Ok(Certainty::Yes)
            }
            (Kind::Adt(left), Kind::Adt(right)) if left == right => this.unsize_last_field(goal, from, to),
            _ => Err(NoSolution),
        }));
    }

    /// Each bound of `to` must be one that `from` has or implies.
    fn upcast(&mut self, from: Ty, to: Ty) -> Tried {
        let offered = self.cx.object_bounds(from);
        for wanted in to.args().into_iter().filter_map(|bound| Predicate::from_dyn_bound(bound, from)) {
            if !offered.iter().any(|bound| bound.kind == wanted.kind) {
                return Err(NoSolution);
            }
            // Where only auto traits are dropped, the two types are related as in any other coercion.
            let mut own = from.args().into_iter().filter_map(|bound| Predicate::from_dyn_bound(bound, from));
            let same = own.find(|it| it.kind == wanted.kind && it.args.binders_needed() == 0);
            if let Some(same) = same.filter(|_| wanted.args.has(Flags::OPAQUE) && wanted.args.binders_needed() == 0) {
                for (own, wanted) in same.args.into_iter().zip(wanted.args).skip(1) {
                    self.equate(own, wanted, DefineOpaqueTypes::Yes)?;
                }
            } else if wanted.args.len() > 1 || matches!(wanted.kind, PredicateKind::Projection(_)) {
                self.add_goal(wanted);
            }
        }
        self.add_outlives(from.args()[0], to.args()[0]);
        Ok(Certainty::Yes)
    }

    /// The arguments may differ only in the parameters that the last field alone uses.
    fn unsize_last_field(&mut self, goal: Goal, from: Ty, to: Ty) -> Tried {
        let adt = self.cx.program.adt(from.def().ok_or(NoSolution)?);
        let (last, others) = adt.variants.first().and_then(|variant| variant.fields.split_last()).ok_or(NoSolution)?;
        let uses = |ty: Ty, index: usize| {
            let is_it = |part: Ty| matches!(part.kind(), Kind::Param(param) if param.index as usize == index);
            ty.find(Flags::TYPE_PARAM, |part| is_it(part).then_some(())).is_some()
        };
        let may_change = |index: usize| uses(last.ty, index) && !others.iter().any(|field| uses(field.ty, index));
        if !(0..from.args().len()).any(may_change) {
            return Err(NoSolution);
        }
        for (index, (left, right)) in from.args().into_iter().zip(to.args()).enumerate() {
            if !may_change(index) {
                self.equate(left, right, DefineOpaqueTypes::Yes)?;
            }
        }
        let tails: Args = [self.last_field(from), self.last_field(to)].into_iter().flatten().collect();
        if tails.is_empty() {
            return Err(NoSolution);
        }
        self.add_goal(Predicate::implements(goal.trait_def, tails));
        Ok(Certainty::Yes)
    }
}

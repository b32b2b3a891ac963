//! Auto traits. A type with no impl of its own has one when all its parts do. An opaque's part is its hidden type:
//! that is the leak. rustc forgets the lifetimes of what a future saves, and so asks the trait of it for all lifetimes.

use super::Dependency;
use super::assembly::{Candidate, Goal};
use crate::{Certainty, DefId, Head, InferCtxt, Kind, Lang, MaybeCause, Predicate, Source, Ty};

impl InferCtxt<'_> {
    pub(super) fn auto_trait_candidate(&mut self, goal: Goal, impls: &[DefId]) -> Option<Candidate> {
        let (ty, auto_trait) = (goal.self_ty(), goal.trait_def);
        let head_of = |def: DefId| Head::of(self.cx.program.impl_header(def).args[0]);
        if Head::of(ty) != Some(Head::Unnameable) && impls.iter().any(|&def| head_of(def) == Head::of(ty)) {
            return None;
        }
        if let Kind::Opaque(opaque) = ty.kind() {
            return self.leak_candidate(opaque, ty, auto_trait);
        }
        if matches!(ty.kind(), Kind::Coroutine(_)) && self.cx.lang_of(auto_trait) == Some(Lang::Unpin) {
            return None;
        }
        let parts = self.parts(ty)?;
        self.candidate(Source::AutoTraitParts, |this| {
            this.goals.extend(parts.into_iter().map(|part| Predicate::implements(auto_trait, [part])));
            Ok(Certainty::Yes)
        })
    }

    fn leak_candidate(&mut self, opaque: DefId, ty: Ty, auto_trait: DefId) -> Option<Candidate> {
        let rules = self.cx.rules;
        if rules.defers_alias_relate() && self.may_normalize(ty) && self.stays_local(opaque, ty) {
            return None;
        }
        self.candidate(Source::AutoTraitLeak(opaque), |this| {
            if rules.auto_trait_in_defining_scope_is_ambiguous() && this.is_in_defining_scope(opaque) {
                return Ok(MaybeCause::AutoTraitCycle(opaque).into());
            }
            this.depend_on(Dependency::Leak { opaque, auto_trait });
            if this.mode().follows_leaks {
                let hidden = this.hidden_type_of(opaque, ty);
                this.add_goal(Predicate::implements(auto_trait, [hidden]));
            }
            Ok(Certainty::Yes)
        })
    }

    /// Whether this use gets its hidden type from the storage, so that `type_of` is not asked.
    fn stays_local(&self, def: DefId, opaque: Ty) -> bool {
        self.mode().anchor.contains(def) || self.stored_hidden_type(opaque).is_some()
    }

    fn parts(&mut self, ty: Ty) -> Option<Vec<Ty>> {
        let args = ty.args();
        Some(match ty.kind() {
            Kind::Param(_) | Kind::Projection(_) | Kind::Dyn | Kind::Foreign(_) => return None,
            Kind::Adt(_) if self.cx.is_lang_adt(ty, Lang::PhantomData) => args.to_vec(),
            Kind::Adt(def) => {
                let adt = self.cx.program.adt(def);
                adt.fields().map(|field| field.ty.subst(&args)).collect()
            }
            Kind::Ref(_) => vec![ty.referent()],
            Kind::Ptr(_) | Kind::Array | Kind::Slice => vec![args[0]],
            Kind::Tuple => args.to_vec(),
            Kind::Closure(_) | Kind::AsyncClosure(_) => vec![ty.closure_parts()?.captures],
            Kind::Coroutine(site) if self.mode().follows_leaks => {
                self.depend_on(Dependency::ReadsBodies);
                let (parts, saved) = (ty.coroutine_parts()?, self.cx.hidden.held_across_await(site));
                let saved = if self.mode().tracks_regions { saved.map(Ty::for_all_lifetimes) } else { saved };
                [parts.captures].into_iter().chain(saved.subst(parts.owner_args)).collect()
            }
            Kind::Coroutine(_) => {
                self.depend_on(Dependency::Coroutine);
                Vec::new()
            }
            _ => Vec::new(),
        })
    }
}

//! An auto trait that fails only because rustc forgets the lifetimes of what a future saves.
//!
//! It asks the trait of each saved type for all lifetimes. A bound behind that which holds only for some, such as a
//! closure's signature or an impl for `'static`, then is "not general enough".

use opaque_solver::{
    DefId, DefiningAnchor, Flags, InferCtxt, Mode, Predicate, PredicateKind, Proof, Verdict, has_leak,
};
use rustc_hash::FxHashSet;

use crate::failures::SEARCHED_LEVELS;
use crate::{Engine, LeakStep, Via};

impl Engine<'_> {
    /// The path to the saved value, and last the bound that it does not meet for all lifetimes.
    pub(super) fn forgotten_lifetime(&self, root: Predicate, within: DefId) -> Option<Vec<LeakStep>> {
        let mode = Mode { follows_leaks: true, tracks_regions: true, ..Mode::new(DefiningAnchor::Error) };
        let mut tracking = InferCtxt::new(self.cx(), self.env(within), mode);
        let mut infcx = self.following_leaks(within);
        let mut goal = Some(root.map(|ty| ty.erase_regions())).filter(|&goal| leaks(&mut tracking, goal))?;
        let (mut path, mut seen) = (Vec::new(), FxHashSet::default());
        loop {
            let parts = self.parts(&mut infcx, goal)?.into_iter();
            let parts = parts.map(|(part, via)| (part.map(|ty| ty.erase_regions()), via));
            let parts: Vec<(Predicate, Via)> =
                parts.filter(|it| matches!(it.0.kind, PredicateKind::Trait(_))).collect();
            let deeper = parts.iter().find(|it| !seen.contains(&it.0) && leaks(&mut tracking, it.0));
            let is_saved = |it: &&(Predicate, Via)| matches!(it.1, Via::HeldAcrossAwait { .. });
            let mut saved = parts.iter().filter(is_saved);
            let (part, via) = deeper.or_else(|| saved.find(|it| leaks(&mut tracking, for_all_lifetimes(it.0))))?;
            let PredicateKind::Trait(lacks) = part.kind else { return None };
            path.push(LeakStep { ty: part.self_ty(), lacks, via: via.clone() });
            if deeper.is_none() {
                let proof = tracking.prove(for_all_lifetimes(*part), SEARCHED_LEVELS);
                let bound = innermost_leak(&mut tracking, &proof).unwrap_or(*part);
                path.push(LeakStep { ty: part.self_ty(), lacks, via: Via::Forgotten(bound) });
                return Some(path);
            }
            seen.insert(*part);
            goal = Predicate::implements(lacks, [self.normalized(part.self_ty(), within)?.erase_regions()]);
        }
    }
}

fn for_all_lifetimes(goal: Predicate) -> Predicate {
    Predicate::new(goal.kind, goal.as_tuple().for_all_lifetimes().args())
}

fn leaks(tracking: &mut InferCtxt<'_>, goal: Predicate) -> bool {
    tracking.probe(|infcx| {
        let goal = goal.map(|ty| infcx.renumber(ty));
        let outcome = infcx.evaluate(goal);
        outcome.verdict == Verdict::Holds && outcome.dependencies.gap().is_none() && has_leak(infcx.outlives())
    })
}

fn innermost_leak(tracking: &mut InferCtxt<'_>, proof: &Proof) -> Option<Predicate> {
    let mut nested = proof.candidates.iter().filter(|it| it.chosen).flat_map(|it| &it.nested);
    let goal = Some(proof.goal.map(|ty| ty.erase_regions())).filter(|it| it.is_bound() && !it.args.has(Flags::VAR));
    let deeper = nested.find_map(|inner| innermost_leak(tracking, inner));
    deeper.or_else(|| goal.filter(|&goal| leaks(tracking, for_all_lifetimes(goal))))
}

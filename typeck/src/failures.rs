//! Reading a failed proof: which part is at fault, and whether an impl that we do not see could make it hold.

use opaque_solver::{
    CandidateProof, DefId, Flags, Gap, InferCtxt, Kind, Predicate, PredicateKind, Proof, Source, Ty, Verdict,
};

use crate::Engine;

/// How far down a proof tree the cause of a failure is looked for.
pub(crate) const SEARCHED_LEVELS: usize = 12;

pub(crate) struct Failure {
    /// From the goal that was asked down to the deepest that alone makes it fail.
    chain: Vec<Predicate>,
    /// Whether the path leads through one impl of several, or one marked `do_not_recommend`. rustc stops there.
    pub is_behind_a_choice: bool,
    /// Why an impl that would make the goal hold may be out of sight.
    pub missing_impls: Option<Gap>,
}

impl Failure {
    pub fn goals(&self) -> impl DoubleEndedIterator<Item = Predicate> {
        self.chain.iter().copied()
    }

    pub fn leaf(&self) -> Predicate {
        self.goals().rfind(|goal| goal.is_bound()).unwrap_or(self.chain[0])
    }

    /// The first bound on the path, past the steps that only relate or normalize.
    pub fn outermost_bound(&self) -> Predicate {
        self.goals().find(|goal| goal.is_bound()).unwrap_or(self.chain[0])
    }
}

fn failing_goal(candidate: &CandidateProof) -> Option<&Proof> {
    candidate.nested.iter().find(|it| it.verdict == Verdict::Fails)
}

impl Engine<'_> {
    pub(crate) fn failure(&self, infcx: &mut InferCtxt<'_>, goal: Predicate) -> Failure {
        let root = infcx.prove(goal, SEARCHED_LEVELS);
        let (mut proof, mut chain, mut is_behind_a_choice) = (&root, vec![root.goal], false);
        while let Some((candidate, had_rivals)) = self.meant_candidate(proof) {
            let Some(part) = failing_goal(candidate) else { break };
            let is_hidden = matches!(candidate.source, Source::Impl(def) if !self.program.is_recommended(def));
            is_behind_a_choice |= had_rivals || is_hidden;
            chain.push(part.goal);
            proof = part;
        }
        Failure { chain, is_behind_a_choice, missing_impls: self.missing_impls_for(&root) }
    }

    /// The candidate that the author had in mind, and whether there were others.
    fn meant_candidate<'p>(&self, proof: &'p Proof) -> Option<(&'p CandidateProof, bool)> {
        let is_trait = matches!(proof.goal.kind, PredicateKind::Trait(_));
        let tried: Vec<&CandidateProof> = proof.candidates.iter().filter(|it| failing_goal(it).is_some()).collect();
        let first = *tried.first()?;
        let (meant, had_rivals) = match first.source {
            Source::NormalizeLeft | Source::NormalizeRight => (first, false),
            _ if tried.len() == 1 => (first, false),
            _ => {
                let mut fitting = tried.into_iter().filter(|it| self.takes_the_function(it));
                (fitting.next().filter(|_| fitting.next().is_none())?, true)
            }
        };
        // An impl whose header does not fit once aliases are normalized did not apply at all.
        let is_header_mismatch = is_trait && failing_goal(meant)?.goal.kind == PredicateKind::AliasRelate;
        (!is_header_mismatch).then_some((meant, had_rivals))
    }

    /// Whether an impl is for functions, and this one has the right number of arguments for it.
    fn takes_the_function(&self, candidate: &CandidateProof) -> bool {
        let is_call =
            |nested: &&Proof| self.trait_in(nested.goal).and_then(|def| self.cx().lang_of(def)?.callable()).is_some();
        let mut calls = candidate.nested.iter().filter(is_call).peekable();
        calls.peek().is_some() && calls.all(|call| call.verdict != Verdict::Fails)
    }

    fn trait_in(&self, goal: Predicate) -> Option<DefId> {
        match goal.kind {
            PredicateKind::Trait(def) => Some(def),
            PredicateKind::Projection(def) => Some(self.cx().trait_of(def)),
            _ => None,
        }
    }

    /// By the orphan rules, an impl stands in the crate of its trait or in that of one of its types.
    fn missing_impls_for(&self, proof: &Proof) -> Option<Gap> {
        let mut parts = proof.candidates.iter().filter_map(failing_goal).peekable();
        // No further impl changes what an associated type is.
        if !matches!(proof.goal.kind, PredicateKind::Trait(_)) && parts.peek().is_none() {
            return None;
        }
        let of_trait = || self.program.missing_impls_for(self.trait_in(proof.goal)?);
        let own = self.missing_impls_of_types(proof.goal.as_tuple()).or_else(of_trait);
        own.or_else(|| parts.find_map(|part| self.missing_impls_for(part)))
    }

    /// In the crates of the types that `ty` names.
    pub(crate) fn missing_impls_of_types(&self, ty: Ty) -> Option<Gap> {
        let own = match ty.kind() {
            Kind::Adt(def) | Kind::Foreign(def) | Kind::DynTrait(def) => self.program.missing_impls_for(def),
            _ => None,
        };
        own.or_else(|| ty.args().into_iter().find_map(|arg| self.missing_impls_of_types(arg)))
    }

    /// Whether every where-clause of an item is understood, so that what they do not offer is not offered.
    pub(crate) fn knows_where_clauses(&self, item: DefId) -> bool {
        let is_unknown =
            |clause: &Predicate| matches!(clause.kind, PredicateKind::Unknown(_)) || clause.args.has(Flags::UNKNOWN);
        !self.env(item).clauses().iter().any(is_unknown)
    }
}

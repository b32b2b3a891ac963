//! Proof trees in words, with the decisive steps marked and the routine ones folded.

use opaque_solver::{
    CandidateProof, DefId, Flags, Lang, MaybeCause, Predicate, PredicateKind, Proof, Rules, Site, Source, Ty, Verdict,
};
use opaque_typeck::{LeakStep, Via};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::print::{self, phrase};
use crate::{Outcome, ProofStep, ProofStepKind, Remark, Span, prose, spans};

/// A goal and its candidates take two levels.
const GOAL_DEPTH: usize = 22;
/// Past this many steps, goals that hold are shown without their proofs.
const STEPS: usize = 2000;
/// How many of a decisive goal's candidates are unfolded.
const CANDIDATES: usize = 4;

pub(super) struct ProofTreeBuilder<'a, 'db> {
    cx: &'a Analysis<'db>,
    opaque: DefId,
    rules: Rules,
    /// If so, what went wrong is decisive. If not, what defined the hidden type is.
    is_rejected: bool,
    roots: Vec<ProofStep>,
    count: usize,
    /// The definitions told so far. Only the first telling of each is decisive.
    defined: FxHashSet<(Ty, Ty)>,
}

/// How a goal bears on the answer.
#[derive(Clone, Copy)]
struct Bearing {
    depth: usize,
    /// It leads to an error, if it does not hold.
    is_blamed: bool,
    /// Every candidate above it was the one chosen, so what it defines stands.
    is_in_effect: bool,
}

impl<'a, 'db> ProofTreeBuilder<'a, 'db> {
    pub(super) fn new(cx: &'a Analysis<'db>, opaque: DefId, rules: Rules, is_rejected: bool) -> Self {
        ProofTreeBuilder { cx, opaque, rules, is_rejected, roots: Vec::new(), count: 0, defined: FxHashSet::default() }
    }

    pub(super) fn add_goal(&mut self, site: Site, proof: &Proof, is_at_a_problem: bool) {
        let is_routine = matches!(proof.goal.kind, PredicateKind::Trait(def) if self.cx.is_lang(def, &[Lang::Sized]));
        let is_at_a_problem = is_at_a_problem && !is_routine && !proof.goal.args.has(Flags::UNKNOWN);
        let is_blamed = self.is_rejected && (is_at_a_problem || proof.verdict == Verdict::Fails);
        let mut step = self.goal(proof, Bearing { depth: 0, is_blamed, is_in_effect: true });
        step.span = self.cx.span(site);
        if is_at_a_problem {
            step.is_noise = false;
            let chosen = step.children.iter_mut().zip(&proof.candidates).filter(|(_, candidate)| candidate.chosen);
            chosen.for_each(|(child, _)| child.is_noise = false);
        }
        if !self.roots.contains(&step) {
            self.roots.push(step);
        }
    }

    /// A goal that holds with its lifetimes erased, and not for all lifetimes. `path` leads to the part at fault.
    pub(super) fn add_not_general(&mut self, site: Site, goal: Predicate, path: &[LeakStep]) {
        let cx = self.cx;
        let failing = |goal: Predicate, why: &str, site: Option<Site>| {
            step(
                ProofStepKind::Goal,
                format!("`{}`{why}", print::goal(cx, goal)),
                Outcome::Fails,
                site.and_then(|it| cx.span(it)),
            )
        };
        let of_part = |part: &LeakStep| {
            let goal = Predicate::implements(part.lacks, [part.ty]);
            match part.via {
                Via::Forgotten(bound) => {
                    failing(bound, ", for all lifetimes: rustc forgets those of what a future saves", None)
                }
                Via::HiddenType(opaque) => {
                    failing(goal, &format!(": the hidden type of {}", prose::opaque(cx, opaque)), None)
                }
                Via::HeldAcrossAwait { site, .. } => {
                    failing(goal, ": the future saves this across an await", Some(site))
                }
                Via::Captured { site, .. } => failing(goal, ": this is captured", Some(site)),
                Via::Field(_) | Via::Part => failing(goal, "", None),
            }
        };
        let mut chain = vec![failing(goal, if path.is_empty() { ", for all lifetimes" } else { "" }, Some(site))];
        chain.extend(path[path.len().saturating_sub(2 * GOAL_DEPTH)..].iter().map(of_part));
        let why = "it holds only for some lifetimes, so the impl is not general enough";
        let mut inner = step(ProofStepKind::Note, why.into(), Outcome::Fails, None);
        for (depth_from_leaf, outer) in chain.into_iter().rev().enumerate() {
            inner = ProofStep { is_decisive: depth_from_leaf == 0, children: vec![inner], ..outer };
        }
        self.roots.push(inner);
    }

    /// An error with its story, unless a goal already shows why. `is_of_lifetimes` says that no goal could.
    pub(super) fn add_error(
        &mut self,
        text: String,
        outcome: Outcome,
        span: Option<Span>,
        story: &[Remark],
        is_of_lifetimes: bool,
    ) {
        if is_of_lifetimes || !self.roots.iter().any(|root| root.outcome != Outcome::Holds && !root.is_noise) {
            let children = story.iter().map(|remark| note(remark, outcome)).collect();
            self.roots
                .insert(0, ProofStep { is_decisive: true, children, ..step(ProofStepKind::Note, text, outcome, span) });
        }
    }

    /// After `remarks`, what went wrong comes first. The rest stays in the order it was settled.
    pub(super) fn finish(mut self, remarks: &[Remark]) -> Vec<ProofStep> {
        self.roots.sort_by_key(|root| root.is_noise || root.outcome == Outcome::Holds);
        let outcome = if self.is_rejected { Outcome::Fails } else { Outcome::Holds };
        remarks.iter().map(|remark| note(remark, outcome)).chain(self.roots).collect()
    }

    fn goal(&mut self, proof: &Proof, bearing: Bearing) -> ProofStep {
        self.count += 1;
        let outcome = outcome(proof.verdict);
        let is_blamed = bearing.is_blamed && outcome != Outcome::Holds;
        let mut children = Vec::new();
        if bearing.depth == GOAL_DEPTH || self.count > if is_blamed { 2 * STEPS } else { STEPS } {
            children.push(step(
                ProofStepKind::Note,
                "the rest is past the limit of what is shown".into(),
                outcome,
                None,
            ));
        } else {
            for candidate in &proof.candidates {
                let shares_blame = is_blamed && self::outcome(candidate.verdict) == outcome;
                let is_in_effect = bearing.is_in_effect && candidate.chosen;
                children.push(self.candidate(candidate, Bearing { is_blamed: shares_blame, is_in_effect, ..bearing }));
            }
        }
        let is_decisive =
            is_blamed && !children.iter().any(|child| child.outcome != Outcome::Holds && leads_to_decision(child));
        if is_decisive {
            children.iter_mut().take(CANDIDATES).for_each(|child| child.is_noise = false);
            children.extend(self.why_not(proof).map(|why| step(ProofStepKind::Note, why, outcome, None)));
        }
        let is_deferred = proof.goal.kind == PredicateKind::AliasRelate && self.rules.defers_alias_relate();
        let prefix = if is_deferred { "AliasRelate " } else { "" };
        let meaning = match proof.goal.kind {
            PredicateKind::AliasRelate => ": the two must turn out to be one type",
            PredicateKind::NormalizesTo => ": the first must stand for the second",
            _ => "",
        };
        let text = format!("{prefix}`{}`{meaning}", print::goal(self.cx, proof.goal));
        with_children(ProofStep { is_decisive, ..step(ProofStepKind::Goal, text, outcome, None) }, children)
    }

    fn candidate(&mut self, candidate: &CandidateProof, bearing: Bearing) -> ProofStep {
        self.count += 1;
        let mut children = Vec::new();
        for &(opaque, hidden) in &candidate.defines {
            let is_news = bearing.is_in_effect && self.defined.insert((opaque, hidden));
            let is_final = !self.is_rejected && !hidden.has(Flags::TYPE_VAR | Flags::UNKNOWN);
            let is_decisive = is_news && is_final && opaque.def() == Some(self.opaque);
            let (opaque, hidden) = (phrase(self.cx, opaque), phrase(self.cx, hidden));
            let text = match (hidden.as_str(), is_news) {
                ("_", _) => format!("the hidden type of `{opaque}` is still to be inferred"),
                (_, true) => format!("the hidden type of `{opaque}` is now `{hidden}`"),
                (_, false) => format!("the hidden type of `{opaque}` is taken to be `{hidden}`"),
            };
            children.push(ProofStep { is_decisive, ..step(ProofStepKind::Note, text, Outcome::Holds, None) });
        }
        let inner = Bearing { depth: bearing.depth + 1, ..bearing };
        // A goal that is tried again after others made progress is shown once.
        let mut seen = FxHashSet::default();
        let nested = candidate.nested.iter().filter(|nested| seen.insert((nested.goal, nested.verdict)));
        children.extend(nested.map(|nested| self.goal(nested, inner)));
        let (text, source) = self.rule(candidate.source);
        let span = source.and_then(|def| spans::openable(self.cx, def));
        with_children(step(ProofStepKind::Candidate, text, outcome(candidate.verdict), span), children)
    }

    /// The rule that a candidate applies, and the item that it comes from.
    fn rule(&self, source: Source) -> (String, Option<DefId>) {
        let cx = self.cx;
        let plain = |text: &str| (text.to_owned(), None);
        match source {
            Source::Impl(def) => (format!("`{}`", print::impl_header(cx, def)), Some(def)),
            Source::WhereClause(clause) => (format!("the where-clause `{}`", print::goal(cx, clause)), None),
            Source::AliasBound(bound) => {
                (format!("the declared bound `{}`", print::goal(cx, bound)), bound.self_ty().def())
            }
            Source::Object(bound) => (format!("the bound `{}` of the `dyn` type", print::goal(cx, bound)), None),
            Source::Builtin => plain("the language's own impl"),
            Source::AutoTraitParts => plain("an auto trait holds when it does for every part"),
            Source::AutoTraitLeak(def) => {
                (format!("the auto trait leaks from the hidden type of {}", prose::opaque(cx, def)), Some(def))
            }
            Source::NormalizedSelfType => plain("find what the type stands for, and try the candidates of that"),
            Source::BoundsOfUnknownHiddenType(def) => {
                (format!("the bounds of {}, while its hidden type is unknown", prose::opaque(cx, def)), Some(def))
            }
            Source::NormalizeLeft => plain("see whether the left side stands for the right"),
            Source::NormalizeRight => plain("see whether the right side stands for the left"),
            Source::EquateArguments => plain("they are one alias, so compare its arguments"),
            Source::NormalizeBoth => plain("find what each side stands for, then compare those"),
            Source::UnconstrainedTerm => {
                plain("find what it stands for without looking at the other side, then compare")
            }
            Source::DefineOpaque(def) => {
                (format!("this is the defining scope of {}", prose::opaque(cx, def)), Some(def))
            }
            Source::RevealOpaque(def) => (format!("reveal the hidden type of {}", prose::opaque(cx, def)), Some(def)),
            Source::Rigid => plain("it is rigid here: a type of its own, which stands for no other"),
            Source::Equate => plain("make the two types equal"),
            Source::Unknowable => plain("another crate may add an impl"),
        }
    }

    fn why_not(&self, proof: &Proof) -> Option<String> {
        let applicable = proof.candidates.iter().filter(|candidate| candidate.verdict != Verdict::Fails).count();
        Some(match proof.verdict {
            Verdict::Holds => return None,
            Verdict::Fails => "no candidate applies".into(),
            Verdict::Ambiguous(MaybeCause::Inference) if applicable > 1 => {
                format!("{applicable} candidates apply, and nothing chooses between them")
            }
            Verdict::Ambiguous(MaybeCause::Inference) => "too little is inferred to choose a candidate".into(),
            Verdict::Ambiguous(MaybeCause::HiddenTypeUnknown(def)) => {
                format!("the hidden type of {} is not known yet", prose::opaque(self.cx, def))
            }
            Verdict::Ambiguous(MaybeCause::AutoTraitCycle(def)) => {
                format!(
                    "the hidden type of {} cannot be asked for while it is being inferred",
                    prose::opaque(self.cx, def)
                )
            }
            Verdict::Ambiguous(MaybeCause::Overflow) => "the goal recurses past the solver's limit".into(),
        })
    }
}

fn step(kind: ProofStepKind, text: String, outcome: Outcome, span: Option<Span>) -> ProofStep {
    ProofStep { kind, text, outcome, span, is_decisive: false, is_noise: false, children: Vec::new() }
}

fn note(remark: &Remark, outcome: Outcome) -> ProofStep {
    step(ProofStepKind::Note, remark.text.clone(), outcome, remark.span.clone())
}

/// A step is routine unless it is decisive, or leads to one that is.
fn with_children(step: ProofStep, children: Vec<ProofStep>) -> ProofStep {
    ProofStep { is_noise: !step.is_decisive && !children.iter().any(leads_to_decision), children, ..step }
}

fn leads_to_decision(step: &ProofStep) -> bool {
    step.is_decisive || (step.kind != ProofStepKind::Note && !step.is_noise)
}

fn outcome(verdict: Verdict) -> Outcome {
    match verdict {
        Verdict::Holds => Outcome::Holds,
        Verdict::Ambiguous(_) => Outcome::Ambiguous,
        Verdict::Fails => Outcome::Fails,
    }
}

//! Recording proof trees. A goal is first answered as usual; recording then takes its steps again, one level at a
//! time, with every nested answer coming from the cache. With no recorder, each hook here is one test.

use super::{Answer, Dependencies, Outcome};
use crate::{CandidateProof, Flags, InferCtxt, Predicate, Proof, Query, Source, Ty, Verdict};

pub(crate) struct Recorder {
    /// The goals being recorded around this one, so that a cycle is shown once.
    path: Vec<Query>,
    levels_left: usize,
    goals_left: usize,
    candidates: Vec<CandidateProof>,
    nested: Vec<Proof>,
    defines: Vec<(Ty, Ty)>,
}

/// How many goals of one tree are opened.
const MAX_RECORDED_GOALS: usize = 400;

impl Recorder {
    fn new(path: Vec<Query>, levels_left: usize, goals_left: usize) -> Recorder {
        Recorder { path, levels_left, goals_left, candidates: Vec::new(), nested: Vec::new(), defines: Vec::new() }
    }
}

impl InferCtxt<'_> {
    /// How `goal` would be answered now, down to `levels` of nested goals. Changes nothing.
    /// A nested goal that holds with no opaque in sight is not opened.
    pub fn prove(&mut self, goal: Predicate, levels: usize) -> Proof {
        let outer = self.recorder.replace(Recorder::new(Vec::new(), levels, MAX_RECORDED_GOALS));
        let verdict = self.probe(|this| this.evaluate(goal).verdict);
        let recorded = std::mem::replace(&mut self.recorder, outer).and_then(|mut recorder| recorder.nested.pop());
        Proof {
            goal: self.resolve_predicate(goal),
            verdict,
            candidates: recorded.map_or(Vec::new(), |it| it.candidates),
        }
    }

    pub(super) fn record_leaf(&mut self, goal: Predicate, verdict: Verdict) {
        if let Some(recorder) = &mut self.recorder {
            recorder.nested.push(Proof { goal, verdict, candidates: Vec::new() });
        }
    }

    pub(super) fn record_goal(&mut self, goal: Predicate, answer: Answer, dependencies: &Dependencies) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let verdict = verdict_of(answer);
        let (unscoped, mut numbering) = self.canonicalize(goal);
        let query = self.with_defining_scope(unscoped, &mut numbering);
        let is_noise = verdict == Verdict::Holds && dependencies.all().is_empty() && !goal.args.has(Flags::OPAQUE);
        let may_open = recorder.levels_left > 0 && recorder.goals_left > 0 && !recorder.path.contains(&query);
        let mut candidates = Vec::new();
        if may_open && (recorder.path.is_empty() || !is_noise) {
            let path = [&recorder.path[..], &[query]].concat();
            let mut nested = self.enter(self.cx, query, &numbering.vars);
            nested.recorder = Some(Recorder::new(path, recorder.levels_left - 1, recorder.goals_left - 1));
            nested.compute(query.goal).ok();
            if let Some(inner) = nested.recorder {
                recorder.goals_left = inner.goals_left;
                candidates = inner.candidates;
                if candidates.is_empty() && inner.nested.iter().any(|proof| proof.verdict != Verdict::Holds) {
                    let (source, nested) = (Source::NormalizedSelfType, inner.nested);
                    candidates.push(CandidateProof { source, verdict, chosen: true, defines: inner.defines, nested });
                }
            }
        }
        recorder.nested.push(Proof { goal, verdict, candidates });
        self.recorder = Some(recorder);
    }

    /// A tree shows every nested goal that fails, though solving stops at the first. The others are asked aside, with a
    /// search of their own, so that they leave no guess, dependency, limit or spent step behind.
    pub(super) fn record_unasked(&mut self, goals: impl Iterator<Item = Predicate>) {
        if self.recorder.is_some() {
            let search = std::mem::take(&mut self.search);
            crate::limits::tracked(|| self.probe(|this| goals.for_each(|goal| _ = this.evaluate(goal))));
            self.search = search;
        }
    }

    pub(crate) fn record_definition(&mut self, opaque: Ty, hidden: Ty) {
        if let Some(recorder) = &mut self.recorder {
            recorder.defines.push((opaque, hidden));
        }
    }

    /// The ambiguous nested goals are about to be tried again: only the last try is kept.
    pub(super) fn forget_ambiguous_records(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.nested.retain(|proof| proof.verdict == Verdict::Holds);
        }
    }

    /// Runs one candidate. The goals solved before it, in normalizing the goal, are shown as part of it.
    pub(super) fn record_candidate(&mut self, source: Source, run: impl FnOnce(&mut Self) -> Answer) -> Answer {
        let before = self.recorder.as_ref().map(|recorder| recorder.nested.clone());
        let answer = run(self);
        if let (Some(before), Some(mut recorder)) = (before, self.recorder.take()) {
            let resolve = |(opaque, hidden)| (self.resolve(opaque), self.resolve(hidden));
            let defines = recorder.defines.drain(..).map(resolve).collect();
            let nested = std::mem::replace(&mut recorder.nested, before);
            recorder.candidates.push(CandidateProof {
                source,
                verdict: verdict_of(answer),
                chosen: false,
                defines,
                nested,
            });
            self.recorder = Some(recorder);
        }
        answer
    }

    pub(super) fn record_choice(&mut self, source: Source) {
        let candidates = self.recorder.iter_mut().flat_map(|recorder| &mut recorder.candidates);
        if let Some(chosen) = candidates.filter(|it| it.verdict != Verdict::Fails).find(|it| it.source == source) {
            chosen.chosen = true;
        }
    }
}

fn verdict_of(answer: Answer) -> Verdict {
    Outcome::new(answer.map(|response| response.certainty)).verdict
}

//! The problems of a file: each solver's, merged into one list that says where the solvers differ.
//!
//! Solvers are compared item by item, on whether they accept it. Two rejections of one item are no difference,
//! whatever their codes and places, and a solver that did not understand an item is not said to accept it.

mod allowed;
mod auto_traits;
mod borrows;
pub(crate) mod budget;
mod difference;
mod origins;
mod related;
mod wording;

use std::path::Path;

use opaque_solver::{DefId, RuleSet};
use opaque_typeck::{self as typeck, Culprit, PANICKED};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::{Problem, Remark, Rules, Severity, Solver, Span};

/// A problem, and what to explain when asked about it.
pub struct Finding {
    pub problem: Problem,
    pub(crate) culprit: Culprit,
    /// `None` for what no solver rejects: a difference between them, or a large future.
    pub cause: Option<typeck::Problem>,
}

/// What the other solver makes of an item that one rejects.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opinion {
    Accepts,
    Rejects,
    /// It was not run, or met something unknown.
    None,
}

/// Whether a solver finds fault with how an opaque is defined, remembered for one question.
type Faults = FxHashMap<(Solver, DefId), bool>;

/// In order of path and position, each once.
pub(crate) fn merged(problems: impl IntoIterator<Item = Problem>) -> Vec<Problem> {
    let mut problems = Vec::from_iter(problems);
    problems.sort_by_cached_key(|problem| problem.span.order());
    let mut seen = FxHashSet::default();
    problems.retain(|problem| seen.insert((problem.span.clone(), problem.message.clone())));
    // `?` asks twice of one operand.
    problems.dedup_by(|later, earlier| {
        later.message == earlier.message
            && later.span.path == earlier.span.path
            && later.span.touches(&earlier.span.range)
    });
    problems
}

impl Analysis<'_> {
    pub(crate) fn problems(&self, file: &Path) -> Vec<Problem> {
        let problems = merged(self.problems_of_file(file, &mut Faults::default()));
        for (rules, work) in self.session.memory.workloads().filter(|(_, work)| work.goals > 0) {
            tracing::debug!("{rules:?}: {} goals so far, {} keyed by a defining scope", work.goals, work.scoped_goals);
        }
        problems
    }

    fn problems_of_file(&self, path: &Path, faults: &mut Faults) -> Vec<Problem> {
        if let Some(refusal) = self.session.project.refusal(path) {
            let span = Span { path: path.to_owned(), range: refusal.offset..refusal.offset };
            return vec![Problem::general(span, Severity::Error, "refused", refusal.message)];
        }
        let mut problems = Vec::new();
        for item in self.source.items_of_file(path) {
            match self.guarded(|| (self.findings_with(item, faults), self.choice_of_rules(item))) {
                Some((findings, choice)) => problems.extend(findings.into_iter().map(|it| it.problem).chain(choice)),
                None => problems.extend(self.item_span(item).map(|span| {
                    Problem::general(span, Severity::Info, "panic", format!("not checked, because {PANICKED}"))
                })),
            }
        }
        problems
    }

    pub fn findings(&self, item: DefId) -> Vec<Finding> {
        self.findings_with(item, &mut Faults::default())
    }

    fn findings_with(&self, item: DefId, faults: &mut Faults) -> Vec<Finding> {
        let mut findings = Vec::new();
        for solver in self.session.solvers() {
            for found in self.engine_of(solver, item).problems(item) {
                let opinion = self.opinion(solver.other(), item, found.culprit, faults);
                if solver == self.solver || opinion != Opinion::Rejects {
                    let problem = self.problem(&found, item, solver, opinion);
                    findings.extend(problem.map(|problem| Finding {
                        problem,
                        culprit: found.culprit,
                        cause: Some(found),
                    }));
                }
            }
        }
        if self.session.options.compare_solvers && findings.is_empty() {
            for &opaque in self.program.declared_opaques(item).iter() {
                findings.extend(self.differing_hidden_type(opaque).map(|problem| Finding {
                    problem,
                    culprit: opaque.into(),
                    cause: None,
                }));
            }
        }
        if findings.iter().all(|it| it.problem.severity != Severity::Error) {
            let large = self.large_futures(item).into_iter();
            findings.extend(large.map(|(problem, it)| Finding {
                problem,
                culprit: Culprit::Async(it.site),
                cause: None,
            }));
        }
        findings.retain(|finding| !self.is_allowed(&finding.problem, item));
        findings
    }

    fn opinion(&self, solver: Solver, item: DefId, culprit: Culprit, faults: &mut Faults) -> Opinion {
        if !self.session.options.compare_solvers {
            return Opinion::None;
        }
        let engine = self.engine_of(solver, item);
        if !engine.problems(item).is_empty() {
            return Opinion::Rejects;
        }
        let Culprit::Opaque(opaque) = culprit else {
            return if self.is_checked_in_full(solver, item) { Opinion::Accepts } else { Opinion::None };
        };
        // One fault in a definition may be laid on the alias by one solver, and on a body by the other.
        let is_declared_here = self.is_declared_in(opaque, item);
        let shares_definition = is_declared_here || engine.definable(item).contains(&opaque);
        let mut is_ill_defined = || {
            *faults.entry((solver, opaque)).or_insert_with(|| {
                let mut items = engine.definers(opaque).into_iter().chain([self.owner(opaque)]);
                items.any(|item| engine.problems(item).iter().any(|problem| problem.culprit == culprit))
            })
        };
        if shares_definition && is_ill_defined() {
            return Opinion::Rejects;
        }
        let bodies = if is_declared_here { engine.definers(opaque) } else { vec![item] };
        if bodies.into_iter().all(|body| self.is_checked_in_full(solver, body)) {
            Opinion::Accepts
        } else {
            Opinion::None
        }
    }

    /// Whether a solver that finds no problem in an item can be said to accept it.
    pub(crate) fn is_checked_in_full(&self, solver: Solver, item: DefId) -> bool {
        self.is_understood(solver, item) && self.engine_of(solver, item).why_skipped(item).is_none()
    }

    /// Whether all the types in a body are known. That takes only the first pass.
    pub(crate) fn is_understood(&self, solver: Solver, item: DefId) -> bool {
        let has_no_gap = || self.engine_of(solver, item).checked_body(item).gaps.is_empty();
        self.program.body(item).is_none_or(|body| !body.has_syntax_errors && has_no_gap())
    }

    fn problem(&self, found: &typeck::Problem, item: DefId, solver: Solver, other: Opinion) -> Option<Problem> {
        let wording = self.wording(found, item, solver);
        let is_active = solver == self.solver;
        let plain = wording.message();
        let message = match (is_active, solver, other) {
            (true, Solver::Old, Opinion::Accepts) => format!("{plain} (rejected today, accepted by the next solver)"),
            (true, Solver::Next, Opinion::Accepts) => format!("{plain} (the old solver accepts this)"),
            (true, ..) => plain,
            (false, Solver::Next, Opinion::Accepts) if wording.needs_annotation => {
                format!("compiles today, needs annotations under the next solver: {}", wording.cause)
            }
            (false, Solver::Next, Opinion::Accepts) => format!("compiles today, rejected by the next solver: {plain}"),
            (false, ..) => format!("rejected by the {solver} solver: {plain}"),
        };
        let span = self.problem_span(found).or_else(|| self.item_span(item))?;
        let mut notes = wording.notes;
        notes.splice(..0, self.needed_at(found, &span).into_iter().chain(self.written_by_macro(found)));
        for related in self.guarded(|| self.related_places(found, item)).unwrap_or_default() {
            let is_new = |place: &Span| *place != span && notes.iter().all(|it| it.span.as_ref() != Some(place));
            notes.extend(related.span.as_ref().is_some_and(is_new).then_some(related));
        }
        let declaration =
            found.culprit.opaque().and_then(|opaque| self.item_span(opaque)).filter(|declared| *declared != span);
        notes.extend(declaration.map(|declared| Remark::new("the opaque type is declared here", Some(declared))));
        let guilty_lines = self.guarded(|| self.guilty_lines(found, item, &span)).unwrap_or_default();
        let is_news = |guilty: &&Remark| notes.iter().all(|note| note.span != guilty.span);
        notes.extend(guilty_lines.iter().filter(is_news).cloned().collect::<Vec<_>>());
        notes.extend(self.guarded(|| self.advice(found, item)).unwrap_or_default());
        if solver == Solver::Next && other != Opinion::Rejects {
            notes.push(self.next_solver_version(item));
        }
        Some(Problem {
            span,
            severity: if is_active { Severity::Error } else { Severity::Warning },
            code: wording.code.map(str::to_owned),
            solvers: if other == Opinion::Rejects { vec![Solver::Old, Solver::Next] } else { vec![solver] },
            breaks_under_next: solver == Solver::Next
                && (other == Opinion::Accepts || (other == Opinion::None && !is_active)),
            message,
            label: wording.label,
            notes,
            guilty_lines,
            fixes: Vec::new(),
        })
    }

    fn next_solver_version(&self, item: DefId) -> Remark {
        let version = self.rule_set(item).rustc_version();
        Remark::new(format!("this is the next solver as it is in rustc {version}; it still changes"), None)
    }

    /// The one warning of `rules = auto`, on the alias that made it choose the rules of 2023.
    pub fn choice_of_rules(&self, item: DefId) -> Option<Problem> {
        if self.session.options.rules != Rules::Auto || self.rule_set(item) != RuleSet::Notes2023 {
            return None;
        }
        let krate = self.program.item(item).krate;
        let opaque = self.source.alias_usage(krate).first_alias_opaque.filter(|&opaque| self.owner(opaque) == item)?;
        let message = "this crate has no `#[define_opaque]`, so it is checked by the rules of 2023, \
                       which let any item in an alias's module define it";
        let note = "today's rustc needs `#[define_opaque(..)]` on each item that defines an alias; \
                    set `rules` to `current` or `2023` to choose for yourself";
        Some(Problem {
            notes: vec![Remark::new(note, None)],
            ..Problem::general(self.item_span(opaque)?, Severity::Warning, "rules-2023", message.to_owned())
        })
    }
}

impl Problem {
    /// Says that a whole file went unchecked, lest it seem to have no problems.
    pub fn of_panic(path: &Path) -> Problem {
        let span = Span { path: path.to_owned(), range: 0..0 };
        Problem::general(span, Severity::Warning, "panic", format!("this file is not checked, because {PANICKED}"))
    }

    /// For where only problems can be listed.
    pub fn of_skipped_body(why: &Remark) -> Option<Problem> {
        Some(Problem::general(why.span.clone()?, Severity::Error, "skipped", why.text.clone()))
    }

    /// One that is no solver's error.
    pub(crate) fn general(span: Span, severity: Severity, code: &str, message: String) -> Problem {
        let (solvers, notes, guilty_lines, fixes) = Default::default();
        let code = Some(code.to_owned());
        Problem {
            span,
            severity,
            code,
            solvers,
            breaks_under_next: false,
            message,
            label: None,
            notes,
            guilty_lines,
            fixes,
        }
    }
}

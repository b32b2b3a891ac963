//! The problems of a file: each solver's, merged into one list that says where the solvers differ.
//!
//! Solvers are compared item by item, on whether they accept it. Two rejections of one item are no difference,
//! whatever their codes and places, and a solver that did not understand an item is not said to accept it.

pub mod advice;
pub mod guilt;
mod related;
pub mod unawaited;
pub(crate) mod wording;

use std::path::Path;

use opaque_solver::{DefId, RuleSet, Site};
use opaque_typeck::{self as typeck, Culprit, PANICKED};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::items::is_declared_in;
use crate::size::{budget, depth};
use crate::{Problem, Remark, Rules, Severity, Solver, Span, coverage, difference, hangs, levels, spans};

/// A problem, and what to explain when asked about it.
pub struct Finding {
    pub problem: Problem,
    pub(crate) culprit: Culprit,
    /// `None` for what no solver rejects: a difference between them, a hang, or a future that is too large or too deep.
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

/// In order of path and position, each once. A guard that an error names gets no warning too.
pub(crate) fn merged(problems: impl IntoIterator<Item = Problem>) -> Vec<Problem> {
    let mut problems = Vec::from_iter(problems);
    problems.sort_by_cached_key(|problem| problem.span.order());
    let mut seen = FxHashSet::default();
    problems.retain(|problem| seen.insert((problem.span.clone(), problem.message.clone())));
    let errors = problems.iter().filter(|it| it.severity == Severity::Error && !it.solvers.is_empty());
    let named = FxHashSet::from_iter(errors.flat_map(|it| &it.notes).filter_map(|note| note.span.clone()));
    problems.retain(|it| it.code.as_deref() != Some(hangs::BLOCKING_GUARD) || !named.contains(&it.span));
    // `?` asks twice of one operand.
    problems.dedup_by(|later, earlier| {
        later.message == earlier.message
            && later.span.path == earlier.span.path
            && later.span.touches(&earlier.span.range)
    });
    problems
}

pub(crate) fn of_file(cx: &Analysis<'_>, file: &Path) -> Vec<Problem> {
    let problems = merged(unmerged(cx, file, &mut Faults::default()));
    cx.log_workloads();
    problems
}

fn unmerged(cx: &Analysis<'_>, path: &Path, faults: &mut Faults) -> Vec<Problem> {
    if let Some(refusal) = cx.project.refusal(path) {
        let span = Span { path: path.to_owned(), range: refusal.offset..refusal.offset };
        return Vec::from_iter(levels::applied(
            cx,
            Problem::general(span, Severity::Error, "refused", refusal.message),
            None,
        ));
    }
    let mut problems = levels::unknown_names(cx, path);
    for item in cx.source.items_of_file(path) {
        match cx.guarded(|| (findings_with(cx, item, faults), choice_of_rules(cx, item))) {
            Some((findings, choice)) => problems.extend(findings.into_iter().map(|it| it.problem).chain(choice)),
            None => problems.extend(cx.item_span(item).and_then(|span| {
                let why = format!("not checked, because {PANICKED}");
                levels::applied(cx, Problem::general(span, Severity::Info, "panic", why), Some(item))
            })),
        }
    }
    problems
}

pub fn findings(cx: &Analysis<'_>, item: DefId) -> Vec<Finding> {
    findings_with(cx, item, &mut Faults::default())
}

fn findings_with(cx: &Analysis<'_>, item: DefId, faults: &mut Faults) -> Vec<Finding> {
    let mut findings = Vec::new();
    for solver in cx.solvers() {
        for found in cx.engine_of(solver, item).problems(item).into_iter().filter(|it| is_told_here(cx, it, item)) {
            let opinion = opinion_of(cx, solver.other(), item, found.culprit, faults);
            if solver == cx.solver || opinion != Opinion::Rejects {
                let problem = worded(cx, &found, item, solver, opinion);
                findings.extend(problem.map(|problem| Finding { problem, culprit: found.culprit, cause: Some(found) }));
            }
        }
    }
    if cx.options.compare_solvers && findings.is_empty() {
        for &opaque in cx.program.declared_opaques(item).iter() {
            findings.extend(difference::problem(cx, opaque).map(|problem| Finding {
                problem,
                culprit: opaque.into(),
                cause: None,
            }));
        }
    }
    if findings.iter().all(|it| it.problem.severity != Severity::Error) {
        let hangs = hangs::in_item(cx, item).into_iter();
        findings.extend(hangs.map(|(problem, _)| Finding {
            problem,
            culprit: Culprit::Async(Site::item(item)),
            cause: None,
        }));
        let too_deep = depth::overflow(cx, item);
        findings.extend(too_deep.map(|(problem, it)| Finding { problem, culprit: Culprit::Async(it), cause: None }));
        let large = budget::large_futures(cx, item).into_iter();
        findings.extend(large.map(|(problem, it)| Finding { problem, culprit: Culprit::Async(it.site), cause: None }));
    }
    let at_level = |it: Finding| Some(Finding { problem: levels::applied(cx, it.problem, Some(item))?, ..it });
    findings.into_iter().filter_map(at_level).collect()
}

/// A cycle of recursion is one error, at the first of its functions.
fn is_told_here(cx: &Analysis<'_>, problem: &typeck::Problem, item: DefId) -> bool {
    let typeck::ProblemKind::RecursiveFuture { through } = &problem.kind else { return true };
    let place = |item| cx.item_span(item).map(|span| span.order());
    let is_reported = |&&other: &&DefId| {
        let problems = cx.engine(other).problems(other);
        cx.is_local(other) && problems.iter().any(|it| matches!(it.kind, typeck::ProblemKind::RecursiveFuture { .. }))
    };
    through.iter().filter(is_reported).all(|&other| place(other) >= place(item))
}

fn opinion_of(cx: &Analysis<'_>, solver: Solver, item: DefId, culprit: Culprit, faults: &mut Faults) -> Opinion {
    if !cx.options.compare_solvers {
        return Opinion::None;
    }
    let engine = cx.engine_of(solver, item);
    if !engine.problems(item).is_empty() {
        return Opinion::Rejects;
    }
    let Culprit::Opaque(opaque) = culprit else {
        return if coverage::is_checked_in_full(cx, solver, item) { Opinion::Accepts } else { Opinion::None };
    };
    // One fault in a definition may be laid on the alias by one solver, and on a body by the other.
    let is_declared_here = is_declared_in(cx, opaque, item);
    let shares_definition = is_declared_here || engine.definable(item).contains(&opaque);
    let mut is_ill_defined = || {
        *faults.entry((solver, opaque)).or_insert_with(|| {
            let mut items = engine.definers(opaque).into_iter().chain([cx.owner(opaque)]);
            items.any(|item| engine.problems(item).iter().any(|problem| problem.culprit == culprit))
        })
    };
    if shares_definition && is_ill_defined() {
        return Opinion::Rejects;
    }
    let bodies = if is_declared_here { engine.definers(opaque) } else { vec![item] };
    if bodies.into_iter().all(|body| coverage::is_checked_in_full(cx, solver, body)) {
        Opinion::Accepts
    } else {
        Opinion::None
    }
}

fn worded(cx: &Analysis<'_>, found: &typeck::Problem, item: DefId, solver: Solver, other: Opinion) -> Option<Problem> {
    let wording = wording::of(cx, found, item, solver);
    let is_active = solver == cx.solver;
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
    let span = spans::of_problem(cx, found).or_else(|| cx.item_span(item))?;
    let mut notes = wording.notes;
    notes.splice(..0, related::needed_at(cx, found, &span).into_iter().chain(related::written_by_macro(cx, found)));
    for related in cx.guarded(|| related::places(cx, found, item)).unwrap_or_default() {
        let is_new = |place: &Span| *place != span && notes.iter().all(|it| it.span.as_ref() != Some(place));
        notes.extend(related.span.as_ref().is_some_and(is_new).then_some(related));
    }
    let declaration =
        found.culprit.opaque().and_then(|opaque| cx.item_span(opaque)).filter(|declared| *declared != span);
    notes.extend(declaration.map(|declared| Remark::new("the opaque type is declared here", Some(declared))));
    let guilty_lines = cx.guarded(|| guilt::lines(cx, found, item, &span)).unwrap_or_default();
    let is_news = |guilty: &&Remark| notes.iter().all(|note| note.span != guilty.span);
    notes.extend(guilty_lines.iter().filter(is_news).cloned().collect::<Vec<_>>());
    notes.extend(cx.guarded(|| advice::for_problem(cx, found, item)).unwrap_or_default());
    if solver == Solver::Next && other != Opinion::Rejects {
        notes.push(next_solver_version(cx, item));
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

fn next_solver_version(cx: &Analysis<'_>, item: DefId) -> Remark {
    let version = cx.rule_set(item).rustc_version();
    Remark::new(format!("this is the next solver as it is in rustc {version}; it still changes"), None)
}

/// The one warning of `rules = auto`, on the alias that made it choose the rules of 2023.
pub fn choice_of_rules(cx: &Analysis<'_>, item: DefId) -> Option<Problem> {
    if cx.options.rules != Rules::Auto || cx.rule_set(item) != RuleSet::Notes2023 {
        return None;
    }
    let krate = cx.program.item(item).krate;
    let opaque = cx.source.alias_usage(krate).first_alias_opaque.filter(|&opaque| cx.owner(opaque) == item)?;
    let message = "this crate has no `#[define_opaque]`, so it is checked by the rules of 2023, \
                   which let any item in an alias's module define it";
    let note = "today's rustc needs `#[define_opaque(..)]` on each item that defines an alias; \
                set `rules` to `current` or `2023` to choose for yourself";
    let warning = Problem::general(cx.item_span(opaque)?, Severity::Warning, "rules-2023", message.to_owned());
    levels::applied(cx, Problem { notes: vec![Remark::new(note, None)], ..warning }, Some(item))
}

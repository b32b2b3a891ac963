//! How each solver treated a problem or an opaque: the answer in a line, then the proof trees it really built.

mod steps;
pub(crate) mod subject;

use opaque_solver::{DefId, Node, Site, Verdict};
use opaque_typeck::body::{Expr, ExprId};
use opaque_typeck::{Problem, ProblemKind, Via};

use self::steps::ProofTreeBuilder;
use self::subject::Subject;
use crate::analysis::Analysis;
use crate::items::is_left_to_impls;
use crate::print::phrase;
use crate::problems::wording;
use crate::terms::gap_in;
use crate::{Explanation, Outcome, Proof, Solver, difference, hidden, prose, spans};

pub(crate) fn of(cx: &Analysis<'_>, subject: Subject) -> Explanation {
    let proofs: Vec<Proof> = cx.solvers().into_iter().map(|solver| proof(cx, &subject, solver)).collect();
    let summary = subject.message.unwrap_or_else(|| summary(cx, subject.culprit.def(), &proofs));
    Explanation { summary, span: subject.span, proofs }
}

fn proof(cx: &Analysis<'_>, subject: &Subject, solver: Solver) -> Proof {
    let problems_of = |&item: &DefId| cx.engine_of(solver, item).problems(item).into_iter().map(move |it| (item, it));
    let mut problems: Vec<_> = subject.items.iter().flat_map(problems_of).collect();
    problems.sort_by_key(|(_, it)| (Some(it.site) != subject.site, it.culprit != subject.culprit));
    let mut steps = goals(cx, subject, solver, &problems);
    let rejection = problems.first().map(|(item, problem)| {
        let wording = wording::of(cx, problem, *item, solver);
        let outcome = if wording.needs_annotation { Outcome::Ambiguous } else { Outcome::Fails };
        let code = wording.code.map(|code| format!(" ({code})")).unwrap_or_default();
        let is_of_lifetimes = matches!(problem.kind, ProblemKind::Borrow(_) | ProblemKind::Escape(_));
        steps.add_error(wording.message(), outcome, spans::of_problem(cx, problem), &wording.notes, is_of_lifetimes);
        (outcome, format!("rejects{code}: {}", wording.message()))
    });
    let is_rejected = rejection.is_some();
    let (outcome, verdict) = rejection.unwrap_or_else(|| verdict_without_problems(cx, subject, solver));
    let remarks = if is_rejected || subject.site.is_none() { &subject.remarks[..] } else { &[] };
    Proof { solver, outcome, is_rejected, verdict, steps: steps.finish(remarks) }
}

fn goals<'a, 'db>(
    cx: &'a Analysis<'db>,
    subject: &Subject,
    solver: Solver,
    problems: &[(DefId, Problem)],
) -> ProofTreeBuilder<'a, 'db> {
    // Where one solver stumbles is worth seeing under the other, too.
    let under_any_solver =
        |&item: &DefId| cx.solvers().into_iter().flat_map(move |solver| cx.engine_of(solver, item).problems(item));
    let sites = subject.items.iter().flat_map(under_any_solver).map(|problem| problem.site);
    let culprits: Vec<Site> = sites.flat_map(|site| goal_sites(cx, site)).collect();

    let opaque = subject.culprit.def();
    let mut steps = ProofTreeBuilder::new(cx, opaque, cx.rules(solver, opaque), !problems.is_empty());
    // The first pass erases lifetimes and takes leaks on trust, so its proof of such a goal gives way to the later one.
    let mut refuted = Vec::new();
    for (item, problem) in problems {
        match &problem.kind {
            ProblemKind::AutoTraitFails { goal, path, .. } => match path.last().map(|step| &step.via) {
                Some(Via::Forgotten(_)) => steps.add_not_general(problem.site, *goal, path),
                _ => steps.add_goal(problem.site, &cx.engine_of(solver, *item).prove_with_leaks(*goal, *item), true),
            },
            ProblemKind::NotGeneralEnough { goal, .. } => steps.add_not_general(problem.site, *goal, &[]),
            _ => continue,
        }
        refuted.extend(goal_sites(cx, problem.site));
    }
    let own_sites = Vec::from_iter(problems.iter().flat_map(|(_, problem)| goal_sites(cx, problem.site)));
    for &item in subject.items.iter().filter(|&&item| cx.program.has_body(item)) {
        let proofs = cx.engine_of(solver, item).explain(item).steps;
        for (site, proof) in proofs.iter().filter(|(site, _)| !refuted.contains(site)) {
            // A goal that holds does not explain this solver's own error.
            let is_beside_the_point = proof.verdict == Verdict::Holds && own_sites.contains(site);
            steps.add_goal(*site, proof, culprits.contains(site) && !is_beside_the_point);
        }
    }
    steps
}

fn verdict_without_problems(cx: &Analysis<'_>, subject: &Subject, solver: Solver) -> (Outcome, String) {
    let opaque = subject.culprit.opaque();
    if opaque.is_some_and(|opaque| is_left_to_impls(cx, opaque)) {
        return (Outcome::Holds, "accepts: each impl has its own hidden type".into());
    }
    let hidden = opaque.map(|opaque| cx.engine_of(solver, opaque).hidden_type(opaque).ty);
    if let Some(gap) = hidden.and_then(gap_in) {
        return (Outcome::Ambiguous, format!("the hidden type is unknown, because {}", gap.reason));
    }
    let skipped = subject.items.iter().find_map(|&item| Some((item, cx.engine_of(solver, item).why_skipped(item)?)));
    match (hidden.map(|hidden| phrase(cx, hidden)), skipped) {
        (None, None) => (Outcome::Holds, "accepts".into()),
        (Some(hidden), None) => (Outcome::Holds, format!("accepts, with the hidden type `{hidden}`")),
        (hidden, Some((item, gap))) => {
            let found = hidden.map(|hidden| format!("finds the hidden type `{hidden}`, but ")).unwrap_or_default();
            let name = prose::item(cx, item);
            (Outcome::Ambiguous, format!("{found}does not check {name} in full, because {}", gap.reason))
        }
    }
}

/// An unmet bound is laid on an argument, but its goal stands at the function or method that takes it.
fn goal_sites(cx: &Analysis<'_>, problem: Site) -> impl Iterator<Item = Site> {
    [problem].into_iter().chain(callee_given(cx, problem))
}

fn callee_given(cx: &Analysis<'_>, argument: Site) -> Option<Site> {
    let Node::Expr(id) = argument.node else { return None };
    let body = cx.program.body(argument.owner)?;
    let callee = (0..).zip(&body.exprs).find_map(|(call, expr)| match expr {
        Expr::Call { callee, args } if args.contains(&ExprId(id)) => Some(callee.0),
        Expr::MethodCall { args, .. } if args.contains(&ExprId(id)) => Some(call),
        _ => None,
    })?;
    Some(Site { node: Node::Expr(callee), ..argument })
}

fn summary(cx: &Analysis<'_>, opaque: DefId, proofs: &[Proof]) -> String {
    let who = prose::opaque(cx, opaque);
    let Some(hidden) = hidden::type_of(cx, opaque) else {
        return format!("each impl chooses its own hidden type for {who}");
    };
    if let Some(gap) = gap_in(hidden) {
        return format!("the hidden type of {who} is unknown, because {}", gap.reason);
    }
    let answer = format!("the hidden type of {who} is `{}`", phrase(cx, hidden));
    match difference::summary(cx, opaque) {
        Some(difference) => format!("{answer}, but {difference}"),
        None if proofs.len() > 1 && proofs.iter().all(|it| it.outcome == Outcome::Holds) => {
            format!("{answer} under both solvers")
        }
        None => format!("{answer} under the {} solver", cx.solver),
    }
}

//! Which kinds of fix may suit which problem.

mod annotate;
mod async_callback;
mod awaiting;
mod block;
mod bounds;
mod boxing;
mod captures;
mod cloning;
mod define;
mod desugar;
mod error_type;
mod hangs;
mod hidden_type;
mod moving;
mod mutable;
mod naming;
mod pinning;
mod promise;
mod require;
mod shrinking;
mod temporary;

use std::path::Path;

use opaque_insight::leaks::leak_paths;
use opaque_insight::problems::{advice, guilt, unawaited};
use opaque_solver::{DefId, Lang, Node, PredicateKind, Site, Ty};
use opaque_typeck::body::{ExprId, PatId};
use opaque_typeck::{Conflict, Culprit, EscapeKind, LeakStep, Mover, Owner, PlaceFault, Problem, ProblemKind, Via};

pub(crate) use self::captures::narrow_for_callers;
pub(crate) use self::define::mark_all_definers;
pub(crate) use self::hangs::for_hang;
pub(crate) use self::shrinking::shrinkings;
use crate::candidate::{Alternatives, Candidate, each};
use crate::context::{Body, Context};

/// Best first.
pub(crate) fn for_problem(cx: &Context<'_, '_>, problem: &Problem, item: DefId) -> Vec<Alternatives> {
    let (opaque, site) = (problem.culprit.opaque(), problem.site);
    let Some(body) = cx.body(item) else { return Vec::new() };
    let in_block = if let Culprit::Async(block) = problem.culprit { block } else { site };
    let narrowings = || captures::narrowings(cx, &guilt::borrowing_opaques(cx, problem, item));
    let async_callbacks = || async_callback::async_callbacks(&body, site);
    if let Some(future) = unawaited::future(cx, problem, item) {
        return vec![awaiting::add_await(&body, site, future)];
    }
    match problem.kind {
        ProblemKind::UnknownType { .. } | ProblemKind::AmbiguousGoal { .. } => {
            match error_type::annotations(&body, in_block) {
                annotations if annotations.is_empty() => vec![annotate::annotations(&body, problem)],
                annotations => each(annotations),
            }
        }
        ProblemKind::Mismatch { outside_defining_scope: true, .. } => {
            each(opaque.and_then(|opaque| define::mark_definer(cx, item, opaque)))
        }
        ProblemKind::Mismatch { expected, found, .. } => {
            [vec![boxing::box_arms(&body, site, [expected, found])], each(error_type::end_with_ok(&body, site))]
                .concat()
        }
        ProblemKind::Recursive | ProblemKind::WouldContainItself { .. } | ProblemKind::Overflow { .. } => {
            Vec::from_iter(opaque.map(|opaque| boxing::box_results(&body, opaque)))
        }
        ProblemKind::NotAFuture { ty, is_awaited } => each(awaiting::for_no_future(&body, site, ty, is_awaited)),
        ProblemKind::AwaitOutsideAsync { closure: None } => each(awaiting::make_function_async(&body)),
        ProblemKind::Place(ref error) => match (error.fault, error.user) {
            (PlaceFault::Moved { by: Mover::Closure(closure), .. }, _)
            | (PlaceFault::Unmovable(Owner::Closure { .. }), Mover::Closure(closure)) => {
                each(cloning::clone_before(&body, closure, error.place.as_deref()))
            }
            (PlaceFault::Immutable { shared_by: None, .. } | PlaceFault::Reassigned, _) => {
                each(mutable::declare_mut(&body, error.declared))
            }
            _ => Vec::new(),
        },
        ProblemKind::RecursiveFuture { .. } => vec![pinning::box_recursive_calls(&body)],
        ProblemKind::UncapturedLifetime { lifetime, .. } => {
            let widened = || captures::capture_also(cx, opaque?, lifetime?);
            vec![narrowings(), Vec::from_iter(widened())]
        }
        ProblemKind::LifetimeTooShort { lifetime: subject, must_outlive }
        | ProblemKind::CaptureEscapes { captured: subject, must_outlive } => {
            let longer = require::outlives(cx, item, subject, must_outlive);
            vec![narrowings(), async_callbacks(), moving::moves(&body, site), Vec::from_iter(longer)]
        }
        ProblemKind::Borrow(ref error) => {
            // The code changes or reads the variable while the closure has it, and may mean either to see the other.
            let is_shared = !matches!(
                error.conflict,
                Conflict::Dropped
                    | Conflict::Destructor
                    | Conflict::Returned
                    | Conflict::OutlivedByClosure
                    | Conflict::LeavesClosure
            );
            let moves = error.captured_by.into_iter().flat_map(|maker| moving::moves(&body, maker));
            let moves = moves
                .map(|it| it.guessed_if(is_shared, "it would no longer share the variable with the code around it"));
            vec![narrowings(), moves.collect(), async_callbacks()]
        }
        ProblemKind::Escape(ref escape) => {
            let longer = || require::outlives(cx, item, escape.lifetime?, escape.must_outlive?);
            let widened = || captures::capture_also(cx, opaque?, escape.lifetime?);
            let moves = if escape.kind == EscapeKind::OutOfFnMut { moving::moves(&body, site) } else { Vec::new() };
            let clones = escape.captures.iter().flat_map(|it| cloning::clone_fields_of_self(&body, it.site)).collect();
            vec![narrowings(), async_callbacks(), moves, Vec::from_iter(widened().or_else(longer)), clones]
        }
        ProblemKind::NotGeneralEnough { .. } => vec![async_callbacks()],
        ProblemKind::AutoTraitCycle { goal, .. } if opaque.is_some() && goal.self_ty().def() == opaque => {
            let PredicateKind::Trait(auto_trait) = goal.kind else { return Vec::new() };
            each(opaque.and_then(|opaque| promise::on_opaque(cx, opaque, auto_trait)))
        }
        ProblemKind::UnmetBound { leaf, .. } => {
            let PredicateKind::Trait(lacks) = leaf.kind else { return Vec::new() };
            let path = [LeakStep { ty: leaf.self_ty(), lacks, via: Via::Part }];
            [for_auto_trait(&body, site, leaf.self_ty(), &[&path]), each(error_type::end_with_ok(&body, site))].concat()
        }
        ProblemKind::AutoTraitFails { goal, auto_trait, ref path, .. } => {
            let itself = [LeakStep { ty: goal.self_ty(), lacks: auto_trait, via: Via::Part }];
            let paths = if path.is_empty() { vec![&itself[..]] } else { leak_paths(problem) };
            for_auto_trait(&body, site, goal.self_ty(), &paths)
        }
        _ => Vec::new(),
    }
}

/// Each fix is for one culprit, or for all of one kind. A trial goes on to the rest.
fn for_auto_trait(body: &Body<'_, '_>, site: Site, asked: Ty, paths: &[&[LeakStep]]) -> Vec<Alternatives> {
    let cx = body.cx;
    let culprits: Vec<&LeakStep> = paths.iter().filter_map(|path| path.last()).collect();
    let Some(first) = culprits.first() else { return Vec::new() };
    if cx.is_lang(first.lacks, &[Lang::Unpin]) {
        let unpinned: Vec<Ty> = [asked].into_iter().chain(paths[0].iter().map(|step| step.ty)).collect();
        return pinning::pinnings(body, site, &unpinned);
    }
    if !cx.is_lang(first.lacks, &[Lang::Send, Lang::Sync]) {
        return Vec::new();
    }
    let in_traits = culprits.iter().filter_map(|step| Some((cx.as_opaque(step.ty)?, step.lacks)));
    let bounds = culprits.iter().flat_map(|step| {
        [require::auto_trait(cx, body.owner, step.ty, step.lacks), promise::on_associated_type(cx, step.ty, step.lacks)]
    });
    let held = |step: &LeakStep| match step.via {
        Via::HeldAcrossAwait { site, await_site, .. } => Some((site, await_site)),
        _ => None,
    };
    let all_held: Vec<Site> = paths.iter().flat_map(|path| path.iter().filter_map(held)).map(|it| it.0).collect();
    let endings = |path: &&[LeakStep]| {
        let innermost_first = path.iter().rev().filter_map(held);
        innermost_first.flat_map(|(value, at)| endings(cx, value, at, &all_held)).collect()
    };
    let endable = paths.iter().filter(|path| !advice::must_span_the_await(cx, path));
    let promises = promise::in_traits(cx, in_traits.collect());
    each(promises.into_iter().chain(bounds.flatten())).into_iter().chain(endable.map(endings)).collect()
}

/// Ways to end the life of a value before an await. Those of `others` that stand beside it may end too.
fn endings(cx: &Context<'_, '_>, value: Site, suspension: Site, others: &[Site]) -> Alternatives {
    let Some(body) = cx.is_local(value.owner).then(|| cx.body(value.owner)).flatten() else { return Vec::new() };
    let Some(suspension) = body.expr_at(suspension) else { return Vec::new() };
    let others: Vec<Node> = others.iter().filter(|it| it.owner == value.owner).map(|it| it.node).collect();
    match value.node {
        Node::Pat(pat) => block::blocks(&body, PatId(pat), suspension, &others),
        Node::Expr(id) => temporary::endings(&body, ExprId(id), suspension),
        Node::Item | Node::ImplTrait(_) => Vec::new(),
    }
}

pub(crate) fn rewrites(cx: &Context<'_, '_>, opaque: DefId, here: &Path) -> Vec<Candidate> {
    let rewrites = [captures::narrow(cx, opaque), captures::keep(cx, opaque), hidden_type::name_it(cx, opaque)];
    rewrites.into_iter().flatten().chain(promise::of_leaks(cx, opaque, here)).collect()
}

//! What is explained: a problem, or else an opaque.

use std::path::Path;

use opaque_solver::{DefId, Site};
use opaque_typeck::Culprit;

use crate::analysis::Analysis;
use crate::items::is_declared_in;
use crate::problems::{self, Finding};
use crate::{Remark, Span, coverage, cursor, definers};

/// How many of the bodies that define an alias are shown.
const BODIES: usize = 8;

pub(crate) struct Subject {
    pub(super) culprit: Culprit,
    pub(super) span: Span,
    /// The items whose problems decide each solver's verdict, and whose goals are shown.
    pub(super) items: Vec<DefId>,
    /// The message of the problem, if it is one.
    pub(super) message: Option<String>,
    /// Of the problem, if a solver has it.
    pub(super) site: Option<Site>,
    /// What to say before the proof trees.
    pub(crate) remarks: Vec<Remark>,
}

/// In order: an opaque here, the item's nearest problem, an opaque that it declares or defines.
pub(crate) fn near(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<Subject> {
    let item = cx.source.item_at(path, offset);
    let distance = |finding: &Finding| {
        let range = &finding.problem.span.range;
        (offset.abs_diff(offset.clamp(range.start, range.end)), range.len())
    };
    let nearest = item.and_then(|item| Some((item, problems::findings(cx, item).into_iter().min_by_key(distance)?)));
    let pointed = cursor::at(cx, path, offset).map(|cursor| cursor.opaques[0].def);
    if let Some((item, finding)) = nearest.filter(|(_, finding)| pointed.is_none_or(|it| finding.culprit == it.into()))
    {
        return Some(of_finding(cx, finding, item));
    }
    let declared = || cx.program.declared_opaques(item?).first().copied();
    let defined = || definers::opaques_defined_by(cx, item?, cx.solver).first().copied();
    let opaque = pointed.or_else(declared).or_else(defined)?;
    let (span, items) = (cx.item_span(opaque)?, items_deciding(cx, opaque));
    Some(Subject { culprit: opaque.into(), span, items, message: None, site: None, remarks: Vec::new() })
}

pub(crate) fn of_finding(cx: &Analysis<'_>, Finding { problem, culprit, cause }: Finding, item: DefId) -> Subject {
    let own = culprit.opaque().filter(|&opaque| is_declared_in(cx, opaque, item));
    let items = own.map_or(vec![item], |opaque| items_deciding(cx, opaque));
    // No proof tree tells why a future is large.
    let remarks = if problem.solvers.is_empty() { problem.notes } else { Vec::new() };
    Subject {
        culprit,
        span: problem.span,
        items,
        message: Some(problem.message),
        site: cause.map(|it| it.site),
        remarks,
    }
}

/// The item that declares an opaque, and those that define it or fail to.
fn items_deciding(cx: &Analysis<'_>, opaque: DefId) -> Vec<DefId> {
    let (owner, solvers) = (cx.owner(opaque), cx.solvers());
    let is_at_fault = |item: DefId| {
        let mut problems = solvers.iter().flat_map(|&solver| cx.engine_of(solver, item).problems(item));
        problems.any(|problem| problem.culprit == opaque.into())
    };
    let defines =
        |item: DefId| solvers.iter().any(|&solver| definers::opaques_defined_by(cx, item, solver).contains(&opaque));
    let mut definers = definers::bodies(cx, opaque);
    definers.retain(|&item| item != owner && (defines(item) || is_at_fault(item)));
    if definers.len() > BODIES {
        // Those that are left out must not change the verdict.
        let is_checked = |item: DefId| solvers.iter().all(|&solver| coverage::is_checked_in_full(cx, solver, item));
        definers.sort_by_cached_key(|&item| (!is_at_fault(item), is_checked(item)));
    }
    definers.into_iter().take(BODIES).chain([owner]).collect()
}

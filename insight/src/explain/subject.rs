//! What a place asks about: the problem that stands there or that blames it, or else an opaque.

use std::path::{Path, PathBuf};

use opaque_frontend::Focus;
use opaque_solver::{DefId, Site};
use opaque_typeck::Culprit;

use crate::analysis::Analysis;
use crate::lines::Lines;
use crate::problems::Finding;
use crate::session::Session;
use crate::{Cancelled, Explanation, Problem, Remark, Span};

/// How many of the bodies that define an alias are shown.
const BODIES: usize = 8;

pub(super) struct Subject {
    pub(super) culprit: Culprit,
    pub(super) span: Span,
    /// The items whose problems decide each solver's verdict, and whose goals are shown.
    pub(super) items: Vec<DefId>,
    /// The message of the problem, if it is one.
    pub(super) message: Option<String>,
    /// Of the problem, if a solver has it.
    pub(super) site: Option<Site>,
    /// What to say before the proof trees.
    pub(super) remarks: Vec<Remark>,
}

/// A problem, with the question that found it.
struct Found<'a> {
    focus: Focus<'a>,
    file: &'a Path,
    problem: Problem,
}

impl Session {
    pub(crate) fn explain(
        &mut self,
        path: &Path,
        offset: usize,
        suspects: &[PathBuf],
    ) -> Result<Option<Explanation>, Cancelled> {
        let here = Focus::Offset(path, offset);
        let holds_cursor = |span: &Span| span.path == path && span.touches(&(offset..offset));
        let own = [path.to_owned()];
        let mut found = self.found_in(here, &own)?;
        if let Some(it) =
            found.iter().filter(|it| holds_cursor(&it.problem.span)).min_by_key(|it| it.problem.span.range.len())
            && let Some(explanation) = self.explain_found(it, None)?
        {
            return Ok(Some(explanation));
        }

        let in_targets = if suspects.is_empty() { Vec::new() } else { self.project.files()? };
        let others = suspects.iter().filter(|it| *it != path).cloned();
        let (inside, outside): (Vec<_>, Vec<_>) = others.partition(|it| in_targets.binary_search(it).is_ok());
        if !inside.is_empty() {
            found.extend(self.found_in(Focus::Targets, &inside)?);
        }
        for file in &outside {
            found.extend(self.found_in(Focus::File(file), std::slice::from_ref(file))?);
        }
        let lines = Lines::new(self.project.text(path).unwrap_or_default());
        let is_on_an_opaque = self.ask(here, |cx| cx.cursor(path, offset).is_some())?;
        let is_on_the_line =
            |span: &Span| span.path == path && lines.position(span.range.start).0 == lines.position(offset).0;
        let guilty = found.iter().flat_map(|it| it.problem.guilty_lines.iter().map(move |line| (it, line)));
        let ranked = guilty.filter_map(|(it, line)| {
            let span =
                line.span.as_ref().filter(|span| holds_cursor(span) || (is_on_the_line(span) && !is_on_an_opaque))?;
            Some(((!holds_cursor(span), std::cmp::Reverse(it.problem.severity), span.range.len()), it, line))
        });
        match ranked.min_by_key(|it| it.0) {
            Some((_, it, line)) => self.explain_found(it, Some(line)),
            None => {
                let by_crate =
                    self.ask_in_each_crate(here, path, |cx| Some(cx.explanation(cx.subject_near(path, offset)?)))?;
                let explanations = by_crate.into_iter().filter_map(|(_, explanation)| explanation);
                Ok(explanations.min_by_key(|it| it.proofs.iter().all(|proof| !proof.is_rejected)))
            }
        }
    }

    fn found_in<'a>(&mut self, focus: Focus<'a>, files: &'a [PathBuf]) -> Result<Vec<Found<'a>>, Cancelled> {
        let (checked, ending) = self.check(focus, files);
        ending?;
        let of_file = |(checked, file): (crate::CheckedFile, &'a PathBuf)| {
            checked.problems.into_iter().map(move |problem| Found { focus, file, problem })
        };
        Ok(checked.into_iter().zip(files).flat_map(of_file).collect())
    }

    fn explain_found(&mut self, found: &Found<'_>, guilty: Option<&Remark>) -> Result<Option<Explanation>, Cancelled> {
        let Found { focus, file, problem } = found;
        let is_it = |it: &Finding| (&it.problem.span, &it.problem.message) == (&problem.span, &problem.message);
        let explanations = self.ask_in_each_crate(*focus, file, |cx| {
            let likeliest = cx.source.item_at(&problem.span.path, problem.span.range.start);
            let mut items = likeliest.into_iter().chain(cx.source.items_of_file(file));
            let (item, finding) = items.find_map(|item| Some((item, cx.findings(item).into_iter().find(is_it)?)))?;
            let mut subject = cx.subject_of(finding, item);
            subject.remarks.extend(guilty.cloned());
            Some(cx.explanation(subject))
        })?;
        Ok(explanations.into_iter().find_map(|(_, explanation)| explanation))
    }
}

impl Analysis<'_> {
    /// In order: an opaque here, the item's nearest problem, an opaque that it declares or defines.
    fn subject_near(&self, path: &Path, offset: usize) -> Option<Subject> {
        let item = self.source.item_at(path, offset);
        let distance = |finding: &Finding| {
            let range = &finding.problem.span.range;
            (offset.abs_diff(offset.clamp(range.start, range.end)), range.len())
        };
        let nearest = item.and_then(|item| Some((item, self.findings(item).into_iter().min_by_key(distance)?)));
        let pointed = self.cursor(path, offset).map(|cursor| cursor.opaques[0].def);
        if let Some((item, finding)) =
            nearest.filter(|(_, finding)| pointed.is_none_or(|it| finding.culprit == it.into()))
        {
            return Some(self.subject_of(finding, item));
        }
        let declared = || self.program.declared_opaques(item?).first().copied();
        let defined = || self.opaques_defined_by(item?, self.solver).first().copied();
        let opaque = pointed.or_else(declared).or_else(defined)?;
        let (span, items) = (self.item_span(opaque)?, self.items_deciding(opaque));
        Some(Subject { culprit: opaque.into(), span, items, message: None, site: None, remarks: Vec::new() })
    }

    fn subject_of(&self, Finding { problem, culprit, cause }: Finding, item: DefId) -> Subject {
        let own = culprit.opaque().filter(|&opaque| self.is_declared_in(opaque, item));
        let items = own.map_or(vec![item], |opaque| self.items_deciding(opaque));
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
    fn items_deciding(&self, opaque: DefId) -> Vec<DefId> {
        let (owner, solvers) = (self.owner(opaque), self.session.solvers());
        let is_at_fault = |item: DefId| {
            let mut problems = solvers.iter().flat_map(|&solver| self.engine_of(solver, item).problems(item));
            problems.any(|problem| problem.culprit == opaque.into())
        };
        let defines =
            |item: DefId| solvers.iter().any(|&solver| self.opaques_defined_by(item, solver).contains(&opaque));
        let mut definers = self.defining_bodies(opaque);
        definers.retain(|&item| item != owner && (defines(item) || is_at_fault(item)));
        if definers.len() > BODIES {
            // Those that are left out must not change the verdict.
            let is_checked = |item: DefId| solvers.iter().all(|&solver| self.is_checked_in_full(solver, item));
            definers.sort_by_cached_key(|&item| (!is_at_fault(item), is_checked(item)));
        }
        definers.into_iter().take(BODIES).chain([owner]).collect()
    }
}

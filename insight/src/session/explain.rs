//! Finds the problem that a place asks about, in whichever file and crate it is reported.

use std::path::{Path, PathBuf};

use opaque_frontend::Focus;

use super::Session;
use crate::explain::{self, subject};
use crate::lines::Lines;
use crate::problems::{self, Finding};
use crate::{Cancelled, CheckedFile, Explanation, Problem, Remark, Span, cursor};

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
        let is_on_an_opaque = self.ask(here, |cx| cursor::at(cx, path, offset).is_some())?;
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
                    self.ask_in_each_crate(here, path, |cx| Some(explain::of(cx, subject::near(cx, path, offset)?)))?;
                let explanations = by_crate.into_iter().filter_map(|(_, explanation)| explanation);
                Ok(explanations.min_by_key(|it| it.proofs.iter().all(|proof| !proof.is_rejected)))
            }
        }
    }

    fn found_in<'a>(&mut self, focus: Focus<'a>, files: &'a [PathBuf]) -> Result<Vec<Found<'a>>, Cancelled> {
        let (checked, ending) = self.check(focus, files);
        ending?;
        let of_file = |(checked, file): (CheckedFile, &'a PathBuf)| {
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
            let (item, finding) =
                items.find_map(|item| Some((item, problems::findings(cx, item).into_iter().find(is_it)?)))?;
            let mut subject = subject::of_finding(cx, finding, item);
            subject.remarks.extend(guilty.cloned());
            Some(explain::of(cx, subject))
        })?;
        Ok(explanations.into_iter().find_map(|(_, explanation)| explanation))
    }
}

//! The candidates for a problem, each with what its proof needs of the text before the edit.

use std::rc::Rc;

use opaque_insight::size::budget;
use opaque_insight::{Analysis, Edit, Problem, Span, dependents, hangs, problems};
use opaque_solver::{DefId, ItemKind};
use rustc_hash::FxHashMap;

use super::anchor::Anchor;
use super::are_alike;
use super::verdict::Verdict;
use crate::candidate::{Candidate, each};
use crate::context::Context;
use crate::kinds;
use crate::proof::{Callees, Doubt, Program, inactive};

/// The alternatives of each fix.
pub(super) type Proposals = Vec<Vec<Proposal>>;

pub(super) struct Proposal {
    pub candidate: Candidate,
    /// The items that it edits.
    pub edited: Vec<(Anchor, Rc<Program>)>,
    /// The bodies that may use an impl that it edits.
    pub users: Vec<(Anchor, Callees)>,
    inactive_code: Option<Doubt>,
    /// If it has been judged [together](super::together) with others.
    pub verdict: Option<Verdict>,
}

impl Proposal {
    /// Why it cannot be preferred, however its trial goes.
    pub fn doubt(&self) -> Option<Doubt> {
        self.candidate.guess.clone().or_else(|| self.inactive_code.clone())
    }
}

/// The problem that is most like `wanted` where that stands, and its fixes.
pub(super) fn proposals(analysis: &Analysis<'_>, wanted: &Problem) -> Option<(Problem, Proposals)> {
    let (cx, Span { path, range }) = (&Context::new(analysis), &wanted.span);
    let item = cx.source.item_at(path, range.start)?;
    let (problem, fixes) = match problems::choice_of_rules(cx, item).filter(|choice| are_alike(choice, wanted)) {
        Some(choice) => (choice, each(kinds::mark_all_definers(cx, cx.program.item(item).krate))),
        None => {
            let alike = problems::findings(cx, item).into_iter().filter(|finding| are_alike(&finding.problem, wanted));
            let distance = |it: &Problem| (it.span.range.start.abs_diff(range.start), it.message != wanted.message);
            let finding = alike.min_by_key(|finding| distance(&finding.problem))?;
            let fixes = cx.guarded(|| match &finding.cause {
                Some(cause) => kinds::for_problem(cx, cause, item),
                None => {
                    let is_it =
                        |it: &Problem| (&it.span, &it.message) == (&finding.problem.span, &finding.problem.message);
                    let large = budget::large_futures(cx, item).into_iter().find(|it| is_it(&it.0));
                    let hang = hangs::in_item(cx, item).into_iter().find(|it| is_it(&it.0));
                    let shrinkings = large.map(|(_, future)| kinds::shrinkings(cx, future));
                    shrinkings.or(hang.map(|it| kinds::for_hang(cx, &it.1))).unwrap_or_default()
                }
            });
            (finding.problem, fixes.unwrap_or_default())
        }
    };
    let mut programs = FxHashMap::default();
    let mut propose_all =
        |all: Vec<Candidate>| all.into_iter().filter_map(|it| propose(cx, it, &mut programs)).collect();
    Some((problem, fixes.into_iter().map(&mut propose_all).collect()))
}

fn propose(
    cx: &Context<'_, '_>,
    candidate: Candidate,
    programs: &mut FxHashMap<DefId, Rc<Program>>,
) -> Option<Proposal> {
    let mut by_item: Vec<(DefId, Vec<&Edit>)> = Vec::new();
    for edit in &candidate.edits {
        let item = cx.source.item_at(&edit.span.path, edit.span.range.start)?;
        match by_item.iter_mut().find(|known| known.0 == item) {
            Some(known) => known.1.push(edit),
            None => by_item.push((item, vec![edit])),
        }
    }
    let inactive_code = by_item.iter().find_map(|(item, edits)| inactive::doubt(&cx.body(*item)?, edits));
    let with_program = |&(item, _): &(DefId, _)| {
        Some((Anchor::of(cx, item)?, programs.entry(item).or_insert_with(|| Rc::new(Program::of(cx, item))).clone()))
    };
    let edited = by_item.iter().map(with_program).collect::<Option<_>>()?;
    let impls = by_item.iter().filter(|(item, _)| cx.program.item(*item).kind == ItemKind::Impl);
    let in_impls = Vec::from_iter(impls.flat_map(|(_, edits)| edits).map(|edit| edit.span.clone()));
    let users = dependents::of(cx, &in_impls).into_iter().map(|it| it.item).filter(|&it| cx.program.has_body(it));
    let users = users.map(|item| Some((Anchor::of(cx, item)?, Callees::of(cx, item)))).collect::<Option<_>>()?;
    Some(Proposal { candidate, edited, users, inactive_code, verdict: None })
}

//! The lines of the user's own code that cause a problem, which often stands in another function or crate.

use opaque_solver::{DefId, Kind, Lang, Predicate, PredicateKind, Site, Ty};
use opaque_typeck::body::Expr;
use opaque_typeck::{Carrier, LeakStep, Problem, ProblemKind, Via};

use crate::analysis::Analysis;
use crate::describe::captures::join;
use crate::terms::{anonymous_site, written_parts};
use crate::{Remark, Span};

/// The ways from the type that a problem asks about to each of its parts that lacks an auto trait.
pub fn leak_paths(problem: &Problem) -> Vec<&[LeakStep]> {
    match &problem.kind {
        ProblemKind::AutoTraitFails { path, others, .. } => {
            [path].into_iter().chain(others).map(Vec::as_slice).collect()
        }
        _ => Vec::new(),
    }
}

impl Analysis<'_> {
    /// `span` is the problem's own place. Its line is marked already.
    pub(crate) fn guilty_lines(&self, problem: &Problem, item: DefId, span: &Span) -> Vec<Remark> {
        let mut remarks = match problem.kind {
            ProblemKind::AutoTraitFails { goal, auto_trait, .. } => {
                let paths = leak_paths(problem).into_iter();
                let causes = paths.flat_map(|path| self.causes_of_leak(goal.self_ty(), auto_trait, path));
                let so = |(cause, site, span): (String, Site, Span)| {
                    Remark::new(
                        format!("{cause}, so {}", self.consequence(problem, item, site, goal.self_ty(), auto_trait)),
                        Some(span),
                    )
                };
                causes.map(so).collect()
            }
            ProblemKind::UnmetBound { goal, leaf } => {
                Vec::from_iter(self.unmet_in_signature(problem, item, goal, leaf))
            }
            ProblemKind::Recursive | ProblemKind::RecursiveFuture | ProblemKind::WouldContainItself { .. } => {
                self.recursive_calls_in(item, problem)
            }
            _ => self.needless_captures(problem, item),
        };
        let line = |span: &Span| (span.path.clone(), self.lines(&span.path).position(span.range.start).0);
        let mut seen = vec![line(span)];
        remarks.retain(|remark| {
            let new = remark.span.as_ref().map(line).filter(|line| !seen.contains(line));
            seen.extend(new.clone());
            new.is_some()
        });
        remarks
    }

    /// The last place on the way where the user's code holds the culprit, and the last field of theirs after it.
    pub(crate) fn causes_of_leak(&self, asked: Ty, auto_trait: DefId, path: &[LeakStep]) -> Vec<(String, Site, Span)> {
        let (last, lacks) = path.last().map_or((asked, auto_trait), |step| (step.ty, step.lacks));
        let lacks = self.name(lacks);
        let own = |site: Site| {
            Some(self.source.focus(site).filter(|it| !it.is_generated && self.is_local(site.owner))?.into())
        };
        if let Some(opaque) = self.as_opaque(last).filter(|&it| self.is_in_trait(it) && self.is_local(it)) {
            let cause = format!("`{}` does not promise `{lacks}`", self.member_name(self.owner(opaque)));
            return self.item_span(opaque).map(|span| (cause, Site::item(opaque), span)).into_iter().collect();
        }
        let holding = |step: &LeakStep| {
            let ty = self.phrase(step.ty);
            let (cause, site) = match &step.via {
                Via::HeldAcrossAwait { site, await_site, .. } if site == await_site || self.awaited(step).is_some() => {
                    (format!("the `{ty}` that this awaits is not `{}`", self.name(step.lacks)), *site)
                }
                Via::HeldAcrossAwait { site, await_site, .. } => {
                    (format!("this `{ty}` lives across {}", self.await_seen_from(*site, *await_site)), *site)
                }
                Via::Captured { site, .. } if matches!(site.node, opaque_solver::Node::Pat(_)) => {
                    (format!("the future holds this `{ty}` from its start"), *site)
                }
                Via::Captured { site, .. } => (format!("this `{ty}` is captured"), *site),
                Via::HiddenType(opaque) if anonymous_site(step.ty).is_none() && self.is_local(*opaque) => {
                    let site = self.engine(*opaque).hidden_type(*opaque).uses.first()?.site;
                    (format!("this hides `{ty}` in {}", self.title(*opaque)), site)
                }
                _ => return None,
            };
            Some((cause, site, own(site)?))
        };
        let field = |step: &LeakStep| match step.via {
            Via::Field(field) => {
                let cause = format!("this `{}` is not `{}`", self.phrase(step.ty), self.name(step.lacks));
                Some((cause, Site::item(field), own(Site::item(field))?))
            }
            _ => None,
        };
        [path.iter().rev().find_map(holding), path.iter().rev().find_map(field)].into_iter().flatten().collect()
    }

    fn await_seen_from(&self, holder: Site, suspension: Site) -> String {
        let line = |site| self.source.focus(site).map(|it| self.lines(&it.path).position(it.range.start).0);
        let what = self.awaiting_macro(suspension).map_or("the `.await`".to_owned(), |name| format!("the `{name}!`"));
        match line(suspension).cmp(&line(holder)) {
            std::cmp::Ordering::Greater => format!("{what} below"),
            std::cmp::Ordering::Equal => format!("{what} on this line"),
            std::cmp::Ordering::Less => format!("{what} above"),
        }
    }

    fn consequence(&self, problem: &Problem, item: DefId, guilty: Site, asked: Ty, auto_trait: DefId) -> String {
        let (user, needed) = (self.name_seen_from(item, guilty.owner), self.name(auto_trait));
        let is_future = self.program.lang_item(Lang::Future).is_some_and(|future| self.holds(asked, future, item));
        let noun = if is_future { "future" } else { "value" };
        match self.taker(problem.site) {
            Some(taker) => format!("`{user}` cannot pass the {noun} to `{taker}`, which needs `{needed}`"),
            None => format!("the {noun} is not `{needed}`, as `{user}` needs it to be"),
        }
    }

    /// An item's name, with its crate if that is not the reader's.
    fn name_seen_from(&self, item: DefId, reader: DefId) -> String {
        let krate = self.program.item(item).krate;
        match krate == self.program.item(reader).krate {
            true => self.member_name(item),
            false => format!("{}::{}", self.source.crate_info(krate).name, self.member_name(item)),
        }
    }

    /// The name of the function or method that is called at a site, or that takes what is there.
    fn taker(&self, site: Site) -> Option<String> {
        let view = self.body_view(site.owner)?;
        let here = view.expr_at(site)?;
        let is_a_call_of_its_own = || {
            matches!(view.body[here], Expr::MethodCall { .. })
                && view.ty(here).is_some_and(|ty| self.opaques_in(ty).is_empty())
        };
        let call = view.parent(here).filter(|&it| view.is_call(it)).or(is_a_call_of_its_own().then_some(here))?;
        let name = self.text_at(&self.source.focus(view.site(call)).filter(|it| !it.is_generated)?)?;
        name.chars().all(|c| c == '_' || c.is_alphanumeric()).then_some(name)
    }

    /// A function is passed where a trait needs something of its inputs or its output.
    fn unmet_in_signature(&self, problem: &Problem, item: DefId, goal: Predicate, leaf: Predicate) -> Option<Remark> {
        let user = |reader| {
            let taker = self.taker(problem.site).map(|name| format!(" to `{name}`")).unwrap_or_default();
            format!("`{}` cannot pass it{taker}", self.name_seen_from(item, reader))
        };
        let PredicateKind::Trait(needed) = leaf.kind else { return None };
        if let Some(opaque) = self.as_opaque(leaf.self_ty()).filter(|&it| self.is_in_trait(it) && self.is_local(it)) {
            let (method, needed) = (self.member_name(self.owner(opaque)), self.name(needed));
            let text =
                format!("`{method}` does not promise `{needed}`, which `{}` needs", self.name_seen_from(item, opaque));
            return Some(Remark::new(text, self.item_span(opaque)));
        }
        let function = written_parts(goal.self_ty()).find(|it| matches!(it.kind(), Kind::FnDef(_)))?.def()?;
        let header = (goal != leaf && self.is_local(function)).then(|| self.source.header(function))??;
        let lacking = leaf.self_ty().erase_regions();
        let holds_it = |ty: Ty| written_parts(ty.erase_regions()).any(|it| it == lacking);
        let mut inputs = self.program.signature(function).inputs.into_iter().zip(header.inputs);
        let input = inputs.find(|&(ty, _)| holds_it(ty)).map(|(_, written)| written);
        let range = input.or(header.output).unwrap_or(header.whole);
        let (name, lacking) = (self.member_name(function), self.phrase(lacking));
        let text = format!(
            "`{name}` needs `{lacking}: {}` here, which does not hold, so {}",
            self.name(needed),
            user(function)
        );
        Some(Remark::new(text, Some(Span { path: header.path, range })))
    }

    fn recursive_calls_in(&self, item: DefId, problem: &Problem) -> Vec<Remark> {
        let text = format!("this call makes {} contain itself", self.culprit_title(problem.culprit));
        let Some(view) = self.body_view(item) else { return Vec::new() };
        let calls = view.recursive_calls().into_iter().filter(|&id| !view.is_boxed(id));
        calls.filter_map(|id| Some(Remark::new(&text, Some(view.span(id)?)))).collect()
    }

    /// The opaques that keep something borrowed for no reason.
    fn needless_captures(&self, problem: &Problem, item: DefId) -> Vec<Remark> {
        let blame = |(opaque, lifetimes): (DefId, crate::describe::captures::Params)| {
            let lifetimes = join(lifetimes.iter().map(|&index| self.lifetime_in_prose(self.owner(opaque), index)));
            let user = self.name_seen_from(item, opaque);
            let text = format!(
                "this captures {lifetimes} and does not need to, so `{user}` is left with a borrow; `use<..>` can leave it out"
            );
            Remark::new(text, self.item_span(opaque))
        };
        self.over_capturing(&self.borrowing_opaques(problem, item)).into_iter().map(blame).collect()
    }

    /// The opaques whose captures may be what a problem with lifetimes comes from.
    pub fn borrowing_opaques(&self, problem: &Problem, item: DefId) -> Vec<DefId> {
        match (&problem.kind, problem.culprit.opaque()) {
            (&ProblemKind::UncapturedLifetime { hidden, .. }, _) => self.opaques_held_by(hidden),
            (ProblemKind::LifetimeTooShort { .. } | ProblemKind::CaptureEscapes { .. }, Some(opaque)) => {
                match self.owner(opaque) == item {
                    true => {
                        self.hidden(self.declaration(opaque)).map(|it| self.opaques_held_by(it)).unwrap_or_default()
                    }
                    false => vec![opaque],
                }
            }
            (ProblemKind::Borrow(error), _) => self.opaques_of(&error.carriers, item),
            (ProblemKind::Escape(escape), _) => self.opaques_of(&escape.carriers, item),
            _ => Vec::new(),
        }
    }

    /// An item's own opaque holds a borrow through those in its hidden type, which are among the carriers too.
    fn opaques_of(&self, carriers: &[Carrier], item: DefId) -> Vec<DefId> {
        carriers.iter().filter_map(|it| it.culprit.opaque()).filter(|&opaque| self.owner(opaque) != item).collect()
    }
}

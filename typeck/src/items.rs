//! The problems of an item: those that its passes find, and those that show only across items.

use opaque_solver::{
    DefId, Flags, Gap, ItemKind, Kind, Node, OpaqueOrigin, Predicate, PredicateKind, Site, Ty, limits,
};

use crate::engine::left_to_rustc;
use crate::remap::differ;
use crate::scope::is_alias;
use crate::{BodySummary, Engine, LeakStep, Misuse, Problem, ProblemKind, Via};

impl Problem {
    fn stops_borrow_check(&self, item: DefId) -> bool {
        let ProblemKind::AutoTraitFails { goal, path, .. } = &self.kind else { return false };
        let is_own_future = |ty: Ty| matches!(ty.kind(), Kind::Coroutine(site) if site.owner == item);
        let is_found_later = |step: &LeakStep| is_own_future(step.ty) || matches!(step.via, Via::Forgotten(_));
        !is_own_future(goal.self_ty()) && !path.iter().any(is_found_later)
    }
}

impl Engine<'_> {
    pub(crate) fn find_problems(&self, item: DefId) -> Vec<Problem> {
        let mut problems = self.problems_by_our_rules(item);
        problems.retain(|problem| self.doubt_about(item, problem).is_none());
        problems
    }

    /// As in rustc, a body with a type error has its lifetimes left alone, and what rests on a faulty hidden type is not
    /// looked at.
    pub(crate) fn problems_by_our_rules(&self, item: DefId) -> Vec<Problem> {
        let mut problems: Vec<Problem> =
            self.incompatible_object(item).into_iter().chain(self.faulty_declaration(item)).collect();
        let is_misplaced =
            |it: &Problem| matches!(it.kind, ProblemKind::Misused(Misuse::NotAllowedIn(_) | Misuse::Nested));
        let misuses: Vec<Problem> = self.misuses(item).collect();
        if misuses.iter().any(is_misplaced) {
            return misuses;
        }
        if problems.is_empty() {
            problems = self.problems_past_the_signature(item);
        }
        misuses.into_iter().chain(problems).collect()
    }

    fn problems_past_the_signature(&self, item: DefId) -> Vec<Problem> {
        let mut problems = Vec::new();
        problems.extend(self.first_pass(item).iter().flat_map(|first| &first.problems).map(|it| self.as_reported(it)));
        // What another body's future lacks is a type error to rustc.
        let leaks = self.leak_problems(item);
        if problems.is_empty() && !leaks.iter().any(|it| it.stops_borrow_check(item)) {
            problems = self.lifetime_problems(item);
        }
        let is_about_a_use = |it: &Problem| !self.definable(item).iter().any(|&opaque| it.culprit == opaque.into());
        if problems.is_empty() {
            problems.extend(self.definable(item).into_iter().filter_map(|opaque| self.fault_as_definer(item, opaque)));
        }
        if problems.is_empty() {
            problems.extend(self.program.declared_opaques(item).iter().filter_map(|&it| self.fault_of_opaque(it)));
        }
        if problems.iter().all(|it| {
            is_about_a_use(it)
                || matches!(it.kind, ProblemKind::Borrow(_) | ProblemKind::Escape(_) | ProblemKind::Place(_))
        }) {
            problems.extend(leaks);
        }
        if problems.is_empty() {
            problems.extend(self.broken_promise(item).into_iter().chain(self.overlap(item)));
        }
        problems
    }

    /// The problems of the second pass and of the borrow check.
    fn lifetime_problems(&self, item: DefId) -> Vec<Problem> {
        if !self.is_whole(item) || self.first_pass(item).is_none_or(|first| first.has_type_errors) {
            return Vec::new();
        }
        let is_sound = self.is_sound(item);
        let (second, None) = limits::observed(|| self.second_pass(item)) else { return Vec::new() };
        let mut problems = second.problems.clone();
        let of_borrows = self.borrow_check(item).map(|it| it.problems.clone()).unwrap_or_default();
        // A lifetime that is too short for the bounds is the one error, though no name could be found for it either.
        if of_borrows.iter().any(|it| matches!(it.kind, ProblemKind::Escape(_))) {
            problems.retain(|it| !matches!(it.kind, ProblemKind::UncapturedLifetime { .. }));
        }
        // What is not understood may be `Copy`, or may never run.
        problems.extend(of_borrows.into_iter().filter(|it| is_sound || !matches!(it.kind, ProblemKind::Place(_))));
        if !self.knows_assumptions(item) {
            problems.retain(|it| matches!(it.kind, ProblemKind::Borrow(_) | ProblemKind::Place(_)));
        }
        problems
    }

    /// The next solver relates an opaque by a goal. Only a coercion proves that at once, and calls it a mismatch.
    fn as_reported(&self, problem: &Problem) -> Problem {
        match (&problem.kind, problem.site.node) {
            (&ProblemKind::Mismatch { expected, found, outside_defining_scope: false }, Node::Pat(_))
                if self.rules.defers_alias_relate() && expected.is_alias() =>
            {
                let goal = Predicate::new(PredicateKind::AliasRelate, [expected, found]);
                Problem { kind: ProblemKind::UnmetBound { goal, leaf: goal }, ..problem.clone() }
            }
            _ => problem.clone(),
        }
    }

    pub(crate) fn find_why_skipped(&self, owner: DefId) -> Option<Gap> {
        let in_declaration = || self.error_in_declaration(owner).then_some(Node::Item);
        let Some(first) = self.first_pass(owner) else { return left_to_rustc(owner, in_declaration) };
        if !self.is_whole(owner) {
            return Some(Gap::new("it has a syntax error", Site::item(owner)));
        }
        let own = first.checked.gaps.iter().copied().find(|gap| !first.reported.contains(gap));
        let own = own.or_else(|| self.withheld_problem(owner));
        if own.is_some() || !first.problems.is_empty() {
            return own;
        }
        // The bounds of an alias are checked with the alias, which has no body to count.
        let aliases = self.definable(owner).into_iter().filter_map(|opaque| self.program.item(opaque).parent);
        let limit = [owner].into_iter().chain(aliases).find_map(|item| limits::tracked(|| self.problems(item)).1);
        let rejected = || {
            let of_form = || self.first_invalid_node(owner, &first.tree);
            in_declaration().or_else(of_form).or_else(|| self.borrow_check(owner)?.left_to_rustc.first().copied())
        };
        limit.or_else(|| self.unproved_assumption(owner, &first)).or_else(|| left_to_rustc(owner, rejected))
    }

    pub(crate) fn is_whole(&self, body: DefId) -> bool {
        !self.program.has_syntax_errors(body)
    }

    pub(crate) fn is_sound(&self, body: DefId) -> bool {
        self.is_whole(body) && matches!(*self.summary(body), BodySummary { first_gap: None, has_problems: false, .. })
    }

    fn fault_as_definer(&self, item: DefId, opaque: DefId) -> Option<Problem> {
        if !is_alias(self.program, opaque) || !self.is_sound(item) || !self.program.has_body(item) {
            return None;
        }
        let definitions = self.definitions(opaque);
        let Some(position) = definitions.iter().position(|&(body, _)| body == item) else {
            let kind = ProblemKind::ItemDoesNotConstrain;
            return self.rules.definers_must_constrain().then_some(Problem::new(Site::item(item), opaque, kind));
        };
        let own = definitions[position].1;
        let (_, first) = definitions[..position].iter().find(|&&(body, _)| self.is_sound(body))?;
        let are_exact = !Ty::tuple([own.hidden, first.hidden]).has(Flags::ERASED | Flags::UNKNOWN | Flags::CLOSURE);
        let differ_in_lifetimes =
            own.hidden != first.hidden && own.hidden.erase_regions() == first.hidden.erase_regions();
        let kind = ProblemKind::ConflictingUses { ty: own.hidden, previous: first.hidden, previous_site: first.site };
        (differ(own.hidden, first.hidden) || (are_exact && differ_in_lifetimes))
            .then_some(Problem::new(own.site, opaque, kind))
    }

    fn fault_of_opaque(&self, opaque: DefId) -> Option<Problem> {
        let kind = if self.is_unconstrained(opaque) {
            ProblemKind::Unconstrained
        } else if self.program.opaque(opaque).origin != OpaqueOrigin::AsyncFn && self.contains_itself(opaque) {
            ProblemKind::Recursive
        } else {
            return None;
        };
        Some(Problem::new(Site::item(opaque), opaque, kind))
    }

    /// A definer that must define the opaque, and does not, is told so itself.
    fn is_unconstrained(&self, opaque: DefId) -> bool {
        let definers = self.definers(opaque);
        is_alias(self.program, opaque)
            && (definers.is_empty() || !self.rules.definers_must_constrain())
            && definers.iter().all(|&body| self.is_sound(body))
            && self.definitions(opaque).is_empty()
            && self.program.missing_impls(self.program.item(opaque).krate).is_none()
    }

    fn contains_itself(&self, opaque: DefId) -> bool {
        let krate = self.program.item(opaque).krate;
        let mut reached: Vec<DefId> = Vec::new();
        let mut pending = vec![opaque];
        while let Some(outer) = pending.pop() {
            self.hidden_type(outer).ty.visit(Flags::OPAQUE, |part| match part.kind() {
                Kind::Opaque(def) if !reached.contains(&def) && self.program.item(def).krate == krate => {
                    reached.push(def);
                    pending.push(def);
                }
                _ => {}
            });
        }
        reached.contains(&opaque)
    }

    /// An impl for an opaque is compared with the others of its trait. Of two such impls, the later is reported.
    fn overlap(&self, item: DefId) -> Option<Problem> {
        let program = self.program;
        let header = (program.item(item).kind == ItemKind::Impl).then(|| program.impl_header(item))?;
        let (trait_def, opaque) = (header.trait_def?, self.opaque_in_header(item)?);
        let scope = program.impl_scope(item);
        let impls = program.trait_impls(scope, trait_def, None);
        let position = impls.iter().position(|&def| def == item)?;
        let mut others = impls.iter().enumerate().filter(|&(at, &def)| {
            let is_understood = !program.impl_header(def).args.has(Flags::UNKNOWN) && !header.args.has(Flags::UNKNOWN);
            is_understood && (at < position || (at > position && self.opaque_in_header(def).is_none()))
        });
        let (_, &other) = others.find(|&(_, &other)| self.cx().impls_may_overlap(scope, item, other))?;
        Some(Problem::new(Site::item(item), opaque, ProblemKind::OverlappingImpls { other }))
    }

    fn opaque_in_header(&self, impl_def: DefId) -> Option<DefId> {
        let written = Ty::new(Kind::Tuple, self.program.impl_header(impl_def).args);
        self.normalized(written, impl_def).unwrap_or(written).find_opaque(|_| true)
    }
}

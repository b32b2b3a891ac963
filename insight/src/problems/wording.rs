//! The words for each kind of problem, and rustc's code for it.

use opaque_solver::{DefId, Flags, Kind, Lang, Node, Predicate, PredicateKind, Region, Site, Ty};
use opaque_typeck::{ClosureFault, Culprit, LeakStep, Misuse, Operation, Problem, ProblemKind, Via};

use crate::analysis::Analysis;
use crate::terms::{ELIDED, param_index, parts};
use crate::{Remark, Solver, Span};

const ANNOTATIONS_NEEDED: &str = "type annotations needed";

#[derive(Default)]
pub(crate) struct Wording {
    pub(crate) code: Option<&'static str>,
    /// What is wrong, close to rustc's words.
    pub(super) headline: String,
    /// What the opaque has to do with it. Empty when the headline says so.
    pub(super) cause: String,
    pub(crate) needs_annotation: bool,
    pub(super) label: Option<String>,
    pub(crate) notes: Vec<Remark>,
}

impl Wording {
    pub(super) fn new(code: impl Into<Option<&'static str>>, headline: impl Into<String>) -> Wording {
        Wording { code: code.into(), headline: headline.into(), ..Wording::default() }
    }

    fn ambiguity(code: &'static str, cause: String) -> Wording {
        Wording { needs_annotation: true, ..Wording::new(code, ANNOTATIONS_NEEDED).because(cause) }
            .label(ANNOTATIONS_NEEDED)
    }

    pub(super) fn because(self, cause: impl Into<String>) -> Wording {
        Wording { cause: cause.into(), ..self }
    }

    pub(super) fn label(self, label: impl Into<String>) -> Wording {
        Wording { label: Some(label.into()), ..self }
    }

    pub(super) fn note(mut self, text: impl Into<String>, span: Option<Span>) -> Wording {
        self.notes.push(Remark::new(text, span));
        self
    }

    pub(crate) fn message(&self) -> String {
        if self.cause.is_empty() { self.headline.clone() } else { format!("{}: {}", self.headline, self.cause) }
    }
}

impl Analysis<'_> {
    pub fn problem_span(&self, problem: &Problem) -> Option<Span> {
        let written =
            |&site: &Site| self.source.focus(site).filter(|it| !it.is_generated && !self.source.is_desugared(site));
        if let Some(place) = problem.annotation_sites.iter().find_map(written) {
            return Some(place.into());
        }
        match (&problem.kind, problem.site.node) {
            (_, Node::Item) => self.item_span(problem.site.owner),
            (ProblemKind::Unsupported { .. }, _) => self.source.focus(problem.site).map(Span::from),
            (ProblemKind::Borrow(_), _) => self.head(problem.site),
            _ => self.own_span(problem.site),
        }
    }

    /// Where the type that is not inferred was needed, if that is not where it could be written.
    pub(super) fn needed_at(&self, problem: &Problem, span: &Span) -> Option<Remark> {
        let is_elsewhere = |it: &Span| self.line_of(it) != self.line_of(span) || !it.touches(&span.range);
        let needed =
            self.own_span(problem.site).filter(|it| !problem.annotation_sites.is_empty() && is_elsewhere(it))?;
        Some(Remark::new("the type must be known here", self.head(problem.site).or(Some(needed))))
    }

    /// An attribute macro rewrites a whole item, so what it adds to a function is put on that function's name.
    fn own_span(&self, site: Site) -> Option<Span> {
        let place = self.source.locate(site)?;
        let block =
            self.source.header(site.owner).filter(|header| header.path == place.path).and_then(|header| header.block);
        let is_outside = place.is_generated && block.is_some_and(|block| !block.contains(&place.range.start));
        if is_outside { self.item_span(site.owner) } else { Some(place.into()) }
    }

    pub(crate) fn wording(&self, problem: &Problem, item: DefId, solver: Solver) -> Wording {
        let wording = self.wording_of_kind(problem, item);
        let is_forgotten = |path: &[LeakStep]| path.last().is_some_and(|step| matches!(step.via, Via::Forgotten(_)));
        let as_a_goal = match &problem.kind {
            ProblemKind::NotGeneralEnough { .. } if wording.code.is_some() => Some("E0271"),
            ProblemKind::NotGeneralEnough { .. } => Some("E0277"),
            ProblemKind::AutoTraitFails { path, .. } if is_forgotten(path) => Some("E0277"),
            _ => None,
        };
        Wording {
            code: as_a_goal.filter(|_| self.rules(solver, item).leak_check_fails_goals()).or(wording.code),
            ..wording
        }
    }

    fn wording_of_kind(&self, problem: &Problem, item: DefId) -> Wording {
        let (culprit, opaque) = (problem.culprit, problem.culprit.def());
        let who = self.culprit_title(culprit);
        match &problem.kind {
            ProblemKind::UnknownType { .. } | ProblemKind::AmbiguousGoal { .. } if culprit.opaque().is_none() => {
                let cause = match self.has_question_mark(culprit) {
                    true => format!("{who} has no return type, and `?` converts an error to any type"),
                    false => format!("nothing says in full what {who} gives"),
                };
                Wording::ambiguity(ambiguity_code(&problem.kind), cause)
            }
            ProblemKind::TypedTooLate { stored_at } => {
                Wording::ambiguity("E0282", format!("this holds {who}, which is put into it only after it is used"))
                    .note("only this decides the type, which cannot be written down", self.head(*stored_at))
                    .note("store the value before using it, or box it and name the `dyn` type", None)
            }
            ProblemKind::UnknownType { ty } if ty.is_general_var() || ty.def() == Some(opaque) => {
                Wording::ambiguity("E0282", format!("the hidden type of {who} is not known here"))
            }
            ProblemKind::UnknownType { ty } => {
                let cause =
                    format!("cannot infer all of `{}`, which involves the hidden type of {who}", self.phrase(*ty));
                Wording::ambiguity("E0282", cause)
            }
            ProblemKind::AmbiguousGoal { goal } => {
                let text = self.goal(self.simplified(*goal, item));
                let cause = match goal.self_ty().is_general_var() {
                    true => format!("cannot settle `{text}` while the hidden type of {who} is not known"),
                    false => format!("cannot settle `{text}`, which involves the hidden type of {who}"),
                };
                Wording::ambiguity(ambiguity_code(&problem.kind), cause)
            }
            ProblemKind::AutoTraitCycle { goal, in_defining_scope } => {
                self.auto_trait_cycle(opaque, *goal, *in_defining_scope)
            }
            ProblemKind::UnmetBound { goal, leaf } => {
                self.unmet_bound(culprit, item, self.simplified(*goal, item), self.simplified(*leaf, item))
            }
            ProblemKind::HiddenTypeUnfit { leaf } => Wording::new("E0308", "mismatched types").because(format!(
                "the hidden type of {who} must meet its bounds, and `{}` does not hold",
                self.goal(*leaf)
            )),
            ProblemKind::UnfitClosure { goal, fault } => {
                let (code, headline) = match fault {
                    ClosureFault::Kind => (Some("E0525"), "the closure moves or changes what it captures"),
                    ClosureFault::Lends => (
                        None,
                        "the future of this async closure borrows from the closure, which is then not `Fn` or `FnMut`",
                    ),
                    ClosureFault::Arguments => {
                        (Some("E0631"), "type mismatch in the arguments of a closure or function")
                    }
                    ClosureFault::ArgumentCount => {
                        (Some("E0593"), "a closure or function takes another number of arguments")
                    }
                };
                Wording::new(code, headline).because(format!("{who} needs `{}`", self.goal(*goal)))
            }
            ProblemKind::UnknownImpl { trait_def } => {
                let cause =
                    format!("the bounds of {who} do not say which impl of `{}` is meant", self.name(*trait_def));
                Wording::ambiguity("E0790", cause)
            }
            ProblemKind::WouldContainItself { ty, is_inferred } => {
                Wording::new(if *is_inferred { "E0282" } else { "E0308" }, "cannot resolve opaque type")
                    .because(format!("the hidden type of {who} would contain itself"))
                    .label(format!("this is `{}`", self.phrase(*ty)))
            }
            ProblemKind::UnlistedParameter { param } => {
                Wording::new(None, "`use<..>` must list every type and const parameter in scope")
                    .because(format!("{who} leaves out `{}`", self.phrase(*param)))
            }
            ProblemKind::Misused(misuse) => misused(*misuse),
            ProblemKind::UnlistedLifetime { lifetime } => {
                Wording::new(None, format!("`use<..>` leaves out {}", self.term_in_prose(item, *lifetime)))
                    .because(format!("a bound of {who} names it, so it is captured"))
            }
            ProblemKind::CapturesMoreThanTrait { lifetime, is_promised_static } => {
                let headline =
                    format!("what `{}` returns captures {}", self.name(item), self.term_in_prose(item, *lifetime));
                let promise = if *is_promised_static { "promises `'static`" } else { "leaves that out of `use<..>`" };
                Wording::new(is_promised_static.then_some("E0477"), headline)
                    .because(format!("the trait {promise}"))
                    .note("write the same bound here as in the trait", None)
            }
            ProblemKind::NotDynCompatible { trait_def } => {
                Wording::new("E0038", format!("the trait `{}` is not dyn compatible", self.name(*trait_def)))
                    .because(format!("{who} is another type for each impl"))
                    .note("return a `Box<dyn ..>` instead, or add `where Self: Sized` to the method", None)
            }
            ProblemKind::AutoTraitFails { goal, auto_trait, path, needed_for, .. } => {
                let wording = self.auto_trait_fails(culprit, *goal, *auto_trait, path);
                match needed_for {
                    Some(bound) => self.behind_a_bound(wording, *bound),
                    None => wording,
                }
            }
            ProblemKind::Mismatch { expected, found, outside_defining_scope } => {
                self.mismatch(culprit, item, (*expected, *found), *outside_defining_scope)
            }
            ProblemKind::Unsupported { operation, ty } => self.unsupported(culprit, *operation, *ty),
            ProblemKind::ConflictingUses { ty, previous, previous_site } => {
                let (ty, previous) = self.contrast_in_prose(*ty, *previous);
                Wording::new(None, format!("conflicting hidden types for {who}"))
                    .because(format!("{ty} here, but {previous} in another defining use"))
                    .note(format!("it is defined as {previous} here"), self.span(*previous_site))
            }
            ProblemKind::ConflictingLifetimes { previous_site } => {
                Wording::new(None, format!("conflicting defining uses of {who}"))
                    .because("they differ only in lifetimes, and would give it different hidden types")
                    .note("the other defining use", self.span(*previous_site))
            }
            ProblemKind::HiddenTypeIsSiblingOpaque { other } => {
                Wording::new(None, format!("the hidden type of {who} cannot be {}", self.title(*other)))
                    .because("this item defines both")
                    .note("the other opaque type", self.item_span(*other))
            }
            ProblemKind::Unconstrained => Wording::new(None, "unconstrained opaque type")
                .because(format!("nothing gives {who} a hidden type"))
                .note(format!("its defining scope is {}", self.defining_scope(opaque)), None),
            ProblemKind::ItemDoesNotConstrain => {
                Wording::new(None, format!("`{}` does not constrain {who}", self.member_name(item)))
                    .because("an item that may define it must give it a hidden type")
            }
            ProblemKind::ArgumentIsNoParameter { argument } => {
                Wording::new("E0792", format!("expected a generic parameter, found `{}`", self.phrase(*argument)))
                    .because(format!("a use that defines {who} must have generic parameters as its arguments"))
            }
            ProblemKind::RepeatedArgument { argument } => {
                Wording::new(None, format!("`{}` is used for two arguments", self.phrase(*argument)))
                    .because(format!("a use that defines {who} must have a different parameter for each"))
            }
            ProblemKind::ForeignParameter { param } => {
                let param = self.phrase(*param);
                Wording::new(
                    None,
                    format!("the hidden type of {who} uses `{param}`, which is not one of its parameters"),
                )
            }
            ProblemKind::UncapturedLifetime { hidden, lifetime } => {
                let index = lifetime.and_then(param_index);
                let lifetime = index.map_or("a lifetime".to_owned(), |index| self.lifetime_in_prose(item, index));
                Wording::new("E0700", format!("the hidden type of {who} uses {lifetime}, which it does not capture"))
                    .label(format!("the hidden type is `{}`", self.phrase(*hidden)))
            }
            ProblemKind::LifetimeTooShort { lifetime, must_outlive } => {
                self.too_short(opaque, item, *lifetime, *must_outlive)
            }
            ProblemKind::CaptureEscapes { captured, must_outlive } => {
                self.escape(problem, item, *captured, *must_outlive)
            }
            ProblemKind::Borrow(error) => self.borrow_error(error, item),
            ProblemKind::Escape(escape) => self.lifetime_escapes(escape, item),
            ProblemKind::NotGeneralEnough { goal, asked_by } => self.not_general_enough(culprit, *goal, *asked_by),
            ProblemKind::ReturnUnlikeTrait { expected, found, is_opaque_misplaced } => {
                let is_a_goal = *is_opaque_misplaced && self.rules(self.solver, item).compares_impl_output_by_goal();
                let (expected, found) = self.contrast(*expected, *found);
                let headline = format!("`{}` has an incompatible return type for its trait", self.name(item));
                Wording::new(if is_a_goal { "E0271" } else { "E0053" }, headline)
                    .because(format!("the trait returns `{expected}`, and this impl `{found}`"))
                    .note("an impl may choose a type only where the trait has `impl Trait`", None)
            }
            ProblemKind::ImplForOpaque { trait_def: Some(def) } => {
                Wording::new("E0117", format!("cannot implement `{}` for {who}", self.name(*def)))
                    .because("the trait is another crate's, and an opaque does not count as a type of this one")
            }
            ProblemKind::ImplForOpaque { trait_def: None } => {
                Wording::new("E0118", format!("{who} cannot have an inherent impl"))
                    .note("wrap it in a struct, or implement a trait for it", None)
            }
            ProblemKind::MissingElse { found } => Wording::new("E0317", "`if` may be missing an `else`")
                .because(format!("without one it gives `()`, and {who} needs `{}`", self.phrase(*found))),
            ProblemKind::Recursive => Wording::new("E0720", "cannot resolve opaque type")
                .because(format!("the hidden type of {who} contains itself")),
            ProblemKind::RecursiveFuture => Wording::new("E0733", "recursion in async code needs boxing")
                .because(format!("{who} would contain itself"))
                .note("wrap the recursive call in `Box::pin`", None),
            ProblemKind::Overflow { goal } => {
                Wording::new("E0275", format!("overflow evaluating `{}`", self.goal(*goal)))
                    .because(format!("the goal involves {who}, and goes past the solver's limit"))
            }
            ProblemKind::OverlappingImpls { other } => {
                Wording::new("E0119", format!("conflicting implementations of `{}`", self.implemented(item)))
                    .because(format!("{who} may hide any type, so the impls may overlap"))
                    .note(format!("the other is `{}`", self.impl_header(*other)), self.openable_span(*other))
            }
        }
    }

    fn implemented(&self, impl_def: DefId) -> String {
        let header = self.program.impl_header(impl_def);
        header.trait_def.map_or_else(|| self.phrase(header.args[0]), |def| self.name(def))
    }

    fn unmet_bound(&self, culprit: Culprit, item: DefId, goal: Predicate, leaf: Predicate) -> Wording {
        let who = self.culprit_title(culprit);
        if self.is_early_return(leaf) {
            let headline = format!("`?` cannot be used here, where the result is `{}`", self.phrase(leaf.self_ty()));
            return Wording::new("E0277", headline)
                .because(format!("it returns from {who}, which must give a `Result` or an `Option` that fits"));
        }
        let wording = match leaf.kind {
            PredicateKind::Trait(_) => {
                Wording::new("E0277", format!("the trait bound `{}` is not satisfied", self.goal(leaf)))
            }
            _ => Wording::new("E0271", format!("type mismatch resolving `{}`", self.goal(leaf))),
        };
        let Some(opaque) = culprit.opaque() else {
            let wording = wording.because(format!("it involves {who}"));
            return if goal == leaf {
                wording
            } else {
                wording.note(format!("it is needed for `{}`", self.goal(goal)), None)
            };
        };
        let is_asked_of_opaque = parts(&leaf.args, Flags::ALIAS).any(|part| part.def() == Some(opaque));
        let is_its_bound = self.program.item_bounds(opaque).iter().any(|bound| bound.kind == goal.kind);
        let is_required_by_owner = || {
            !self.engine(item).definable(item).contains(&opaque)
                && self.program.predicates(self.owner(opaque)).iter().any(|clause| clause.kind == goal.kind)
        };
        let wording = wording.because(match (is_asked_of_opaque, is_its_bound) {
            (true, _) => format!("only the declared bounds of {who} are known here"),
            _ if is_required_by_owner() => format!("{who} can be made only where that holds"),
            (false, true) => format!("the hidden type of {who} must meet its bounds"),
            (false, false) => format!("it involves the hidden type of {who}"),
        });
        if goal != leaf {
            wording.note(format!("it is needed for `{}`", self.goal(goal)), None)
        } else if is_its_bound && goal.self_ty() == Ty::unit() {
            wording.note("a body that gives no value, or never returns, has the hidden type `()`", None)
        } else {
            wording
        }
    }

    fn is_early_return(&self, goal: Predicate) -> bool {
        let from_residual =
            self.program.lang_item(Lang::FromResidualMethod).and_then(|it| self.program.item(it).parent);
        from_residual.map(PredicateKind::Trait) == Some(goal.kind)
    }

    fn has_question_mark(&self, culprit: Culprit) -> bool {
        let (Culprit::Async(site), Some(view)) = (culprit, self.body_view(culprit.def())) else { return false };
        view.expr_at(site).is_some_and(|block| view.within(block).any(|id| view.tried(id).is_some()))
    }

    /// With the value of each associated type that has one, as a user would write it.
    fn simplified(&self, goal: Predicate, item: DefId) -> Predicate {
        let value_of = |part: Ty| {
            let is_closed = !part.has(Flags::VAR) && part.binders_needed() == 0;
            let is_associated = matches!(part.kind(), Kind::Projection(def) if !self.is_opaque(def));
            (is_closed && is_associated).then(|| self.engine(item).reveal(part, item)).flatten()
        };
        goal.map(|ty| ty.replace(Flags::PROJECTION, &mut |part| value_of(part)))
    }

    fn mismatch(&self, culprit: Culprit, item: DefId, (expected, found): (Ty, Ty), is_outside_scope: bool) -> Wording {
        let (opaque, who) = (culprit.def(), self.culprit_title(culprit));
        let is_a_value = self.engine(item).culprit_in(Ty::tuple([expected, found])).is_some();
        let is_written = parts(&[expected, found], Flags::ALIAS).any(|part| part.def() == Some(opaque));
        let are_both_opaque = [expected, found].into_iter().all(|ty| !self.opaques_in(ty).is_empty());
        let (expected, found) = self.contrast_in_prose(expected, found);
        let types = format!("expected {expected}, found {found}");
        let wording = Wording::new("E0308", "mismatched types").label(types.clone());
        if culprit.opaque().is_none() {
            return wording.because(match is_a_value {
                true => format!("{types}; each async block and closure is a type of its own"),
                false => format!("{types}; all that {who} gives must have one type"),
            });
        }
        if is_outside_scope {
            return wording
                .because(format!(
                    "`{}` is outside the defining scope of {who}, so {found} is not {expected} here",
                    self.member_name(item)
                ))
                .note(format!("its defining scope is {}", self.defining_scope(opaque)), None);
        }
        if is_written && !self.engine(item).definable(item).contains(&opaque) {
            let who = if are_both_opaque { "each" } else { "that" };
            return wording.because(format!("{types}; {who} is a type of its own, whatever it hides"));
        }
        wording.because(format!("{types}; {who} can have only one hidden type"))
    }

    fn unsupported(&self, culprit: Culprit, operation: Operation, ty: Ty) -> Wording {
        let is_some_number = ty.is_var() && !ty.is_general_var();
        let ty = self.phrase(ty);
        let (code, headline) = match operation {
            Operation::Method(name) if is_some_number => {
                ("E0689", format!("cannot call `{name}` on the ambiguous type `{ty}`"))
            }
            Operation::Method(name) => ("E0599", format!("no method named `{name}` found for `{ty}`")),
            Operation::AmbiguousMethod(name) => ("E0034", format!("several methods named `{name}` apply to `{ty}`")),
            Operation::Field(name) => ("E0609", format!("no field `{name}` on `{ty}`")),
            Operation::Call => ("E0618", format!("cannot call a value of type `{ty}`")),
            Operation::CallWithArguments(count) => {
                ("E0057", format!("`{ty}` does not take {count} argument{}", if count == 1 { "" } else { "s" }))
            }
            Operation::RangePattern => ("E0029", format!("cannot match `{ty}` against a range")),
            Operation::Index => ("E0608", format!("cannot index into a value of type `{ty}`")),
            Operation::Deref => ("E0614", format!("cannot dereference a value of type `{ty}`")),
            Operation::Unary => ("E0600", format!("cannot apply this unary operator to `{ty}`")),
            Operation::Binary => ("E0369", format!("cannot apply this binary operator to `{ty}`")),
            Operation::CompoundAssign => ("E0368", format!("cannot apply this assignment operator to `{ty}`")),
            Operation::Cast => ("E0605", format!("cannot cast a value of type `{ty}`")),
            Operation::SlicePattern => ("E0529", format!("expected an array or slice, found `{ty}`")),
        };
        let who = self.culprit_title(culprit);
        Wording::new(code, headline).because(match (operation, culprit) {
            (Operation::AmbiguousMethod(_), _) => format!("{who} has more than one trait that offers it"),
            (_, Culprit::Opaque(_)) => format!("only the declared bounds of {who} are known here"),
            _ => format!("{who} is a future, which gives its value only when it is awaited"),
        })
    }

    fn too_short(&self, opaque: DefId, item: DefId, shorter: Ty, longer: Ty) -> Wording {
        let [what, bound] = [shorter, longer].map(|ty| self.term_in_prose(item, ty));
        self.may_not_live_long_enough(item, shorter, longer)
            .because(format!("{} needs {what} to outlive {bound}", self.title(opaque)))
    }

    fn escape(&self, problem: &Problem, item: DefId, captured: Ty, longer: Ty) -> Wording {
        let [what, bound] = [captured, longer].map(|ty| self.term_in_prose(item, ty));
        self.may_not_live_long_enough(item, captured, longer)
            .because(format!("{} captures {what}, and must outlive {bound} here", self.culprit_title(problem.culprit)))
    }

    fn may_not_live_long_enough(&self, item: DefId, shorter: Ty, longer: Ty) -> Wording {
        let code = match longer.kind() {
            Kind::Region(Region::Param(param)) if param.name.as_str() == ELIDED => "E0311",
            Kind::Region(Region::Static) => "E0310",
            _ => "E0309",
        };
        Wording::new(code, format!("{} may not live long enough", self.term_in_prose(item, shorter)))
    }

    pub(super) fn term_in_prose(&self, item: DefId, ty: Ty) -> String {
        match param_index(ty) {
            Some(index) if ty.is_region() => self.lifetime_in_prose(item, index),
            _ => format!("`{}`", self.phrase(ty)),
        }
    }
}

fn ambiguity_code(kind: &ProblemKind) -> &'static str {
    match kind {
        ProblemKind::AmbiguousGoal { goal } if matches!(goal.kind, PredicateKind::Trait(_)) => "E0283",
        ProblemKind::AmbiguousGoal { .. } => "E0284",
        _ => "E0282",
    }
}

fn misused(misuse: Misuse) -> Wording {
    match misuse {
        Misuse::NotAllowedIn(place) => Wording::new("E0562", format!("`impl Trait` is not allowed in {place}")).note(
            match place.contains("`Fn`") {
                true => "name a type parameter for it, use `AsyncFn` if it is a future, or use a `Box<dyn Trait>`",
                false => "it can stand in a function's parameters and return type; here, name a type parameter or use a `Box<dyn Trait>`",
            },
            None,
        ),
        Misuse::Nested => Wording::new("E0666", "`impl Trait` is not allowed as an argument of another's trait")
            .note("name a type parameter for the inner one", None),
        Misuse::NeedsFeature(feature) => Wording::new("E0658", "`impl Trait` in a type alias is unstable")
            .because(format!("it needs `#![feature({feature})]` and a nightly toolchain")),
        Misuse::CapturesInArgument => Wording::new(None, "`use<..>` is not allowed in a parameter's type")
            .because("that `impl Trait` is a type parameter, which the caller chooses"),
        Misuse::CapturesOutOfOrder => Wording::new(None, "`use<..>` must list lifetimes before types and constants"),
        Misuse::RepeatedCapture => Wording::new(None, "`use<..>` must stand once, and list each parameter once"),
    }
}

//! The words for each kind of problem, and rustc's code for it.

mod auto_traits;
mod awaits;
mod borrows;
mod impl_methods;
mod message;
mod origins;
mod places;

use opaque_solver::{DefId, Flags, Kind, Lang, Predicate, PredicateKind, Region, Ty};
use opaque_typeck::{ClosureFault, Culprit, LeakStep, Misuse, Operation, Problem, ProblemKind, Via};

use self::message::Wording;
use super::unawaited;
use crate::analysis::Analysis;
use crate::body_view::BodyView;
use crate::items::opaques_in;
use crate::print::{self, member_name, phrase};
use crate::terms::{ELIDED, param_index, parts};
use crate::{Solver, definers, prose, spans};

pub(crate) fn of(cx: &Analysis<'_>, problem: &Problem, item: DefId, solver: Solver) -> Wording {
    let wording = match (of_kind(cx, problem, item, solver), unawaited::future(cx, problem, item)) {
        (wording, Some(future)) => awaits::forgotten(cx, wording, future, item),
        (wording, None) => wording,
    };
    let is_forgotten = |path: &[LeakStep]| path.last().is_some_and(|step| matches!(step.via, Via::Forgotten(_)));
    let as_a_goal = match &problem.kind {
        ProblemKind::NotGeneralEnough { .. } if wording.code.is_some() => Some("E0271"),
        ProblemKind::NotGeneralEnough { .. } => Some("E0277"),
        ProblemKind::AutoTraitFails { path, .. } if is_forgotten(path) => Some("E0277"),
        _ => None,
    };
    Wording { code: as_a_goal.filter(|_| cx.rules(solver, item).leak_check_fails_goals()).or(wording.code), ..wording }
}

fn of_kind(cx: &Analysis<'_>, problem: &Problem, item: DefId, solver: Solver) -> Wording {
    let (culprit, opaque) = (problem.culprit, problem.culprit.def());
    let who = prose::culprit(cx, culprit);
    match &problem.kind {
        ProblemKind::UnknownType { .. } | ProblemKind::AmbiguousGoal { .. } if culprit.opaque().is_none() => {
            let cause = match has_question_mark(cx, culprit) {
                true => format!("{who} has no return type, and `?` converts an error to any type"),
                false => format!("nothing says in full what {who} gives"),
            };
            Wording::ambiguity(ambiguity_code(&problem.kind), cause)
        }
        ProblemKind::TypedTooLate { stored_at } => {
            Wording::ambiguity("E0282", format!("this holds {who}, which is put into it only after it is used"))
                .note("only this decides the type, which cannot be written down", spans::head(cx, *stored_at))
                .note("store the value before using it, or box it and name the `dyn` type", None)
        }
        ProblemKind::UnknownType { ty } if ty.is_general_var() || ty.def() == Some(opaque) => {
            Wording::ambiguity("E0282", format!("the hidden type of {who} is not known here"))
        }
        ProblemKind::UnknownType { ty } => {
            let cause = format!("cannot infer all of `{}`, which involves the hidden type of {who}", phrase(cx, *ty));
            Wording::ambiguity("E0282", cause)
        }
        ProblemKind::AmbiguousGoal { goal } => {
            let text = print::goal(cx, simplified(cx, *goal, item));
            let cause = match goal.self_ty().is_general_var() {
                true => format!("cannot settle `{text}` while the hidden type of {who} is not known"),
                false => format!("cannot settle `{text}`, which involves the hidden type of {who}"),
            };
            Wording::ambiguity(ambiguity_code(&problem.kind), cause)
        }
        ProblemKind::AutoTraitCycle { goal, in_defining_scope } => {
            auto_traits::cycle(cx, opaque, *goal, *in_defining_scope)
        }
        ProblemKind::UnmetBound { goal, leaf } => {
            unmet_bound(cx, culprit, item, simplified(cx, *goal, item), simplified(cx, *leaf, item))
        }
        ProblemKind::HiddenTypeUnfit { leaf } => Wording::new("E0308", "mismatched types").because(format!(
            "the hidden type of {who} must meet its bounds, and `{}` does not hold",
            print::goal(cx, *leaf)
        )),
        ProblemKind::UnfitClosure { goal, fault } => {
            let (code, headline) = match fault {
                ClosureFault::Kind => (Some("E0525"), "the closure moves or changes what it captures"),
                ClosureFault::Lends => (
                    None,
                    "the future of this async closure borrows from the closure, which is then not `Fn` or `FnMut`",
                ),
                ClosureFault::Arguments => (Some("E0631"), "type mismatch in the arguments of a closure or function"),
                ClosureFault::ArgumentCount => {
                    (Some("E0593"), "a closure or function takes another number of arguments")
                }
            };
            let goal = print::goal(cx, *goal);
            Wording::new(code, headline).because(match culprit {
                Culprit::Opaque(_) => format!("{who} needs `{goal}`"),
                _ => format!("`{goal}` is needed here"),
            })
        }
        ProblemKind::UninferredParameter { param, bound } => {
            let (function, param) = (member_name(cx, cx.owner(opaque)), phrase(cx, *param));
            let bound = bound.map(|def| format!(", and many types are `{}`", cx.name(def))).unwrap_or_default();
            let cause = format!("nothing says what `{param}` is in this call of `{function}`{bound}");
            Wording::ambiguity(if bound.is_empty() { "E0282" } else { "E0283" }, cause).note(
                format!("name it, as in `{}::<..>(..)`, or give the result a type", cx.name(cx.owner(opaque))),
                None,
            )
        }
        ProblemKind::AwaitOutsideAsync { closure } => awaits::outside_async(cx, *closure, item),
        ProblemKind::JumpOutOfAsync => Wording::new("E0267", "`break` and `continue` cannot leave async code")
            .because(format!("{who} runs when it is polled, not as a part of the loop around it"))
            .note("`return` a value from it, and decide where it is awaited", None),
        ProblemKind::NotAFuture { ty, is_awaited } => awaits::not_a_future(cx, *ty, *is_awaited),
        ProblemKind::TooDeep { auto_trait, depth, limit, chain } => {
            awaits::too_deep(cx, &who, *auto_trait, (*depth, *limit), chain)
        }
        ProblemKind::SignatureUnlikeTrait(unlikeness) => impl_methods::unlike(cx, item, *unlikeness, solver),
        ProblemKind::Place(error) => places::error(cx, error, culprit),
        ProblemKind::UnknownImpl { trait_def } => {
            let cause = format!("the bounds of {who} do not say which impl of `{}` is meant", cx.name(*trait_def));
            Wording::ambiguity("E0790", cause)
        }
        ProblemKind::WouldContainItself { ty, is_inferred } => {
            Wording::new(if *is_inferred { "E0282" } else { "E0308" }, "cannot resolve opaque type")
                .because(format!("the hidden type of {who} would contain itself"))
                .label(format!("this is `{}`", phrase(cx, *ty)))
        }
        ProblemKind::UnlistedParameter { param } => {
            Wording::new(None, "`use<..>` must list every type and const parameter in scope")
                .because(format!("{who} leaves out `{}`", phrase(cx, *param)))
        }
        ProblemKind::Misused(misuse) => misused(*misuse),
        ProblemKind::UnlistedLifetime { lifetime } => {
            Wording::new(None, format!("`use<..>` leaves out {}", prose::term(cx, item, *lifetime)))
                .because(format!("a bound of {who} names it, so it is captured"))
        }
        ProblemKind::CapturesMoreThanTrait { lifetime, is_promised_static } => {
            let headline = format!("what `{}` returns captures {}", cx.name(item), prose::term(cx, item, *lifetime));
            let promise = if *is_promised_static { "promises `'static`" } else { "leaves that out of `use<..>`" };
            Wording::new(is_promised_static.then_some("E0477"), headline)
                .because(format!("the trait {promise}"))
                .note("write the same bound here as in the trait", None)
        }
        ProblemKind::NotDynCompatible { trait_def } if culprit.opaque().is_none() => {
            Wording::new("E0038", format!("the trait `{}` is not dyn compatible", cx.name(*trait_def)))
                .because("the future of an async callback is another type for each")
                .note("use `dyn Fn(..) -> Pin<Box<dyn Future<Output = ..>>>`, or a type parameter", None)
        }
        ProblemKind::NotDynCompatible { trait_def } => {
            let advice = match unawaited::is_future(cx, cx.identity(opaque), cx.owner(opaque)) {
                true => {
                    "return a `Pin<Box<dyn Future<Output = ..>>>`, as `#[async_trait]` does, or use a type parameter or an enum"
                }
                false => "return a `Box<dyn ..>` instead, or add `where Self: Sized` to the method",
            };
            Wording::new("E0038", format!("the trait `{}` is not dyn compatible", cx.name(*trait_def)))
                .because(format!("{who} is another type for each impl"))
                .note(advice, None)
        }
        ProblemKind::AutoTraitFails { goal, auto_trait, path, needed_for, .. } => {
            let wording = auto_traits::fails(cx, culprit, *goal, *auto_trait, path);
            match needed_for {
                Some(bound) => auto_traits::behind_a_bound(cx, wording, *bound),
                None => wording,
            }
        }
        ProblemKind::Mismatch { expected, found, outside_defining_scope } => {
            mismatch(cx, culprit, item, (*expected, *found), *outside_defining_scope)
        }
        ProblemKind::Unsupported { operation, ty } => unsupported(cx, culprit, *operation, *ty),
        ProblemKind::ConflictingUses { ty, previous, previous_site } => {
            let (ty, previous) = origins::contrast(cx, *ty, *previous);
            Wording::new(None, format!("conflicting hidden types for {who}"))
                .because(format!("{ty} here, but {previous} in another defining use"))
                .note(format!("it is defined as {previous} here"), cx.span(*previous_site))
        }
        ProblemKind::ConflictingLifetimes { previous_site } => {
            Wording::new(None, format!("conflicting defining uses of {who}"))
                .because("they differ only in lifetimes, and would give it different hidden types")
                .note("the other defining use", cx.span(*previous_site))
        }
        ProblemKind::HiddenTypeIsSiblingOpaque { other } => {
            Wording::new(None, format!("the hidden type of {who} cannot be {}", prose::opaque(cx, *other)))
                .because("this item defines both")
                .note("the other opaque type", cx.item_span(*other))
        }
        ProblemKind::Unconstrained => Wording::new(None, "unconstrained opaque type")
            .because(format!("nothing gives {who} a hidden type"))
            .note(format!("its defining scope is {}", definers::scope(cx, opaque)), None),
        ProblemKind::ItemDoesNotConstrain => {
            Wording::new(None, format!("`{}` does not constrain {who}", member_name(cx, item)))
                .because("an item that may define it must give it a hidden type")
        }
        ProblemKind::ArgumentIsNoParameter { argument } => {
            Wording::new("E0792", format!("expected a generic parameter, found `{}`", phrase(cx, *argument)))
                .because(format!("a use that defines {who} must have generic parameters as its arguments"))
        }
        ProblemKind::RepeatedArgument { argument } => {
            Wording::new(None, format!("`{}` is used for two arguments", phrase(cx, *argument)))
                .because(format!("a use that defines {who} must have a different parameter for each"))
        }
        ProblemKind::ForeignParameter { param } => {
            let param = phrase(cx, *param);
            Wording::new(None, format!("the hidden type of {who} uses `{param}`, which is not one of its parameters"))
        }
        ProblemKind::UncapturedLifetime { hidden, lifetime } => {
            let index = lifetime.and_then(param_index);
            let lifetime = index.map_or("a lifetime".to_owned(), |index| prose::lifetime(cx, item, index));
            Wording::new("E0700", format!("the hidden type of {who} uses {lifetime}, which it does not capture"))
                .label(format!("the hidden type is `{}`", phrase(cx, *hidden)))
        }
        ProblemKind::LifetimeTooShort { lifetime, must_outlive } => {
            too_short(cx, opaque, item, *lifetime, *must_outlive)
        }
        ProblemKind::CaptureEscapes { captured, must_outlive } => escape(cx, problem, item, *captured, *must_outlive),
        ProblemKind::Borrow(error) => borrows::error(cx, error, item),
        ProblemKind::Escape(escape) => borrows::escape(cx, escape, item),
        ProblemKind::NotGeneralEnough { goal, asked_by } => borrows::not_general_enough(cx, culprit, *goal, *asked_by),
        ProblemKind::ReturnUnlikeTrait { expected, found, is_opaque_misplaced } => {
            let is_a_goal = *is_opaque_misplaced && cx.rules(solver, item).compares_impl_output_by_goal();
            let (expected, found) = print::contrast(cx, *expected, *found);
            let headline = format!("`{}` has an incompatible return type for its trait", cx.name(item));
            Wording::new(if is_a_goal { "E0271" } else { "E0053" }, headline)
                .because(format!("the trait returns `{expected}`, and this impl `{found}`"))
                .note("an impl may choose a type only where the trait has `impl Trait`", impl_methods::output(cx, item))
        }
        ProblemKind::ImplForOpaque { trait_def: Some(def) } => {
            Wording::new("E0117", format!("cannot implement `{}` for {who}", cx.name(*def)))
                .because("the trait is another crate's, and an opaque does not count as a type of this one")
        }
        ProblemKind::ImplForOpaque { trait_def: None } => {
            Wording::new("E0118", format!("{who} cannot have an inherent impl"))
                .note("wrap it in a struct, or implement a trait for it", None)
        }
        ProblemKind::MissingElse { found } => Wording::new("E0317", "`if` may be missing an `else`")
            .because(format!("without one it gives `()`, and {who} needs `{}`", phrase(cx, *found))),
        ProblemKind::Recursive => Wording::new("E0720", "cannot resolve opaque type")
            .because(format!("the hidden type of {who} contains itself")),
        ProblemKind::RecursiveFuture { through } => {
            let wording = Wording::new("E0733", "recursion in async code needs boxing");
            let wording = through.iter().rev().fold(wording, |wording, &other| {
                wording.note(format!("the cycle goes through `{}`", member_name(cx, other)), spans::openable(cx, other))
            });
            wording.because(format!("{who} would contain itself")).note("wrap the recursive call in `Box::pin`", None)
        }
        ProblemKind::Overflow { goal } => {
            Wording::new("E0275", format!("overflow evaluating `{}`", print::goal(cx, *goal)))
                .because(format!("the goal involves {who}, and goes past the solver's limit"))
        }
        ProblemKind::OverlappingImpls { other } => {
            Wording::new("E0119", format!("conflicting implementations of `{}`", implemented(cx, item)))
                .because(format!("{who} may hide any type, so the impls may overlap"))
                .note(format!("the other is `{}`", print::impl_header(cx, *other)), spans::openable(cx, *other))
        }
    }
}

fn implemented(cx: &Analysis<'_>, impl_def: DefId) -> String {
    let header = cx.program.impl_header(impl_def);
    header.trait_def.map_or_else(|| phrase(cx, header.args[0]), |def| cx.name(def))
}

fn unmet_bound(cx: &Analysis<'_>, culprit: Culprit, item: DefId, goal: Predicate, leaf: Predicate) -> Wording {
    let who = prose::culprit(cx, culprit);
    if is_early_return(cx, leaf) {
        let headline = format!("`?` cannot be used here, where the result is `{}`", phrase(cx, leaf.self_ty()));
        return Wording::new("E0277", headline)
            .because(format!("it returns from {who}, which must give a `Result` or an `Option` that fits"));
    }
    let wording = match leaf.kind {
        PredicateKind::Trait(_) => {
            Wording::new("E0277", format!("the trait bound `{}` is not satisfied", print::goal(cx, leaf)))
        }
        _ => Wording::new("E0271", format!("type mismatch resolving `{}`", print::goal(cx, leaf))),
    };
    let Some(opaque) = culprit.opaque() else {
        let wording = wording.because(format!("it involves {who}"));
        return if goal == leaf {
            wording
        } else {
            wording.note(format!("it is needed for `{}`", print::goal(cx, goal)), None)
        };
    };
    let is_asked_of_opaque = parts(&leaf.args, Flags::ALIAS).any(|part| part.def() == Some(opaque));
    let is_its_bound = cx.program.item_bounds(opaque).iter().any(|bound| bound.kind == goal.kind);
    let is_required_by_owner = || {
        !cx.engine(item).definable(item).contains(&opaque)
            && cx.program.predicates(cx.owner(opaque)).iter().any(|clause| clause.kind == goal.kind)
    };
    let wording = wording.because(match (is_asked_of_opaque, is_its_bound) {
        (true, _) => format!("only the declared bounds of {who} are known here"),
        _ if is_required_by_owner() => format!("{who} can be made only where that holds"),
        (false, true) => format!("the hidden type of {who} must meet its bounds"),
        (false, false) => format!("it involves the hidden type of {who}"),
    });
    if goal != leaf {
        wording.note(format!("it is needed for `{}`", print::goal(cx, goal)), None)
    } else if is_its_bound && goal.self_ty() == Ty::unit() {
        wording.note("a body that gives no value, or never returns, has the hidden type `()`", None)
    } else {
        wording
    }
}

fn is_early_return(cx: &Analysis<'_>, goal: Predicate) -> bool {
    let from_residual = cx.program.lang_item(Lang::FromResidualMethod).and_then(|it| cx.program.item(it).parent);
    from_residual.map(PredicateKind::Trait) == Some(goal.kind)
}

fn has_question_mark(cx: &Analysis<'_>, culprit: Culprit) -> bool {
    let (Culprit::Async(site), Some(view)) = (culprit, BodyView::of(cx, culprit.def())) else { return false };
    view.expr_at(site).is_some_and(|block| view.within(block).any(|id| view.tried(id).is_some()))
}

/// With the value of each associated type that has one, as a user would write it.
fn simplified(cx: &Analysis<'_>, goal: Predicate, item: DefId) -> Predicate {
    let value_of = |part: Ty| {
        let is_closed = !part.has(Flags::VAR) && part.binders_needed() == 0;
        let is_associated = matches!(part.kind(), Kind::Projection(def) if !cx.is_opaque(def));
        (is_closed && is_associated).then(|| cx.engine(item).reveal(part, item)).flatten()
    };
    goal.map(|ty| ty.replace(Flags::PROJECTION, &mut |part| value_of(part)))
}

fn mismatch(
    cx: &Analysis<'_>,
    culprit: Culprit,
    item: DefId,
    (expected, found): (Ty, Ty),
    is_outside_scope: bool,
) -> Wording {
    let (opaque, who) = (culprit.def(), prose::culprit(cx, culprit));
    let is_a_value = cx.engine(item).culprit_in(Ty::tuple([expected, found])).is_some();
    let is_written = parts(&[expected, found], Flags::ALIAS).any(|part| part.def() == Some(opaque));
    let are_both_opaque = [expected, found].into_iter().all(|ty| !opaques_in(cx, ty).is_empty());
    let (expected, found) = origins::contrast(cx, expected, found);
    let types = format!("expected {expected}, found {found}");
    let wording = Wording::new("E0308", "mismatched types").label(types.clone());
    if matches!(culprit, Culprit::Type(..)) {
        return wording.because(types);
    }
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
                member_name(cx, item)
            ))
            .note(format!("its defining scope is {}", definers::scope(cx, opaque)), None);
    }
    if is_written && !cx.engine(item).definable(item).contains(&opaque) {
        let who = if are_both_opaque { "each" } else { "that" };
        return wording.because(format!("{types}; {who} is a type of its own, whatever it hides"));
    }
    wording.because(format!("{types}; {who} can have only one hidden type"))
}

fn unsupported(cx: &Analysis<'_>, culprit: Culprit, operation: Operation, ty: Ty) -> Wording {
    let is_some_number = ty.is_var() && !ty.is_general_var();
    let has_opaque = ty.has(Flags::ALIAS);
    let ty = phrase(cx, ty);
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
        Operation::CastToUnsized => ("E0620", format!("cannot cast a value of type `{ty}` to a type that has no size")),
        Operation::Cast => ("E0605", format!("cannot cast a value of type `{ty}`")),
        Operation::SlicePattern => ("E0529", format!("expected an array or slice, found `{ty}`")),
    };
    let who = prose::culprit(cx, culprit);
    let of_bounds = format!("only the declared bounds of {who} are known here");
    Wording::new(code, headline).because(match (operation, culprit) {
        (Operation::Field(name), Culprit::Async(_)) if name.as_str() == "await" => {
            "`.await` needs edition 2018 or later, and this crate is of 2015".to_owned()
        }
        (Operation::AmbiguousMethod(_), _) => format!("{who} has more than one trait that offers it"),
        (Operation::Cast, Culprit::Opaque(_)) if !has_opaque => format!("this cast bears on the hidden type of {who}"),
        (_, Culprit::Opaque(_)) => of_bounds,
        (_, Culprit::Type(_, ty)) if !matches!(ty.kind(), Kind::Adt(_)) => of_bounds,
        _ => format!("{who} is a future, which gives its value only when it is awaited"),
    })
}

fn too_short(cx: &Analysis<'_>, opaque: DefId, item: DefId, shorter: Ty, longer: Ty) -> Wording {
    let [what, bound] = [shorter, longer].map(|ty| prose::term(cx, item, ty));
    may_not_live_long_enough(cx, item, shorter, longer)
        .because(format!("{} needs {what} to outlive {bound}", prose::opaque(cx, opaque)))
}

fn escape(cx: &Analysis<'_>, problem: &Problem, item: DefId, captured: Ty, longer: Ty) -> Wording {
    let [what, bound] = [captured, longer].map(|ty| prose::term(cx, item, ty));
    may_not_live_long_enough(cx, item, captured, longer).because(match problem.culprit {
        Culprit::Type(..) => format!("it must outlive {bound} here"),
        culprit => format!("{} captures {what}, and must outlive {bound} here", prose::culprit(cx, culprit)),
    })
}

fn may_not_live_long_enough(cx: &Analysis<'_>, item: DefId, shorter: Ty, longer: Ty) -> Wording {
    let code = match longer.kind() {
        Kind::Region(Region::Param(param)) if param.name.as_str() == ELIDED => "E0311",
        Kind::Region(Region::Static) => "E0310",
        _ => "E0309",
    };
    Wording::new(code, format!("{} may not live long enough", prose::term(cx, item, shorter)))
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
        Misuse::CapturesNoParameter(name) => {
            Wording::new((name == "Self").then_some("E0799"), format!("`use<..>` cannot list `{name}`"))
                .because("it takes generic parameters, and that is none")
        }
        Misuse::CapturesHigherRanked => {
            Wording::new("E0657", "`impl Trait` cannot capture a lifetime of the `for<..>` around it")
                .note("leave that lifetime out of its bounds, and out of a `use<..>`", None)
        }
        Misuse::RepeatedCapture => Wording::new(None, "`use<..>` must stand once, and list each parameter once"),
    }
}

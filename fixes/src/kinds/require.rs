//! Asks a bound of a function's generic parameters, and of its generic callers' in turn: `T: Job` becomes
//! `T: Job + Send`, or gets `where T::Future: Send`.

use opaque_insight::dependents;
use opaque_insight::items::{container, traits_of};
use opaque_insight::print::{self, member_name, phrase};
use opaque_insight::terms::{ELIDED, param_index, parts};
use opaque_solver::{DefId, Flags, ItemKind, Kind, ParamKind, Predicate, Region, Ty, Verdict};
use ra_ap_syntax::{AstNode, SyntaxNode, ast};

use super::{bounds, naming};
use crate::candidate::Candidate;
use crate::context::Context;
use crate::syntax::{Edits, is_space, make};

/// `T: Send` or `T::Future: Send`.
pub(super) fn auto_trait(cx: &Context<'_, '_>, item: DefId, subject: Ty, auto_trait: DefId) -> Option<Candidate> {
    let mut edits = Edits::default();
    let (mut pending, mut edited) = (vec![(item, subject)], Vec::new());
    while let Some((function, subject)) = pending.pop() {
        if !edited.contains(&function) {
            edited.push(function);
            bound_on(cx, &mut edits, function, subject, &cx.source.path_from(auto_trait, function)?)?;
            pending.extend(callers_lacking(cx, function, subject, auto_trait));
        }
    }
    let goal =
        format!("{}: {}", subject_code(cx, subject, item).unwrap_or_else(|| phrase(cx, subject)), cx.name(auto_trait));
    let callers = if edited.len() > 1 { " and its callers" } else { "" };
    cx.candidate(format!("require `{goal}` in `{}`{callers}", member_name(cx, item)), edits)
}

/// `T: 'static`. No trial sees whether callers can meet that, so it is left to the user.
pub(super) fn outlives(cx: &Context<'_, '_>, item: DefId, subject: Ty, lifetime: Ty) -> Option<Candidate> {
    let is_named = match lifetime.kind() {
        Kind::Region(Region::Param(param)) => param.name.as_str() != ELIDED,
        kind => kind == Kind::Region(Region::Static),
    };
    let mut edits = Edits::default();
    bound_on(cx, &mut edits, item, subject, &phrase(cx, lifetime)).filter(|()| is_named)?;
    let title = format!("require `{}: {}` in `{}`", phrase(cx, subject), phrase(cx, lifetime), member_name(cx, item));
    let has_callers = dependents::items_naming(cx, item).iter().any(|&other| other != item);
    Some(cx.candidate(title, edits)?.guessed_if(has_callers, "its callers must then meet that bound"))
}

/// Each caller that passes a parameter of its own for `subject`, and does not know that it has the trait.
fn callers_lacking(cx: &Context<'_, '_>, function: DefId, subject: Ty, auto_trait: DefId) -> Vec<(DefId, Ty)> {
    let of_caller = |caller: DefId| {
        let (engine, checked) = (cx.engine(caller), cx.engine(caller).checked_body(caller));
        let calls = checked.types.values().filter(|ty| ty.kind() == Kind::FnDef(function));
        let mut given =
            calls.map(|callee| subject.subst(&callee.args())).map(|ty| engine.reveal(ty, caller).unwrap_or(ty));
        let fails =
            |ty: Ty| engine.prove_with_leaks(Predicate::implements(auto_trait, [ty]), caller).verdict == Verdict::Fails;
        Some((caller, given.find(|&ty| ty.has(Flags::TYPE_PARAM) && fails(ty))?))
    };
    dependents::items_naming(cx, function).into_iter().filter_map(of_caller).collect()
}

fn bound_on(cx: &Context<'_, '_>, edits: &mut Edits<'_>, item: DefId, subject: Ty, bound: &str) -> Option<()> {
    let generics = cx.program.generics(item);
    let is_the_parents =
        parts(&[subject], Flags::PARAM).filter_map(param_index).all(|it| (it as usize) < generics.parent_count);
    // A method may not ask more than its trait says, but its impl may.
    let trait_impl = container(cx, item, ItemKind::Impl).filter(|&it| cx.program.impl_header(it).trait_def.is_some());
    let item = match trait_impl {
        Some(impl_def) => Some(impl_def).filter(|_| is_the_parents)?,
        None => Some(item).filter(|&it| cx.program.item(it).kind == ItemKind::Fn)?,
    };
    if let Some(index) = param_index(subject).filter(|&it| generics.params[it as usize].kind == ParamKind::Synthetic) {
        return bounds::add(edits, naming::impl_argument(cx, item, index)?.syntax(), bound);
    }
    let (code, written) = (subject_code(cx, subject, item)?, cx.sources.item(item)?);
    match bounds::declarations(written.syntax()).iter().find(|it| bounds::subject(it).as_ref() == Some(&code)) {
        Some(known) => bounds::add(edits, known, bound),
        None => add_predicate(cx, edits, written.syntax(), &format!("{code}: {bound}")),
    }
}

/// `T`, or `T::Name` where only one of its traits has that name.
fn subject_code(cx: &Context<'_, '_>, subject: Ty, item: DefId) -> Option<String> {
    match (subject.kind(), subject.args().as_slice()) {
        (Kind::Param(_), _) => print::code(cx, subject, item),
        (Kind::Projection(def), _) if cx.is_opaque(def) || subject.has(Flags::ERASED) => None,
        (Kind::Projection(def), &[base, ..])
            if matches!(base.kind(), Kind::Param(_)) && is_sole_of_its_name(cx, def, base, item) =>
        {
            Some(format!("{}::{}", print::code(cx, base, item)?, cx.name(def)))
        }
        (Kind::Projection(_), _) => print::code(cx, subject, item),
        _ => None,
    }
}

fn is_sole_of_its_name(cx: &Context<'_, '_>, associated: DefId, param: Ty, item: DefId) -> bool {
    let clauses = cx.program.predicates(item);
    let traits = traits_of(cx, clauses.iter().copied().filter(|it| it.args.first() == Some(&param)));
    let members = traits.into_iter().flat_map(|def| cx.program.members(def).to_vec());
    let generics = cx.program.generics(associated);
    generics.params.len() == generics.parent_count
        && members.filter(|member| member.name == cx.program.item(associated).name).count() <= 1
}

/// A new where-clause is laid out as rustfmt would.
fn add_predicate(cx: &Context<'_, '_>, edits: &mut Edits<'_>, item: &SyntaxNode, predicate: &str) -> Option<()> {
    let clause = item.children().find_map(ast::WhereClause::cast);
    if let Some(last) = clause.as_ref().and_then(|it| it.predicates().last()) {
        let new = make::element(&make::predicate(predicate)?);
        edits.insert_after(last.syntax(), [make::token(","), cx.sources.gap_like(last.syntax()), new]);
        return Some(());
    }
    clause.into_iter().for_each(|empty| edits.delete(empty.syntax()));
    let (line, level, end) =
        (cx.sources.new_line_like(item), cx.sources.indent_level(item), item.last_child_or_token()?);
    let has_body = end.as_node().is_some();
    let clause = make::where_clause(&format!("where{line}{level}{predicate}{}", if has_body { "," } else { "" }))?;
    end.prev_sibling_or_token().into_iter().filter(is_space).for_each(|space| edits.delete(space));
    let new = [make::space(&line), make::element(&clause)].into_iter().chain(has_body.then(|| make::space(&line)));
    edits.insert_before(end, Vec::from_iter(new));
    Some(())
}

//! What callers can rely on of one subject, in words that depend on nothing but its signature and its auto traits.

use opaque_solver::{DefId, Flags, ItemKind, Kind, Lang, Param, Predicate, PredicateKind, Symbol, Ty};
use opaque_typeck::{Leak, PANICKED};

use super::subjects::Subject;
use crate::analysis::Analysis;
use crate::items::{has_self_parameter, own_bounds};
use crate::print::{self, member_name};
use crate::terms::{gap_in, outward_parts, param_index, parts};
use crate::{Guarantee, PublicOpaque, Remark, spans};

/// In the order of [`AUTO_TRAITS`](crate::AUTO_TRAITS).
pub(super) const LANGS: [Lang; 5] = [Lang::Send, Lang::Sync, Lang::Unpin, Lang::UnwindSafe, Lang::RefUnwindSafe];

pub(super) struct Facts {
    pub(super) public: PublicOpaque,
    /// Why each auto trait is unknown, if it is.
    pub(super) gaps: [Option<Remark>; 5],
    /// What each answer came from. `None` after a panic.
    pub(super) leaks: [Option<Leak>; 5],
    pub(super) names: Names,
}

/// The names of the generic parameters.
pub(super) struct Names {
    /// The types and consts.
    pub(super) types: Vec<(u32, Symbol)>,
    /// Each place of a lifetime in the impl's header or the inputs: `self`, `argument 2`, `argument 2 #2`.
    pub(super) places: Vec<(Ty, String)>,
}

impl Names {
    fn apply(&self, ty: Ty) -> Ty {
        ty.replace(Flags::TYPE_PARAM, &mut |part| {
            let &(index, name) = self.types.iter().find(|it| param_index(part) == Some(it.0) && !part.is_region())?;
            Some(Kind::Param(Param { index, name }).into())
        })
    }

    pub(super) fn places_of(&self, lifetime: Ty) -> impl Iterator<Item = &str> {
        self.places.iter().filter(move |(it, _)| *it == lifetime).map(|(_, place)| place.as_str())
    }
}

/// The place in `'a of argument 2`.
pub(super) fn place_in(capture: &str) -> Option<&str> {
    Some(capture.strip_prefix('\'')?.split_once(" of ")?.1)
}

/// With the names that a snapshot has for the type parameters, if it has as many.
pub(super) fn of(cx: &Analysis<'_>, subject: &Subject, names_before: Option<&[String]>) -> Facts {
    let mut names = parameter_names(cx, subject);
    for (before, (_, name)) in
        names_before.filter(|it| it.len() == names.types.len()).into_iter().flatten().zip(&mut names.types)
    {
        *name = Symbol::new(before);
    }
    let leaks = LANGS.map(|lang| cx.guarded(|| cx.engine(subject.owner).leak(subject.ty, subject.within, lang)));
    let answers = leaks.each_ref().map(|leak| guarantee(cx, subject, leak.as_ref(), &names));
    let spelled = |params: Vec<Ty>| {
        let spell = |param: Ty| {
            let name = print::stable_type(cx, names.apply(param));
            let places: Vec<_> = names.places_of(param).map(|place| format!("{name} of {place}")).collect();
            if places.is_empty() { vec![name] } else { places }
        };
        sorted(params.into_iter().flat_map(spell))
    };
    let public = PublicOpaque {
        paths: subject.paths.iter().filter(|it| !it.is_hidden).map(|it| it.path.clone()).collect(),
        generics: names.types.iter().map(|(_, name)| name.to_string()).collect(),
        given: sorted(given(cx, subject).into_iter().map(|it| spell_condition(cx, it, &names))),
        bounds: sorted(subject.opaque.iter().flat_map(|_| print::stable_bounds(cx, names.apply(subject.ty)))),
        captures: spelled(captured(subject)),
        outlives: spelled(outlived(cx, subject)),
        auto_traits: answers.clone().map(|answer| answer.unwrap_or(Guarantee::Unknown)),
    };
    Facts { public, gaps: answers.map(Result::err), leaks, names }
}

fn guarantee(cx: &Analysis<'_>, subject: &Subject, leak: Option<&Leak>, names: &Names) -> Result<Guarantee, Remark> {
    let is_declaration = subject.opaque.is_some() && matches!(subject.ty.kind(), Kind::Projection(_));
    match leak.ok_or_else(|| Remark::new(PANICKED, None))? {
        Leak::Promised => Ok(Guarantee::Yes),
        _ if is_declaration => Ok(Guarantee::PerImpl),
        Leak::Yes => Ok(Guarantee::Yes),
        Leak::No(_) => Ok(Guarantee::No),
        Leak::Unknown(gap) => Err(spans::of_gap(cx, *gap)),
        Leak::When(bounds) => {
            let is_private = |ty: Ty| ty.closure_site().is_some() || matches!(ty.kind(), Kind::Opaque(_));
            if let Some(bound) = bounds.iter().find(|it| outward_parts(it.as_tuple()).any(is_private)) {
                let why = format!("it depends on `{}`, which callers cannot write", print::goal(cx, *bound));
                return Err(Remark::new(why, None));
            }
            if let Some(gap) = bounds.iter().find_map(|it| gap_in(it.as_tuple())) {
                return Err(spans::of_gap(cx, gap));
            }
            let given = Vec::from_iter(given(cx, subject).into_iter().map(|it| spell_condition(cx, it, names)));
            let open = sorted(bounds.iter().map(|&it| spell_condition(cx, it, names)).filter(|it| !given.contains(it)));
            Ok(if open.is_empty() { Guarantee::Yes } else { Guarantee::When(open) })
        }
    }
}

/// `T: Send`. What a trait's method returns is named in return type notation: `<S as Source>::next(..): Send`.
pub(super) fn spell_condition(cx: &Analysis<'_>, bound: Predicate, names: &Names) -> String {
    let bound = bound.map(|ty| names.apply(ty.erase_regions()));
    let ty = bound.self_ty();
    let Some(method) = cx.as_opaque(ty).map(|opaque| cx.owner(opaque)) else { return print::stable_goal(cx, bound) };
    let nth = cx.program.declared_opaques(method).iter().position(|&it| Some(it) == ty.def()).unwrap_or(0);
    let suffix = if nth == 0 { String::new() } else { format!(" #{nth}") };
    let (self_ty, method) = (print::stable_type(cx, ty.args()[0]), member_name(cx, method));
    let (trait_name, method) = method.split_once("::").unwrap_or_default();
    format!("<{self_ty} as {trait_name}>::{method}(..){suffix}: {}", print::stable_bound(cx, bound))
}

pub(super) fn clauses(cx: &Analysis<'_>, subject: &Subject) -> Vec<Predicate> {
    let own = cx.program.predicates(subject.owner);
    let of_impl = subject.through.map(|it| cx.program.predicates(it)).unwrap_or_default();
    let written = own.iter().map(|it| it.subst(&subject.args)).chain(of_impl.iter().copied());
    cx.engine(subject.owner).elaborate(written)
}

fn given(cx: &Analysis<'_>, subject: &Subject) -> Vec<Predicate> {
    let is_auto = |def: DefId| cx.is_lang(def, &LANGS);
    let mut clauses = clauses(cx, subject);
    clauses.retain(|it| matches!(it.kind, PredicateKind::Trait(def) if is_auto(def)) && it.args.has(Flags::TYPE_PARAM));
    clauses
}

pub(super) fn outlived(cx: &Analysis<'_>, subject: &Subject) -> Vec<Ty> {
    let bounds = subject.opaque.iter().flat_map(|_| own_bounds(cx, subject.ty));
    bounds.filter(|bound| bound.kind == PredicateKind::Outlives).map(|bound| bound.sides().1).collect()
}

pub(super) fn inputs(cx: &Analysis<'_>, subject: &Subject) -> Vec<Ty> {
    match cx.program.item(subject.owner).kind {
        ItemKind::Fn => cx.program.signature(subject.owner).inputs.subst(&subject.args).to_vec(),
        _ => Vec::new(),
    }
}

/// Callers know a parameter by where it stands, so neither its name nor the order of declaration matters.
fn parameter_names(cx: &Analysis<'_>, subject: &Subject) -> Names {
    let Subject { owner, args, through, .. } = *subject;
    let inherited = cx.program.generics(owner).parent_count;
    let header = through.map_or(&args.as_slice()[..inherited], |it| cx.program.impl_header(it).args.as_slice());
    let inputs = inputs(cx, subject);

    let mut places = Vec::new();
    let mut add = |place: String, lifetimes: Vec<Ty>| {
        let numbered = |nth: usize| if nth == 1 { place.clone() } else { format!("{place} #{nth}") };
        places.extend(lifetimes.into_iter().zip((1..).map(numbered)));
    };
    let of_header = lifetimes_in(header);
    add("Self".to_owned(), of_header.clone());
    for (nth, &input) in (usize::from(!has_self_parameter(cx, owner))..).zip(&inputs) {
        let lifetimes = lifetimes_in(&[input]);
        match nth {
            0 => add("self".to_owned(), borrows_of_receiver(lifetimes, &of_header)),
            _ => add(format!("argument {nth}"), lifetimes),
        }
    }

    let mut types: Vec<(u32, Symbol)> = Vec::new();
    let mut written = Vec::new();
    for part in parts(&[header, &inputs, &args].concat(), Flags::TYPE_PARAM) {
        let Kind::Param(Param { index, name }) = part.kind() else { continue };
        written.push(name);
        types.push(match written.iter().filter(|&&it| it == name).count() {
            1 => (index, name),
            nth => (index, Symbol::new(&format!("{name} #{nth}"))),
        });
    }
    Names { types, places }
}

/// The generic parameters that the type mentions.
pub(super) fn captured(subject: &Subject) -> Vec<Ty> {
    parts(&[subject.ty], Flags::PARAM).filter(|&part| param_index(part).is_some()).collect()
}

/// Each mention of a lifetime parameter, in order.
fn lifetimes_in(types: &[Ty]) -> Vec<Ty> {
    let mut found = Vec::new();
    types.iter().for_each(|ty| ty.visit(Flags::REGION_PARAM, |part| found.extend(part.is_region().then_some(part))));
    found
}

fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
    std::collections::BTreeSet::from_iter(texts).into_iter().collect()
}

/// The lifetimes in the type of `self`, less those at its end that belong to `Self`.
fn borrows_of_receiver(mut lifetimes: Vec<Ty>, of_header: &[Ty]) -> Vec<Ty> {
    let shared = (0..=of_header.len()).rfind(|&count| lifetimes.ends_with(&of_header[..count])).unwrap_or(0);
    lifetimes.truncate(lifetimes.len() - shared);
    lifetimes
}

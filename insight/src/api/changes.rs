//! What callers have lost or gained of one opaque, and which line took it from them.

use opaque_solver::{Flags, Head, Kind, Predicate, PredicateKind, Region, Ty};
use opaque_typeck::{Leak, LeakStep};

use super::facts::{self, Facts, LANGS, captured, place_in};
use super::subjects::Subject;
use crate::analysis::Analysis;
use crate::items::{holds, own_bounds, traits_of};
use crate::print::phrase;
use crate::prose::{self, join};
use crate::terms::{param_index, parts};
use crate::{AUTO_TRAITS, Guarantee, Problem, PublicOpaque, Remark, Severity, Span, leaks, levels};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    LostAutoTrait,
    StricterCondition,
    NewCapture,
    LostBound,
    Removed,
    /// The signature differs in a way that may be harmless.
    Signature,
    Unknown,
    Gain,
}

pub(super) fn change(kind: Change, span: Span, message: String) -> Problem {
    let (severity, code) = match kind {
        Change::LostAutoTrait => (Severity::Error, "api-lost-auto-trait"),
        Change::StricterCondition => (Severity::Error, "api-stricter-condition"),
        Change::NewCapture => (Severity::Error, "api-new-capture"),
        Change::LostBound => (Severity::Error, "api-lost-bound"),
        Change::Removed => (Severity::Error, "api-removed"),
        Change::Signature => (Severity::Warning, "api-signature"),
        Change::Unknown => (Severity::Warning, "api-unknown"),
        Change::Gain => (Severity::Info, "api-gain"),
    };
    Problem::general(span, severity, code, message)
}

/// One opaque, then and now.
struct Pair<'a, 'db> {
    cx: &'a Analysis<'db>,
    old: &'a PublicOpaque,
    subject: &'a Subject,
    new: Facts,
    span: &'a Span,
}

/// What happened to one auto trait.
struct Movement {
    kind: Change,
    /// The words before the trait's name, and after it.
    words: (&'static str, String),
    /// What the line to blame does.
    guilt: Option<Remark>,
    notes: Vec<Remark>,
}

pub(super) fn between(cx: &Analysis<'_>, old: &PublicOpaque, subject: &Subject, span: &Span) -> Vec<Problem> {
    let pair = Pair { cx, old, subject, new: facts::of(cx, subject, Some(&old.generics)), span };
    [pair.auto_traits(), pair.bounds(), pair.captures()].concat()
}

impl Pair<'_, '_> {
    fn report(&self, kind: Change, predicate: String) -> Problem {
        change(kind, self.span.clone(), format!("`{}` {predicate}", self.old.paths[0]))
    }

    /// The traits that one line takes away in one manner share a message.
    fn auto_traits(&self) -> Vec<Problem> {
        let mut groups: Vec<(Movement, Vec<String>)> = Vec::new();
        let promised = &levels::settings(self.cx, &self.span.path).api_auto_traits;
        let is_promised = |name: &str| promised.as_ref().is_none_or(|all| all.iter().any(|it| it == name));
        for (at, name) in AUTO_TRAITS.iter().enumerate().filter(|it| is_promised(it.1)) {
            let Some(movement) = self.movement(at) else { continue };
            let place = |movement: &Movement| movement.guilt.as_ref().map(|guilt| guilt.span.clone());
            match groups.iter_mut().find(|(it, _)| it.words == movement.words && place(it) == place(&movement)) {
                Some((_, names)) => names.push(format!("`{name}`")),
                None => groups.push((movement, vec![format!("`{name}`")])),
            }
        }
        let problem =
            |(Movement { kind, words: (before, after), guilt, mut notes }, names): (Movement, Vec<String>)| {
                let problem = self.report(kind, format!("{before} {}{after}", join(names)));
                let Some(Remark { text, span: Some(span) }) = guilt else { return Problem { notes, ..problem } };
                notes.retain(|note| note.span.as_ref() != Some(&span));
                notes.push(Remark::new("callers get it from here", Some(self.span.clone())));
                Problem { span, message: format!("{}: {text}", problem.message), label: Some(text), notes, ..problem }
            };
        groups.into_iter().map(problem).collect()
    }

    fn movement(&self, at: usize) -> Option<Movement> {
        let plain = |kind, before, after: String| {
            Some(Movement { kind, words: (before, after), guilt: None, notes: Vec::new() })
        };
        let (old, new) = (&self.old.auto_traits[at], &self.new.public.auto_traits[at]);
        let assumed = match old {
            Guarantee::Yes => &[][..],
            Guarantee::When(bounds) => bounds,
            Guarantee::Unknown if *new == Guarantee::No => {
                return plain(Change::Unknown, "is not", ", and the snapshot does not know if it was".to_owned());
            }
            _ => {
                return match new {
                    Guarantee::Yes => plain(Change::Gain, "is now", String::new()),
                    Guarantee::When(bounds) => plain(Change::Gain, "is now", format!(" when {}", codes(bounds))),
                    _ => None,
                };
            }
        };
        match (new, &self.new.leaks[at]) {
            (Guarantee::Unknown, _) => {
                let why = self.new.gaps[at].clone()?;
                let movement = plain(Change::Unknown, "is no longer known to be", format!(", because {}", why.text))?;
                Some(Movement { notes: Vec::from_iter(why.span.is_some().then_some(why)), ..movement })
            }
            (Guarantee::PerImpl, _) => plain(Change::LostAutoTrait, "no longer promises", String::new()),
            (Guarantee::No, Some(Leak::No(path))) => {
                let mut movement = self.blamed(at, path, plain(Change::LostAutoTrait, "is no longer", String::new())?);
                movement.notes = leaks::notes(self.cx, path);
                Some(movement)
            }
            (Guarantee::When(bounds), Some(Leak::When(goals))) => {
                let added = bounds.iter().filter(|it| !assumed.contains(it) && !self.old.given.contains(it));
                let added: Vec<String> = added.cloned().collect();
                let is_added =
                    |goal: &&Predicate| added.contains(&facts::spell_condition(self.cx, **goal, &self.new.names));
                let goals: Vec<Predicate> = goals.iter().filter(is_added).copied().collect();
                if goals.is_empty() {
                    let is_gain = assumed.iter().any(|it| !bounds.contains(it) && !self.new.public.given.contains(it));
                    return plain(Change::Gain, "is now", format!(" when {}", codes(bounds))).filter(|_| is_gain);
                }
                // Which types the callers of the snapshot give to a parameter that it does not have is not known.
                let certain = goals.iter().find(|goal| self.is_about_old_parameters(goal.as_tuple()));
                let kind = if certain.is_some() { Change::StricterCondition } else { Change::Signature };
                let Subject { owner, ty, within, .. } = *self.subject;
                let path =
                    self.cx.engine(owner).path_to_condition(ty, within, LANGS[at], *certain.unwrap_or(&goals[0]));
                let mut movement =
                    self.blamed(at, &path, plain(kind, "is now", format!(" only if {}", codes(&added)))?);
                movement.notes = leaks::steps(self.cx, &path).0;
                movement
                    .notes
                    .extend((!assumed.is_empty()).then(|| Remark::new(format!("{} was enough", codes(assumed)), None)));
                Some(movement)
            }
            _ => {
                let is_gain = assumed.iter().any(|it| !self.new.public.given.contains(it));
                plain(Change::Gain, "is now always", String::new()).filter(|_| is_gain)
            }
        }
    }

    fn blamed(&self, at: usize, path: &[LeakStep], movement: Movement) -> Movement {
        let auto_trait = self.cx.program.lang_item(LANGS[at]);
        let causes = auto_trait.map(|def| leaks::causes(self.cx, self.subject.ty, def, path)).unwrap_or_default();
        Movement { guilt: causes.into_iter().last().map(|(cause, _, span)| Remark::new(cause, Some(span))), ..movement }
    }

    fn is_about_old_parameters(&self, ty: Ty) -> bool {
        let name = |index: u32| self.new.names.types.iter().find(|it| it.0 == index).map(|it| it.1.to_string());
        let mut names = parts(&[ty], Flags::TYPE_PARAM).filter_map(param_index).filter_map(name);
        names.all(|name| self.old.generics.contains(&name))
    }

    fn bounds(&self) -> Vec<Problem> {
        let (old, new) = (&self.old.bounds, &self.new.public.bounds);
        let is_among =
            |bound: &str, bounds: &[String]| bounds.iter().any(|it| without_lifetimes(it) == without_lifetimes(bound));
        let namesake =
            |bound: &str, bounds: &[String]| bounds.iter().find(|it| trait_name(it) == trait_name(bound)).cloned();
        let is_judged_here = |bound: &&String| !AUTO_TRAITS.contains(&bound.as_str()) && !bound.ends_with("Sized");
        let mut problems = Vec::new();
        for bound in old.iter().filter(is_judged_here).filter(|it| !is_among(it, new)) {
            problems.extend(match (namesake(bound, new), self.implements(trait_name(bound))) {
                (Some(now), _) => Some(self.report(Change::Signature, format!("was `{bound}`, and is now `{now}`"))),
                (None, Some(true)) => None,
                (None, Some(false)) => Some(self.report(Change::LostBound, format!("is no longer `{bound}`"))),
                (None, None) => Some(self.report(Change::Signature, format!("may no longer be `{bound}`"))),
            });
        }
        let gained: Vec<_> =
            new.iter().filter(is_judged_here).filter(|it| namesake(it, old).is_none()).cloned().collect();
        problems.extend((!gained.is_empty()).then(|| self.report(Change::Gain, format!("is now {}", codes(&gained)))));
        problems
    }

    /// Whether the type has a trait that the snapshot knows only by name, perhaps through another bound or an impl.
    fn implements(&self, name: &str) -> Option<bool> {
        let (cx, Subject { ty, within, .. }) = (self.cx, self.subject);
        let declared = traits_of(cx, self.subject.opaque.iter().flat_map(|_| own_bounds(cx, *ty)));
        if declared.into_iter().any(|def| cx.name(def) == name) {
            return Some(true);
        }
        let krate = cx.program.item(*within).krate;
        let judge = |def| match cx.program.generics(def).params.len() {
            1 if holds(cx, *ty, def, *within) => Some(true),
            1 => (!ty.has(Flags::UNKNOWN) && cx.program.missing_impls(krate).is_none()).then_some(false),
            _ => {
                let head = if self.subject.opaque.is_some() { Some(Head::Unnameable) } else { Head::of(*ty) };
                let is_built_in = cx.is_lang(def, opaque_solver::Lang::ALL) && self.subject.opaque.is_none();
                let impls = cx.program.trait_impls(cx.program.impl_scope(*within), def, head);
                (impls.is_empty() && !is_built_in).then_some(false)
            }
        };
        let answers: Vec<Option<bool>> = cx.source.traits_named(krate, name).into_iter().map(judge).collect();
        match answers.contains(&Some(true)) {
            true => Some(true),
            false => (!answers.is_empty() && !answers.contains(&None)).then_some(false),
        }
    }

    /// A caller is held to what the opaque captures or, if it has a bound `+ 'a`, to that lifetime alone.
    fn captures(&self) -> Vec<Problem> {
        let Pair { cx, old, subject, new, .. } = self;
        let is_in =
            |list: &[String], param: Ty| match new.names.types.iter().find(|it| param_index(param) == Some(it.0)) {
                Some((_, name)) => list.iter().any(|it| it == name.as_str()) || !self.is_about_old_parameters(param),
                None => new.names.places_of(param).all(|place| list.iter().any(|it| place_in(it) == Some(place))),
            };
        let held_before = if old.outlives.is_empty() { &old.captures } else { &old.outlives };
        let is_harmless =
            |lifetime: Ty| lifetime.kind() == Kind::Region(Region::Static) || is_in(held_before, lifetime);
        let inputs =
            parts(&facts::inputs(cx, subject), Flags::REGION_PARAM).filter(|ty| matches!(ty.kind(), Kind::Ref(_)));
        let declared = facts::clauses(cx, subject).into_iter().filter(|it| it.kind == PredicateKind::Outlives);
        let outlives = inputs.map(|ty| (ty.referent(), ty.args()[0])).chain(declared.map(Predicate::sides));
        let longer: Vec<Ty> = outlives.filter(|&(_, shorter)| is_harmless(shorter)).map(|(longer, _)| longer).collect();
        let is_bounded = facts::outlived(cx, subject).into_iter().any(is_harmless);
        let restricts = |&param: &Ty| {
            !is_bounded
                && !is_in(held_before, param)
                && !parts(&longer, Flags::PARAM).any(|it| it == param)
                && !self.is_const(param)
        };
        let (breaking, rest): (Vec<Ty>, Vec<Ty>) = captured(subject).into_iter().partition(restricts);
        let added: Vec<Ty> =
            rest.into_iter().filter(|&param| param.is_region() && !is_in(&old.captures, param)).collect();
        let prose = |params: &[Ty]| join(params.iter().map(|&param| self.parameter_in_prose(param)));

        let mut problems = Vec::new();
        if !breaking.is_empty() {
            let mut problem = self.report(Change::NewCapture, format!("now holds its callers to {}", prose(&breaking)));
            let note = match old.outlives.first() {
                Some(lifetime) => format!("its bounds had `{}`", lifetime.split(' ').next().unwrap_or(lifetime)),
                None => "it did not capture that before; `use<..>` says what an `impl Trait` captures".to_owned(),
            };
            problem.notes.push(Remark::new(note, None));
            problems.push(problem);
        } else if !added.is_empty() {
            let effect = "which keeps nothing borrowed for longer, but a caller that hides it must capture too";
            problems.push(self.report(Change::Signature, format!("now captures {}, {effect}", prose(&added))));
        }
        let is_kept = |place: &&str| new.public.captures.iter().any(|it| place_in(it) == Some(place));
        let freed = old.captures.iter().filter_map(|it| place_in(it)).filter(|place| !is_kept(place));
        let freed = join(freed.map(|place| format!("the lifetime of {place}")));
        problems.extend((!freed.is_empty()).then(|| self.report(Change::Gain, format!("no longer captures {freed}"))));
        problems
    }

    fn is_const(&self, param: Ty) -> bool {
        let declared = self.cx.program.generics(self.subject.within);
        let kind = param_index(param).and_then(|index| declared.params.get(index as usize)).map(|it| it.kind);
        kind == Some(opaque_solver::ParamKind::Const)
    }

    fn parameter_in_prose(&self, param: Ty) -> String {
        match param_index(param).filter(|_| param.is_region() && self.subject.within == self.subject.owner) {
            Some(index) => prose::lifetime(self.cx, self.subject.owner, index),
            None => format!("`{}`", phrase(self.cx, param)),
        }
    }
}

fn codes(texts: &[String]) -> String {
    join(texts.iter().map(|text| format!("`{text}`")))
}

/// `Fn` for `for<'a> Fn(&'a str)`.
fn trait_name(bound: &str) -> &str {
    let unbound = bound.strip_prefix("for<").and_then(|rest| rest.split_once("> ")).map_or(bound, |(_, rest)| rest);
    unbound.split(['<', '(']).next().unwrap_or(unbound)
}

/// Naming a lifetime, or renaming one, changes nothing.
fn without_lifetimes(bound: &str) -> String {
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let pieces =
        bound.split('\'').enumerate().map(|(nth, it)| if nth == 0 { it } else { it.trim_start_matches(is_name) });
    String::from_iter(pieces).replace(' ', "")
}

//! What an opaque captures, what its hidden type uses, and the difference.

pub mod narrowing;

use std::collections::BTreeSet;

use opaque_solver::{CoroutineParts, DefId, Flags, Kind, OpaqueOrigin, ParamKind, PredicateKind, Region, RuleSet, Ty};

use crate::analysis::Analysis;
use crate::items::{follows_a_trait, has_self_parameter, own_bounds};
use crate::prose::{self, join};
use crate::terms::{ELIDED, held_parts, param_index, parts};
use crate::{Captures, hidden};

/// Generic parameters, by index.
pub type Params = BTreeSet<u32>;

pub(crate) fn describe(cx: &Analysis<'_>, opaque: DefId) -> Captures {
    let owner = cx.owner(opaque);
    let names = |params: &Params| params.iter().map(|&index| prose::param_label(cx, owner, index)).collect();
    let list = |params: &Params| join(params.iter().map(|&index| prose::lifetime(cx, owner, index)));
    let captured = captured(cx, opaque);
    let mut notes = Vec::new();
    let needless = over_captured(cx, opaque);
    if !needless.is_empty() {
        notes.push(format!(
            "over-capture: callers are held to {}, which the hidden type does not need; `use<..>` can leave that out",
            list(&needless)
        ));
    }
    let added = added_by_2024(cx, opaque);
    if !added.is_empty() {
        notes.push(format!("edition 2024 would also capture {}", list(&added)));
    }
    Captures { captured: names(&captured), used: used(cx, opaque).map(|used| names(&(&used & &captured))), notes }
}

pub fn captured(cx: &Analysis<'_>, opaque: DefId) -> Params {
    cx.identity(opaque).args().into_iter().filter_map(param_index).collect()
}

/// `None` while any part of the hidden type, or a lifetime in it, is not known.
fn used(cx: &Analysis<'_>, opaque: DefId) -> Option<Params> {
    let hidden: Vec<Ty> = held_parts(hidden::type_of(cx, opaque)?).collect();
    let is_open = |part: &Ty| matches!(part.kind(), Kind::Unknown(_) | Kind::Var(..) | Kind::Region(Region::Erased));
    // What a future saves has its lifetimes erased, and cannot borrow for one that its captures do not.
    let saved_by = |future: CoroutineParts| cx.engine(opaque).held_types(future.site).subst(future.owner_args);
    let saved = hidden.iter().filter_map(|part| part.coroutine_parts()).flat_map(saved_by).flat_map(held_parts);
    let all = hidden.iter().copied().chain(saved.filter(|part| !part.is_region()));
    (!hidden.iter().any(is_open)).then(|| all.filter_map(param_index).collect())
}

/// The captured parameters that neither the hidden type nor the bounds can do without.
pub(crate) fn needed(cx: &Analysis<'_>, opaque: DefId) -> Option<Params> {
    let bounds = cx.program.item_bounds(opaque);
    let written: Vec<Ty> = bounds.iter().flat_map(|bound| bound.args.into_iter().skip(1)).collect();
    let written: Vec<Ty> = written.into_iter().filter(|ty| ty.def() != Some(opaque)).collect();
    let named = parts(&written, Flags::PARAM).filter_map(param_index);
    Some(used(cx, opaque)?.into_iter().chain(named).collect())
}

/// The lifetimes that keep something borrowed for no reason.
pub fn over_captured(cx: &Analysis<'_>, opaque: DefId) -> Params {
    match needed(cx, opaque) {
        Some(needed) if chooses_its_captures(cx, opaque) => that_matter(cx, opaque, &captured(cx, opaque), &needed),
        _ => Params::new(),
    }
}

/// The lifetimes that would keep something borrowed after a move to edition 2024, and do not now.
pub fn added_by_2024(cx: &Analysis<'_>, opaque: DefId) -> Params {
    let is_precise = cx.source.opaque_syntax(opaque).is_none_or(|syntax| syntax.precise_captures.is_some());
    if cx.edition(opaque) >= 2024 || is_precise || !chooses_its_captures(cx, opaque) {
        return Params::new();
    }
    let then: Params = cx.source.implicit_captures(opaque, 2024).into_iter().collect();
    that_matter(cx, opaque, &then, &captured(cx, opaque))
}

/// Whether a `use<..>` on it could change what it captures.
pub(crate) fn chooses_its_captures(cx: &Analysis<'_>, opaque: DefId) -> bool {
    cx.origin(opaque) == OpaqueOrigin::Return && !follows_a_trait(cx, opaque) && cx.rule_set(opaque) == RuleSet::Current
}

/// The lifetimes among `candidates` that restrict a caller beyond those `kept`. One that outlives a kept lifetime
/// does not, and with a `+ 'a` bound none does.
fn that_matter(cx: &Analysis<'_>, opaque: DefId, candidates: &Params, kept: &Params) -> Params {
    if own_bounds(cx, cx.identity(opaque)).any(|bound| bound.kind == PredicateKind::Outlives) {
        return Params::new();
    }
    let owner = cx.owner(opaque);
    let is_kept = |lifetime: Ty| param_index(lifetime).is_some_and(|index| kept.contains(&index));
    let references = parts(&cx.program.signature(owner).inputs, Flags::REGION_PARAM);
    let implied = references.filter(|ty| matches!(ty.kind(), Kind::Ref(_))).map(|ty| (ty.referent(), ty.args()[0]));
    let clauses = cx.program.predicates(owner);
    let declared = clauses.iter().filter(|it| it.kind == PredicateKind::Outlives).map(|it| it.sides());
    let longer: Vec<Ty> = implied.chain(declared).filter(|pair| is_kept(pair.1)).map(|pair| pair.0).collect();
    let harmless: Params = parts(&longer, Flags::REGION_PARAM).filter_map(param_index).collect();
    let generics = cx.program.generics(owner);
    let matters = |index: &u32| generics.params[*index as usize].is_lifetime() && !harmless.contains(index);
    candidates.difference(kept).copied().filter(matters).collect()
}

/// Whether a function's return type can name this parameter. `'_` there means the lifetime of `&self`, or else
/// the only one among the inputs.
pub fn can_name_in_output(cx: &Analysis<'_>, owner: DefId, index: u32) -> bool {
    let param = cx.program.generics(owner).params[index as usize];
    if param.name.as_str() != ELIDED {
        return param.kind != ParamKind::Synthetic;
    }
    let inputs = cx.program.signature(owner).inputs;
    let is_method = has_self_parameter(cx, owner);
    let receiver = inputs.first().filter(|_| is_method);
    let borrow =
        receiver.and_then(|&ty| parts(&[ty], Flags::REGION_PARAM).find(|it| matches!(it.kind(), Kind::Ref(_))));
    let lifetimes: Vec<Ty> = match borrow {
        Some(reference) => vec![reference.args()[0]],
        None => parts(&inputs[usize::from(is_method)..], Flags::FREE_REGION).filter(|it| it.is_region()).collect(),
    };
    matches!(*lifetimes, [only] if param_index(only) == Some(index))
}

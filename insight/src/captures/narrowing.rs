//! How little some opaques could capture, with `use<..>` on them and on all that they wrap.

use std::collections::BTreeMap;

use opaque_project::Behaviour;
use opaque_solver::{DefId, Kind, OpaqueOrigin, Region, RuleSet, Ty};
use rustc_hash::FxHashSet;

use super::Params;
use crate::analysis::Analysis;
use crate::items::{follows_a_trait, trait_item};
use crate::terms::{ELIDED, held_inside, held_parts, param_index};
use crate::{captures, hidden};

/// What each opaque is to capture.
pub type Plan = BTreeMap<DefId, Params>;

/// Which lifetimes a narrowed opaque keeps, besides those that its bounds name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Those that its hidden type uses.
    Used,
    /// The named ones. A hidden type takes the shortest lifetime on offer, and may do as well with a longer one.
    Named,
    /// None, as before edition 2024.
    Nothing,
}

/// Those of some opaques, and of all that they wrap, that could capture less.
pub fn plan(cx: &Analysis<'_>, opaques: &[DefId], keep: Keep) -> Plan {
    let mut plan = Plan::new();
    opaques.iter().for_each(|&opaque| drop(narrow(cx, opaque, keep, &mut plan)));
    plan.retain(|&opaque, kept| *kept != captures::captured(cx, opaque));
    plan
}

/// Each with the lifetimes that it captures for no reason.
pub(crate) fn over_capturing(cx: &Analysis<'_>, opaques: &[DefId]) -> Vec<(DefId, Params)> {
    let plan = plan(cx, opaques, Keep::Used).into_iter();
    plan.map(|(opaque, kept)| (opaque, &captures::captured(cx, opaque) - &kept))
        .filter(|(_, it)| !it.is_empty())
        .collect()
}

pub fn opaques_held_by(cx: &Analysis<'_>, ty: Ty) -> Vec<DefId> {
    held_parts(ty).filter_map(|part| cx.as_opaque(part)).collect()
}

/// Plans for an opaque and those inside it, and gives what it would then capture.
fn narrow(cx: &Analysis<'_>, opaque: DefId, keep: Keep, plan: &mut Plan) -> Params {
    let captured = captures::captured(cx, opaque);
    if let Some(planned) = plan.get(&opaque) {
        return planned.clone();
    }
    if !can_choose_captures(cx, opaque) {
        return captured;
    }
    if follows_a_trait(cx, opaque) {
        // It may be met again inside another impl, and not be among those that the trait leads to.
        plan.insert(opaque, captured);
        narrow_in_trait(cx, opaque, keep, plan);
        return plan[&opaque].clone();
    }
    let kept = kept(cx, opaque, keep, plan).unwrap_or(captured);
    plan.insert(opaque, kept.clone());
    kept
}

/// `None` if it is not known what the hidden type uses.
fn kept(cx: &Analysis<'_>, opaque: DefId, keep: Keep, plan: &mut Plan) -> Option<Params> {
    let generics = cx.program.generics(opaque);
    let is_kept_anyway = |&index: &u32| {
        let param = generics.params[index as usize];
        !param.is_lifetime() || (keep == Keep::Named && param.name.as_str() != ELIDED)
    };
    let mut kept: Params = captures::captured(cx, opaque).into_iter().filter(is_kept_anyway).collect();
    // What a recursive opaque needs of itself is no more than it needs otherwise.
    plan.insert(opaque, kept.clone());
    let bounds = cx.program.item_bounds(opaque);
    let written = bounds.iter().flat_map(|bound| bound.args.into_iter().skip(1));
    kept.extend(used_once_narrowed(cx, written.collect(), keep, plan)?);
    let used = used_once_narrowed(cx, Vec::from_iter(hidden::type_of(cx, opaque)), keep, plan);
    if keep == Keep::Used {
        kept.extend(used?);
    }
    Some(&kept & &captures::captured(cx, opaque))
}

fn used_once_narrowed(cx: &Analysis<'_>, mut pending: Vec<Ty>, keep: Keep, plan: &mut Plan) -> Option<Params> {
    let (mut used, mut seen, mut is_known) = (Params::new(), FxHashSet::default(), true);
    while let Some(ty) = std::iter::from_fn(|| pending.pop()).find(|&ty| seen.insert(ty)) {
        is_known &= !matches!(ty.kind(), Kind::Unknown(_) | Kind::Var(..) | Kind::Region(Region::Erased));
        used.extend(param_index(ty));
        match cx.as_opaque(ty) {
            Some(inner) => pending
                .extend(narrow(cx, inner, keep, plan).iter().filter_map(|&it| ty.args().get(it as usize).copied())),
            None => pending.extend(held_inside(ty)),
        }
    }
    is_known.then_some(used)
}

/// A trait's method and its impls are narrowed together, or not at all.
fn narrow_in_trait(cx: &Analysis<'_>, member: DefId, keep: Keep, plan: &mut Plan) -> Option<()> {
    let declared = declared_in_trait(cx, member).filter(|&it| can_choose_captures(cx, it))?;
    let returned = cx.engine(declared).implementations(declared);
    let of_impls: Vec<DefId> = returned.iter().map(|&(_, ty)| cx.as_opaque(ty)).collect::<Option<_>>()?;
    let mut family: Vec<DefId> = [declared].into_iter().chain(of_impls).collect();
    family.sort();
    family.dedup();
    let own = |opaque: DefId| cx.program.generics(opaque).parent_count as u32;
    // By position among the method's own parameters, which the trait and its impls share.
    let mut needed = Params::new();
    for &opaque in &family {
        let kept = kept(cx, opaque, keep, plan).filter(|_| can_choose_captures(cx, opaque));
        needed.extend(
            kept.unwrap_or_else(|| captures::captured(cx, opaque)).iter().filter_map(|it| it.checked_sub(own(opaque))),
        );
    }
    for opaque in family {
        let stays = |index: &u32| index.checked_sub(own(opaque)).is_none_or(|it| needed.contains(&it));
        plan.insert(opaque, captures::captured(cx, opaque).into_iter().filter(stays).collect());
    }
    Some(())
}

/// The trait's opaque that this one is, or that it stands for in an impl.
fn declared_in_trait(cx: &Analysis<'_>, opaque: DefId) -> Option<DefId> {
    let method = cx.owner(opaque);
    let declared = trait_item(cx, method)?;
    let (own, theirs) = (cx.program.declared_opaques(method), cx.program.declared_opaques(declared));
    theirs.get(own.iter().position(|&it| it == opaque)?).copied().filter(|_| own.len() == theirs.len())
}

pub fn can_choose_captures(cx: &Analysis<'_>, opaque: DefId) -> bool {
    cx.origin(opaque) == OpaqueOrigin::Return
        && cx.rule_set(opaque) == RuleSet::Current
        && cx.has_rust(if follows_a_trait(cx, opaque) {
            Behaviour::PreciseCapturesInTraits
        } else {
            Behaviour::PreciseCaptures
        })
        && cx.is_local(opaque)
        && cx.source.opaque_syntax(opaque).is_some_and(|syntax| !syntax.whole.is_generated)
}

//! How little some opaques could capture, with `use<..>` on them and on all that they wrap.

use std::collections::BTreeMap;

use opaque_project::Behaviour;
use opaque_solver::{DefId, ItemKind, Kind, OpaqueOrigin, Region, RuleSet, Ty};
use rustc_hash::FxHashSet;

use super::captures::Params;
use crate::analysis::Analysis;
use crate::terms::{ELIDED, held_inside, held_parts, param_index};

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

impl Analysis<'_> {
    /// Those of some opaques, and of all that they wrap, that could capture less.
    pub fn narrowed(&self, opaques: &[DefId], keep: Keep) -> Plan {
        let mut plan = Plan::new();
        opaques.iter().for_each(|&opaque| drop(self.narrow(opaque, keep, &mut plan)));
        plan.retain(|&opaque, kept| *kept != self.captured(opaque));
        plan
    }

    /// Each with the lifetimes that it captures for no reason.
    pub(crate) fn over_capturing(&self, opaques: &[DefId]) -> Vec<(DefId, Params)> {
        let plan = self.narrowed(opaques, Keep::Used).into_iter();
        plan.map(|(opaque, kept)| (opaque, &self.captured(opaque) - &kept)).filter(|(_, it)| !it.is_empty()).collect()
    }

    pub fn opaques_held_by(&self, ty: Ty) -> Vec<DefId> {
        held_parts(ty).filter_map(|part| self.as_opaque(part)).collect()
    }

    /// Plans for an opaque and those inside it, and gives what it would then capture.
    fn narrow(&self, opaque: DefId, keep: Keep, plan: &mut Plan) -> Params {
        let captured = self.captured(opaque);
        if let Some(planned) = plan.get(&opaque) {
            return planned.clone();
        }
        if !self.can_choose_captures(opaque) {
            return captured;
        }
        if self.follows_a_trait(opaque) {
            // It may be met again inside another impl, and not be among those that the trait leads to.
            plan.insert(opaque, captured);
            self.narrow_in_trait(opaque, keep, plan);
            return plan[&opaque].clone();
        }
        let kept = self.kept(opaque, keep, plan).unwrap_or(captured);
        plan.insert(opaque, kept.clone());
        kept
    }

    /// `None` if it is not known what the hidden type uses.
    fn kept(&self, opaque: DefId, keep: Keep, plan: &mut Plan) -> Option<Params> {
        let generics = self.program.generics(opaque);
        let is_kept_anyway = |&index: &u32| {
            let param = generics.params[index as usize];
            !param.is_lifetime() || (keep == Keep::Named && param.name.as_str() != ELIDED)
        };
        let mut kept: Params = self.captured(opaque).into_iter().filter(is_kept_anyway).collect();
        // What a recursive opaque needs of itself is no more than it needs otherwise.
        plan.insert(opaque, kept.clone());
        let bounds = self.program.item_bounds(opaque);
        let written = bounds.iter().flat_map(|bound| bound.args.into_iter().skip(1));
        kept.extend(self.used_once_narrowed(written.collect(), keep, plan)?);
        let used = self.used_once_narrowed(Vec::from_iter(self.hidden(self.declaration(opaque))), keep, plan);
        if keep == Keep::Used {
            kept.extend(used?);
        }
        Some(&kept & &self.captured(opaque))
    }

    fn used_once_narrowed(&self, mut pending: Vec<Ty>, keep: Keep, plan: &mut Plan) -> Option<Params> {
        let (mut used, mut seen, mut is_known) = (Params::new(), FxHashSet::default(), true);
        while let Some(ty) = std::iter::from_fn(|| pending.pop()).find(|&ty| seen.insert(ty)) {
            is_known &= !matches!(ty.kind(), Kind::Unknown(_) | Kind::Var(..) | Kind::Region(Region::Erased));
            used.extend(param_index(ty));
            match self.as_opaque(ty) {
                Some(inner) => pending.extend(
                    self.narrow(inner, keep, plan).iter().filter_map(|&it| ty.args().get(it as usize).copied()),
                ),
                None => pending.extend(held_inside(ty)),
            }
        }
        is_known.then_some(used)
    }

    /// A trait's method and its impls are narrowed together, or not at all.
    fn narrow_in_trait(&self, member: DefId, keep: Keep, plan: &mut Plan) -> Option<()> {
        let declared = self.declared_in_trait(member).filter(|&it| self.can_choose_captures(it))?;
        let returned = self.engine(declared).implementations(declared);
        let of_impls: Vec<DefId> = returned.iter().map(|&(_, ty)| self.as_opaque(ty)).collect::<Option<_>>()?;
        let mut family: Vec<DefId> = [declared].into_iter().chain(of_impls).collect();
        family.sort();
        family.dedup();
        let own = |opaque: DefId| self.program.generics(opaque).parent_count as u32;
        // By position among the method's own parameters, which the trait and its impls share.
        let mut needed = Params::new();
        for &opaque in &family {
            let kept = self.kept(opaque, keep, plan).filter(|_| self.can_choose_captures(opaque));
            needed.extend(
                kept.unwrap_or_else(|| self.captured(opaque)).iter().filter_map(|it| it.checked_sub(own(opaque))),
            );
        }
        for opaque in family {
            let stays = |index: &u32| index.checked_sub(own(opaque)).is_none_or(|it| needed.contains(&it));
            plan.insert(opaque, self.captured(opaque).into_iter().filter(stays).collect());
        }
        Some(())
    }

    /// The trait's opaque that this one is, or that it stands for in an impl.
    fn declared_in_trait(&self, opaque: DefId) -> Option<DefId> {
        let method = self.owner(opaque);
        let Some(impl_def) = self.container(method, ItemKind::Impl) else { return Some(opaque) };
        let members = self.program.members(self.program.impl_header(impl_def).trait_def?);
        let declared = members.iter().find(|member| member.name == self.program.item(method).name)?.def;
        let (own, theirs) = (self.program.declared_opaques(method), self.program.declared_opaques(declared));
        theirs.get(own.iter().position(|&it| it == opaque)?).copied().filter(|_| own.len() == theirs.len())
    }

    pub fn can_choose_captures(&self, opaque: DefId) -> bool {
        self.origin(opaque) == OpaqueOrigin::Return
            && self.rule_set(opaque) == RuleSet::Current
            && self.has_rust(if self.follows_a_trait(opaque) {
                Behaviour::PreciseCapturesInTraits
            } else {
                Behaviour::PreciseCaptures
            })
            && self.is_local(opaque)
            && self.source.opaque_syntax(opaque).is_some_and(|syntax| !syntax.whole.is_generated)
    }
}

//! The types that an opaque or a future captures, or hides, must live as long as the opaque is required to.

use opaque_solver::{Flags, Kind, OpaqueUse, PredicateKind, Region, Site, Ty};

use super::RegionChecker;
use super::naming::Solution;
use crate::{Engine, Problem, ProblemKind};

impl RegionChecker<'_> {
    /// Each opaque or future that is needed for longer than a type parameter that it holds may live.
    pub(super) fn escaping_parameters(&self, solution: &Solution) -> Vec<Problem> {
        let escape = |(&(longer, shorter), cause): (&(Ty, Ty), &super::Cause)| {
            let longer = Some(self.infcx.resolve(longer)).filter(|ty| ty.has(Flags::TYPE_PARAM))?;
            let mut holders = Vec::new();
            self.collect_holders(longer, &mut holders);
            let required = (!holders.is_empty()).then(|| solution.lower_bounds(self.infcx.resolve(shorter)))?;
            holders.into_iter().find_map(|holder| {
                let too_short = |&region: &Ty| Some((self.too_short_in(holder, region, solution)?, region));
                let (captured, must_outlive) = required.iter().find_map(too_short)?;
                let kind = ProblemKind::CaptureEscapes { captured, must_outlive };
                Some(Problem::new(self.site(cause.origin), self.engine.culprit_of(holder)?, kind))
            })
        };
        let mut problems: Vec<Problem> =
            self.infcx.outlives().iter().zip(&self.outlives_causes).filter_map(escape).collect();
        problems.dedup_by_key(|problem| problem.site);
        problems
    }

    /// Wherever a type parameter or associated type is needed for a lifetime that it may not outlive.
    pub(super) fn short_lived_parameters(&self, solution: &Solution) -> Vec<(Site, Ty, Ty)> {
        let upper_bounds = solution.upper_bounds();
        let unmet = |(&(longer, shorter), cause): (&(Ty, Ty), &super::Cause)| {
            let longer = Some(self.infcx.resolve(longer)).filter(|ty| ty.has(Flags::TYPE_PARAM))?;
            let mut required = upper_bounds.iter().filter(|it| it.1.contains(&self.infcx.resolve(shorter)));
            required.find_map(|&(region, _)| {
                Some((self.site(cause.origin), self.too_short_in(longer, region, solution)?, region))
            })
        };
        self.infcx.outlives().iter().zip(&self.outlives_causes).filter_map(unmet).collect()
    }

    /// The outermost opaques from elsewhere, async blocks and async closures that a value of the type holds.
    fn collect_holders(&self, ty: Ty, found: &mut Vec<Ty>) {
        match self.engine.culprit_of(ty) {
            _ if !ty.has(Flags::ALIAS | Flags::CLOSURE) || self.infcx.may_normalize(ty) => {}
            Some(_) => found.push(ty),
            None if ty.is_alias() => {}
            None => {
                ty.captures().map_or(ty.args(), Ty::args).into_iter().for_each(|it| self.collect_holders(it, found))
            }
        }
    }

    /// A type parameter in a hidden type that may not live as long as the opaque's `+ 'a` says.
    pub(super) fn unmet_lifetime_bound(&self, entry: OpaqueUse, solution: &Solution) -> Option<ProblemKind> {
        self.engine.lifetime_bounds(entry.opaque).into_iter().find_map(|must_outlive| {
            let lifetime = self.too_short_in(entry.hidden, must_outlive, solution)?;
            Some(ProblemKind::LifetimeTooShort { lifetime, must_outlive })
        })
    }

    /// A parameter or associated type in `ty` that is not known to outlive the universal `region`.
    fn too_short_in(&self, ty: Ty, region: Ty, solution: &Solution) -> Option<Ty> {
        let in_any = |types: &[Ty]| types.iter().find_map(|&ty| self.too_short_in(ty, region, solution));
        self.engine.outer_components(ty).into_iter().find_map(|part| {
            let is_assumed = solution.type_bounds.iter().any(|&(bounded, bound)| {
                let holds_for_all = matches!(bound.kind(), Kind::Region(Region::Bound { .. }));
                bounded.kind() == part.kind() && (holds_for_all || solution.universals.outlives(bound, region))
            });
            let may_outlive =
                |&bound: &Ty| solution.above(bound).iter().all(|&it| solution.universals.outlives(it, region));
            let is_declared = || self.engine.lifetime_bounds(part).iter().any(may_outlive);
            match part.kind() {
                _ if part.is_region() || is_assumed || is_declared() => None,
                Kind::Param(_) => self.engine.program.generics(self.owner).has_type_parameter(part).then_some(part),
                Kind::Opaque(_) => in_any(&part.args()),
                Kind::Projection(_) if self.engine.culprit_of(part).is_some() => in_any(&part.args()),
                _ => in_any(&part.args()).map(|_| part),
            }
        })
    }
}

impl Engine<'_> {
    /// The lifetimes that the bounds of an opaque or associated type say it outlives.
    pub(crate) fn lifetime_bounds(&self, alias: Ty) -> Vec<Ty> {
        if !alias.is_alias() {
            return Vec::new();
        }
        let bounds = self.cx().implied_bounds(alias.kind());
        let own = bounds.iter().filter(|it| it.kind == PredicateKind::Outlives && it.self_ty().kind() == alias.kind());
        // Only `'static` outlives all lifetimes.
        let named = |bound: Ty| if bound.binders_needed() == 0 { bound } else { Region::Static.into() };
        own.map(|bound| named(bound.sides().1.subst(&alias.args()))).collect()
    }
}

//! The signature of an impl's method must be a subtype of its trait's. The impl chooses its own late-bound lifetimes,
//! and must make do with any that a caller gives for the trait's.

use opaque_solver::{Args, DefId, Flags, Kind, Param, ParamKind, PredicateKind, Region, Ty, Variance};

use crate::regions::Outlives;
use crate::{Engine, Unlikeness};

impl Engine<'_> {
    /// `args` are the parameters of the trait's method, `declared`, in the terms of the impl's.
    pub(super) fn unmet_outlives_of_method(&self, method: DefId, declared: DefId, args: Args) -> Option<Unlikeness> {
        let (program, own) = (self.program, self.program.generics(method));
        let given_by_caller = |(nth, (arg, param)): (usize, (Ty, &opaque_solver::GenericParam))| match param.kind {
            ParamKind::LateLifetime => {
                Region::Param(Param { index: (own.params.len() + nth) as u32, name: param.name }).into()
            }
            _ => arg,
        };
        let args: Args =
            args.into_iter().zip(&program.generics(declared).params).enumerate().map(given_by_caller).collect();
        let (in_trait, in_impl) = (program.signature(declared), program.signature(method));
        let (inputs, output) = (in_trait.inputs.subst(&args), in_trait.output.subst(&args));

        let mut needed = Vec::new();
        for (given, taken) in inputs.into_iter().zip(in_impl.inputs) {
            self.relate_lifetimes(given, Variance::Covariant, taken, &mut needed);
        }
        self.relate_lifetimes(in_impl.output, Variance::Covariant, output, &mut needed);

        let header = program.item(method).parent.into_iter().flat_map(|it| program.impl_header(it).args);
        let written = Ty::tuple(inputs.into_iter().chain([output]).chain(header));
        let types = Ty::tuple([written].into_iter().chain(self.normalized(written, method)));
        let promised = program.predicates(declared).iter().map(|it| it.subst(&args)).collect::<Vec<_>>();
        let clauses = self.elaborate(promised.into_iter().chain(self.env(method).clauses().iter().copied()));
        let stated = clauses.iter().filter(|it| it.kind == PredicateKind::Outlives).map(|it| it.sides());
        let mut assumed = Vec::new();
        for (longer, shorter) in stated.chain(self.implied_outlives(types)) {
            longer.visit(Flags::KNOWN_REGION, |part| assumed.extend(part.is_region().then_some((part, shorter))));
        }

        let is_chosen = |lifetime: Ty| {
            let param = lifetime.param().and_then(|it| own.params.get(it.index as usize));
            param.is_some_and(|it| it.kind == ParamKind::LateLifetime)
        };
        let (longer, shorter) = needed.iter().filter(|it| !is_chosen(it.0)).find_map(|&(longer, _)| {
            let granted = outlived(longer, &assumed, |_| true);
            let is_unmet =
                |it: &Ty| !is_chosen(*it) && !granted.contains(it) && !granted.contains(&Region::Static.into());
            Some((longer, outlived(longer, &needed, is_chosen).into_iter().find(is_unmet)?))
        })?;
        Some(Unlikeness::Outlives { longer, shorter })
    }

    /// Adds what makes `sub` a subtype of `sup`. Aliases, and parts of different shapes, add nothing.
    fn relate_lifetimes(&self, sub: Ty, variance: Variance, sup: Ty, needed: &mut Vec<Outlives>) {
        let is_free = |ty: Ty| matches!(ty.kind(), Kind::Region(Region::Param(_) | Region::Static));
        if is_free(sub) && is_free(sup) {
            needed.extend(matches!(variance, Variance::Covariant | Variance::Invariant).then_some((sub, sup)));
            needed.extend(matches!(variance, Variance::Contravariant | Variance::Invariant).then_some((sup, sub)));
        } else if sub.kind() == sup.kind() && !sub.is_alias() && sub.has(Flags::KNOWN_REGION) {
            let declared = if let Kind::Adt(def) = sub.kind() { self.program.variances(def) } else { [].into() };
            for (index, (inner, other)) in sub.args().into_iter().zip(sup.args()).enumerate() {
                let builtin = || Variance::of_builtin(sub.kind(), index, sub.args().len());
                self.relate_lifetimes(
                    inner,
                    variance.then(declared.get(index).copied().unwrap_or_else(builtin)),
                    other,
                    needed,
                );
            }
        }
    }
}

/// `from`, and all that it outlives by `pairs`, directly or through lifetimes that `may_pass`.
fn outlived(from: Ty, pairs: &[Outlives], may_pass: impl Fn(Ty) -> bool) -> Vec<Ty> {
    let mut found = vec![from];
    for next in 0.. {
        let Some(&longer) = found.get(next) else { break };
        for &(_, shorter) in pairs.iter().filter(|it| it.0 == longer && (next == 0 || may_pass(longer))) {
            found.extend((!found.contains(&shorter)).then_some(shorter));
        }
    }
    found
}

//! Equating and subtyping.
//!
//! Both sides must be normalized, so that the projections in them are rigid. Opaques are the exception: what
//! happens to one in its defining scope is the difference between the solvers.

use super::{InferCtxt, NoSolution};
use crate::{Args, Flags, Kind, Mutability, Predicate, PredicateKind, Region, Sort, Ty, Variance, limits};

/// Whether the old solver may define an opaque here. The next solver always may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefineOpaqueTypes {
    Yes,
    No,
}

impl From<bool> for DefineOpaqueTypes {
    fn from(may_define: bool) -> Self {
        if may_define { Self::Yes } else { Self::No }
    }
}

type Related = Result<(), NoSolution>;

impl Variance {
    /// Of what stands at a place of variance `inner`, in a type at a place of this variance.
    pub fn then(self, inner: Variance) -> Variance {
        match (self, inner) {
            (Variance::Invariant | Variance::Bivariant, _) | (_, Variance::Covariant) => self,
            (_, Variance::Invariant | Variance::Bivariant) | (Variance::Covariant, _) => inner,
            (Variance::Contravariant, Variance::Contravariant) => Variance::Covariant,
        }
    }

    /// Of an argument of a type that is no struct, enum or union.
    pub fn of_builtin(kind: Kind, index: usize, count: usize) -> Variance {
        match (kind, index) {
            (
                Kind::Ref(Mutability::Shared) | Kind::Ptr(Mutability::Shared) | Kind::Array | Kind::Slice | Kind::Tuple,
                _,
            )
            | (Kind::Ref(_) | Kind::Dyn, 0) => Variance::Covariant,
            (Kind::FnPtr(_), _) if index + 1 == count => Variance::Covariant,
            (Kind::FnPtr(_), _) => Variance::Contravariant,
            _ => Variance::Invariant,
        }
    }
}

impl InferCtxt<'_> {
    /// On failure, part of the work stays done: see [`InferCtxt::attempt`].
    pub fn equate(&mut self, a: Ty, b: Ty, define: DefineOpaqueTypes) -> Related {
        self.relate(a, Variance::Invariant, b, define)
    }

    /// Equates pairwise, as trait solving does: the old solver defines no opaque.
    pub fn equate_args(&mut self, a: &[Ty], b: &[Ty]) -> Related {
        if a.len() != b.len() {
            return Err(NoSolution);
        }
        a.iter().zip(b).try_for_each(|(&a, &b)| self.equate(a, b, DefineOpaqueTypes::No))
    }

    /// With `Covariant`, makes `a` a subtype of `b`.
    pub fn relate(&mut self, a: Ty, variance: Variance, b: Ty, define: DefineOpaqueTypes) -> Related {
        let (a, b) = (self.shallow(a), self.shallow(b));
        if a == b {
            return Ok(());
        }
        match (a.kind(), b.kind()) {
            (Kind::Unknown(gap), _) => self.poison(b, gap),
            (_, Kind::Unknown(gap)) => self.poison(a, gap),
            _ if a.is_region() || b.is_region() => self.relate_regions(a, variance, b),
            (Kind::Var(Sort::General, older), Kind::Var(Sort::General, newer)) if older < newer => self.bind(b, a),
            (Kind::Var(Sort::General, _), _) => return self.instantiate(a, b),
            (_, Kind::Var(Sort::General, _)) => return self.instantiate(b, a),
            (Kind::Opaque(_), _) | (_, Kind::Opaque(_)) => return self.relate_opaque(a, b, define),
            _ if let Some(gap) = a.unevaluated().or(b.unevaluated()) => limits::reached(gap),
            _ => return self.relate_rigid(a, variance, b, define),
        }
        Ok(())
    }

    fn instantiate(&mut self, var: Ty, value: Ty) -> Related {
        let value = self.resolve(value);
        let value = self.generalize(value);
        if value.find(Flags::TYPE_VAR, |part| (part == var).then_some(())).is_some() {
            return Err(NoSolution);
        }
        self.bind(var, value);
        Ok(())
    }

    /// Where a definable opaque is never rigid, a variable must not take one for its value, lest that become its own
    /// hidden type.
    fn generalize(&mut self, value: Ty) -> Ty {
        if !self.cx.rules.always_normalizes_opaques() || self.mode.tracks_regions {
            return value;
        }
        value.replace(Flags::OPAQUE, &mut |part| match part.kind() {
            Kind::Opaque(def)
                if part.binders_needed() == 0 && self.may_normalize(part) && self.mode.anchor.contains(def) =>
            {
                let hidden = self.fresh_ty();
                self.add_goal(Predicate::new(PredicateKind::AliasRelate, [part, hidden]));
                Some(hidden)
            }
            _ => None,
        })
    }

    fn relate_opaque(&mut self, a: Ty, b: Ty, define: DefineOpaqueTypes) -> Related {
        if self.cx.rules.defers_alias_relate() || self.mode.coherence.is_some() {
            if self.may_normalize(a) || self.may_normalize(b) {
                self.add_goal(Predicate::new(PredicateKind::AliasRelate, [a, b]));
                return Ok(());
            }
        } else if a.kind() != b.kind() && define == DefineOpaqueTypes::Yes {
            // The expected type comes second, and is the one to be defined.
            return self.define_either(b, a);
        }
        self.relate_rigid(a, Variance::Invariant, b, define)
    }

    /// Relates two types by their heads and arguments, aliases too.
    pub(crate) fn relate_rigid(&mut self, a: Ty, variance: Variance, b: Ty, define: DefineOpaqueTypes) -> Related {
        match (a.kind(), b.kind()) {
            (Kind::Var(left, older), Kind::Var(right, newer)) if left == right => {
                if older < newer {
                    self.bind(b, a)
                } else {
                    self.bind(a, b)
                }
            }
            (Kind::Var(Sort::Int, _), Kind::Int(_)) | (Kind::Var(Sort::Float, _), Kind::Float(_)) => self.bind(a, b),
            (Kind::Int(_), Kind::Var(Sort::Int, _)) | (Kind::Float(_), Kind::Var(Sort::Float, _)) => self.bind(b, a),
            (left, right) if left != right || a.args().len() != b.args().len() => return Err(NoSolution),
            (kind, _) if !Ty::binds(kind) || a.args().binders_needed().max(b.args().binders_needed()) == 0 => {
                return self.relate_arguments(kind, a.args(), variance, b.args(), define);
            }
            (kind, _) if !self.mode.tracks_regions => {
                // Projections under a binder could not be normalized until it is opened.
                let [left, right] = [a, b].map(|ty| self.open(ty.args()).map(|arg| self.normalize(arg)));
                return self.relate_arguments(kind, left, variance, right, define);
            }
            _ => {
                if variance != Variance::Contravariant {
                    self.relate_binders(a, b, define)?;
                }
                if variance != Variance::Covariant {
                    self.relate_binders(b, a, define)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn relate_arguments(
        &mut self,
        head: Kind,
        left: Args,
        variance: Variance,
        right: Args,
        define: DefineOpaqueTypes,
    ) -> Related {
        let declared = match head {
            Kind::Adt(def) if self.mode.tracks_regions && variance != Variance::Invariant => {
                Some(self.cx.program.variances(def))
            }
            _ => None,
        };
        left.into_iter().zip(right).enumerate().try_for_each(|(index, (a, b))| {
            let declared = declared.as_ref().and_then(|all| all.get(index).copied());
            let inner = declared.unwrap_or_else(|| Variance::of_builtin(head, index, left.len()));
            self.relate(a, variance.then(inner), b, define)
        })
    }

    fn relate_regions(&mut self, a: Ty, variance: Variance, b: Ty) {
        let is_tracked = |ty: Ty| ty.is_region() && ty.kind() != Kind::Region(Region::Erased);
        if !self.mode.tracks_regions || !is_tracked(a) || !is_tracked(b) {
            return;
        }
        match variance {
            Variance::Bivariant => {}
            Variance::Covariant => self.add_outlives(a, b),
            Variance::Contravariant => self.add_outlives(b, a),
            _ if !self.equates_regions_by_outlives && self.can_name(a, b) => self.bind(a, b),
            _ if !self.equates_regions_by_outlives && self.can_name(b, a) => self.bind(b, a),
            _ => {
                self.add_outlives(a, b);
                self.add_outlives(b, a);
            }
        }
    }
}

//! The impls that the language provides.

use super::assembly::{Candidate, Goal, Tried};
use crate::{AdtKind, Certainty, InferCtxt, IntTy, Kind, Lang, Mutability, NoSolution, Predicate, Sort, Source, Ty};

pub(super) fn is_always_sized(kind: Kind) -> bool {
    is_plain_value(kind)
        || matches!(kind, Kind::Ref(_) | Kind::Array | Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_))
}

/// Whether a type with this head is `Copy` whatever its arguments.
fn is_plain_value(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Bool
            | Kind::Char
            | Kind::Never
            | Kind::Int(_)
            | Kind::Float(_)
            | Kind::Var(Sort::Int | Sort::Float, _)
            | Kind::Ref(Mutability::Shared)
            | Kind::Ptr(_)
            | Kind::FnDef(_)
            | Kind::FnPtr(_)
    )
}

impl InferCtxt<'_> {
    pub(super) fn builtin_candidates(&mut self, goal: Goal, candidates: &mut Vec<Candidate>) {
        let Some(lang) = self.cx.lang_of(goal.trait_def) else { return };
        let ty = goal.self_ty();
        let mut add =
            |this: &mut Self, run: &dyn Fn(&mut Self) -> Tried| candidates.extend(this.candidate(Source::Builtin, run));
        match (lang, ty.kind()) {
            (Lang::MetaSized | Lang::PointeeSized | Lang::Destruct, _)
            | (Lang::Tuple, Kind::Tuple)
            | (Lang::FnPtr, Kind::FnPtr(_)) => add(self, &|_| Ok(Certainty::Yes)),
            (Lang::Sized | Lang::Copy | Lang::Clone, _) => {
                if let Some(parts) = if lang == Lang::Sized { self.sized_parts(ty) } else { copied_parts(ty) } {
                    add(self, &|this| {
                        this.goals.extend(parts.iter().map(|&part| Predicate::implements(goal.trait_def, [part])));
                        Ok(Certainty::Yes)
                    });
                }
            }
            (
                Lang::Fn | Lang::FnMut | Lang::FnOnce | Lang::AsyncFn | Lang::AsyncFnMut | Lang::AsyncFnOnce,
                Kind::FnDef(_) | Kind::FnPtr(_) | Kind::Closure(_) | Kind::AsyncClosure(_),
            ) => add(self, &|this| this.match_callable(goal, lang)),
            (Lang::Future, Kind::Coroutine(_)) => add(self, &|this| this.project(goal, ty.args()[0])),
            (Lang::Unsize, _) => self.unsize_candidates(goal, candidates),
            (Lang::Pointee, _) => add(self, &|this| this.match_pointee(goal)),
            (Lang::DiscriminantKind, _) => {
                add(self, &|this| if goal.projection().is_some() { this.stay_rigid(goal) } else { Ok(Certainty::Yes) });
            }
            _ => {}
        }
    }

    /// The types that must be `Sized` for `ty` to be. `None` if the language does not make it so.
    fn sized_parts(&self, ty: Ty) -> Option<Vec<Ty>> {
        match ty.kind() {
            kind if is_always_sized(kind) => Some(Vec::new()),
            Kind::Tuple | Kind::Adt(_) => Some(self.last_field(ty).into_iter().collect()),
            _ => None,
        }
    }

    /// The one part of a struct or tuple that may be unsized.
    pub fn last_field(&self, ty: Ty) -> Option<Ty> {
        match ty.kind() {
            Kind::Tuple => ty.args().last().copied(),
            Kind::Adt(def) => {
                let adt = self.cx.program.adt(def);
                let field = adt.variants.first().filter(|_| adt.kind == AdtKind::Struct)?.fields.last()?;
                Some(field.ty.subst(&ty.args()))
            }
            _ => None,
        }
    }

    fn match_pointee(&mut self, goal: Goal) -> Tried {
        let Some((metadata, ..)) = goal.projection() else { return Ok(Certainty::Yes) };
        let ty = goal.self_ty();
        let lang_item = |item| self.cx.program.lang_item(item).ok_or(NoSolution);
        let value = match (ty.kind(), self.last_field(ty)) {
            (Kind::Str | Kind::Slice, _) => Kind::Int(IntTy::Usize).into(),
            (Kind::Dyn, _) => Ty::new(Kind::Adt(lang_item(Lang::DynMetadata)?), [ty]),
            (_, Some(tail)) => Ty::new(Kind::Projection(metadata), [tail]),
            (Kind::Param(_) | Kind::Projection(_) | Kind::Opaque(_), _) => {
                let sized = Predicate::implements(lang_item(Lang::Sized)?, [ty]);
                if self.evaluate(sized).certainty().is_err() {
                    return self.stay_rigid(goal);
                }
                Ty::unit()
            }
            _ => Ty::unit(),
        };
        self.project(goal, value)
    }
}

/// The types that must be `Copy` or `Clone` for `ty` to be. `None` if only an impl can make it so.
fn copied_parts(ty: Ty) -> Option<Vec<Ty>> {
    match ty.kind() {
        kind if is_plain_value(kind) => Some(Vec::new()),
        Kind::Tuple => Some(ty.args().to_vec()),
        _ => Some(vec![ty.closure_parts()?.captures]),
    }
}

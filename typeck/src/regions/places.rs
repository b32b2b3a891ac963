//! The constraints of places, of borrowing them, and of the patterns that take them apart.

use opaque_solver::{Kind, Lang, Mutability, Ty};

use super::RegionChecker;
use crate::tree::{self, ExprKind, ExprRef, PatKind, PatRef, Step};

#[derive(Clone)]
pub(super) struct Place {
    pub ty: Ty,
    /// The lifetimes of the references that lead here. A borrow of the place can be no longer.
    limits: Vec<Ty>,
}

impl Place {
    pub fn owned(ty: Ty) -> Place {
        Place { ty, limits: Vec::new() }
    }
}

impl RegionChecker<'_> {
    pub(super) fn place(&mut self, expr: ExprRef) -> Place {
        let erased = self.tree[expr].ty;
        match self.tree[expr].kind {
            ExprKind::Local(local) => Place::owned(self.conform(self.locals[local.0 as usize], erased)),
            ExprKind::Static(def) => {
                let declared = self.engine.program.declared_type(def).map(|ty| self.normalize(ty));
                self.part(&Place::owned(erased), declared, erased)
            }
            ExprKind::Field { base, index } => {
                let base = self.place(base);
                self.field(&base, 0, index, erased)
            }
            ExprKind::Deref(base) => {
                let base = self.place(base);
                self.deref(&base, erased)
            }
            ExprKind::OverloadedDeref(base) => {
                let base = self.place(base);
                let target = self.projected(Lang::Deref, "Target", &[base.ty]);
                self.part(&base, target, erased)
            }
            ExprKind::Index { base, index, is_overloaded } => {
                let (base, index) = (self.place(base), self.value(index));
                let element = match is_overloaded {
                    true => self.projected(Lang::Index, "Output", &[base.ty, index]),
                    false => self.field_type(base.ty, 0, 0),
                };
                self.part(&base, element, erased)
            }
            _ => Place::owned(self.value(expr)),
        }
    }

    pub(super) fn follow(&mut self, path: &tree::Place) -> Place {
        let local = Place::owned(self.locals[path.local.0 as usize]);
        path.steps.iter().fold(local, |place, &(step, erased)| match step {
            Step::Deref => self.deref(&place, erased),
            Step::Field(index) => self.field(&place, 0, index, erased),
            Step::Inner => self.part(&place, None, erased),
        })
    }

    pub(super) fn borrow(&mut self, place: &Place, mutability: Mutability) -> Ty {
        let region = self.infcx.fresh_region();
        place.limits.iter().for_each(|&limit| self.infcx.add_outlives(limit, region));
        Ty::reference(region, place.ty, mutability)
    }

    fn projected(&mut self, trait_item: Lang, name: &str, args: &[Ty]) -> Option<Ty> {
        let def = self.infcx.cx.associated_type(trait_item, name)?;
        Some(self.normalize(Ty::new(Kind::Projection(def), args)))
    }

    /// A place that lives as long as `whole` does.
    fn part(&mut self, whole: &Place, ty: Option<Ty>, erased: Ty) -> Place {
        self.is_exact &= ty.is_some();
        let ty = match ty {
            Some(ty) => self.conform(ty, erased),
            None => self.fresh(erased),
        };
        Place { ty, limits: whole.limits.clone() }
    }

    fn field(&mut self, base: &Place, variant: usize, index: usize, erased: Ty) -> Place {
        let ty = self.field_type(base.ty, variant, index);
        self.part(base, ty, erased)
    }

    /// What is behind a shared reference stays there for that reference's whole lifetime, however it was reached.
    fn deref(&mut self, base: &Place, erased: Ty) -> Place {
        let pointer = self.structure_of(base.ty);
        let pointee = pointer.pointee().map(|(pointee, _)| pointee).or(pointer.args().first().copied());
        let mut place = self.part(base, pointee, erased);
        match pointer.kind() {
            Kind::Ref(Mutability::Shared) => place.limits = vec![pointer.args()[0]],
            Kind::Ref(Mutability::Mut) => place.limits.push(pointer.args()[0]),
            Kind::Ptr(_) => place.limits.clear(),
            _ => {}
        }
        place
    }

    /// Any index of an array or slice gives its element.
    pub(super) fn field_type(&mut self, ty: Ty, variant: usize, index: usize) -> Option<Ty> {
        let ty = self.structure_of(ty);
        match ty.kind() {
            Kind::Tuple => ty.args().get(index).copied(),
            Kind::Array | Kind::Slice => Some(ty.args()[0]),
            Kind::Adt(def) => {
                let declared = self.engine.program.adt(def).variants.get(variant)?.fields.get(index)?.ty;
                Some(self.normalize(declared.subst(&ty.args())))
            }
            _ => None,
        }
    }

    /// Looking inside an opaque of the defining scope is a use of its hidden type.
    pub(super) fn structure_of(&mut self, ty: Ty) -> Ty {
        let ty = self.infcx.resolve(ty);
        if !self.infcx.may_normalize(ty) {
            return ty;
        }
        let hidden = self.infcx.replace_opaques_with_variables(ty).unwrap_or(ty);
        self.solve();
        self.infcx.resolve(hidden)
    }

    pub(super) fn bind(&mut self, pat: PatRef, place: &Place) {
        let tree = self.tree;
        match &tree[pat].kind {
            PatKind::Wildcard | PatKind::Test => {}
            &PatKind::Binding { local, by_ref, subpattern } => {
                let value = by_ref.map_or(place.ty, |mutability| self.borrow(place, mutability));
                self.flow(value, self.locals[local.0 as usize]);
                subpattern.into_iter().for_each(|inner| self.bind(inner, place));
            }
            &PatKind::Deref(inner) => {
                let pointee = self.deref(place, tree[inner].ty);
                self.bind(inner, &pointee);
            }
            PatKind::Fields { variant, fields, .. } => {
                for &(index, inner) in fields {
                    let field = self.field(place, *variant, index, tree[inner].ty);
                    self.bind(inner, &field);
                }
            }
            PatKind::Slice { elements, rest } => {
                for &inner in elements {
                    let element = self.field(place, 0, 0, tree[inner].ty);
                    self.bind(inner, &element);
                }
                if let Some(rest) = *rest {
                    let erased = tree[rest].ty;
                    let mut element = self.field_type(place.ty, 0, 0);
                    let ty = erased.map_args(|length| element.take().unwrap_or(length));
                    let part = self.part(place, Some(ty), erased);
                    self.bind(rest, &part);
                }
            }
            PatKind::Or(alternatives) => alternatives.iter().for_each(|&inner| self.bind(inner, place)),
            &PatKind::Assign(target) => {
                let target = self.place(target);
                self.flow(place.ty, target.ty);
            }
        }
    }

    pub(super) fn binds_by_reference(&self, pat: PatRef) -> bool {
        let mut found = false;
        self.tree.visit_pat(pat, &mut |part| found |= matches!(part.kind, PatKind::Binding { by_ref: Some(_), .. }));
        found
    }

    /// The type of the local, if the pattern is only its name.
    pub(super) fn whole_binding(&self, pat: PatRef) -> Option<Ty> {
        match self.tree[pat].kind {
            PatKind::Binding { local, by_ref: None, .. } => Some(self.locals[local.0 as usize]),
            _ => None,
        }
    }
}

//! Places: a variable, and the projections to a part of it. Capture analysis and the MIR both speak of these.

use opaque_solver::{Kind, Program, Ty};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<Base> {
    pub base: Base,
    /// Each with the type that it leads to.
    pub projections: Vec<(Projection, Ty)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Projection {
    /// Of a reference, raw pointer or `Box`.
    Deref,
    /// Of a tuple, struct or union, or of an enum's only variant.
    Field(usize),
    VariantField {
        variant: usize,
        field: usize,
    },
    /// Any element.
    Index,
    /// The element that one part of a slice pattern matches.
    Element(usize),
    /// What the `..` of a slice pattern matches.
    Subslice,
}

impl<Base> From<Base> for Place<Base> {
    fn from(base: Base) -> Self {
        Place { base, projections: Vec::new() }
    }
}

impl<Base: Copy + Eq> Place<Base> {
    pub fn project(mut self, projection: Projection, ty: Ty) -> Self {
        self.projections.push((projection, ty));
        self
    }

    /// The variable, if the place is all of it.
    pub fn as_whole(&self) -> Option<Base> {
        self.projections.is_empty().then_some(self.base)
    }

    /// Whether the place is behind a pointer, and so is no part of its variable's own memory.
    pub fn is_indirect(&self) -> bool {
        self.projections.iter().any(|step| step.0 == Projection::Deref)
    }

    /// The type after the first `steps` projections.
    pub fn type_along(&self, base_ty: Ty, steps: usize) -> Ty {
        steps.checked_sub(1).map_or(base_ty, |last| self.projections[last].1)
    }

    pub fn ty(&self, base_ty: Ty) -> Ty {
        self.type_along(base_ty, self.projections.len())
    }

    /// Whether one of the two is the other, or is reached through it.
    pub fn overlaps(&self, other: &Self) -> bool {
        let may_meet = |a: Projection, b: Projection| a == b || a == Projection::Index || b == Projection::Index;
        self.base == other.base && self.projections.iter().zip(&other.projections).all(|(a, b)| may_meet(a.0, b.0))
    }

    pub fn is_prefix_of(&self, other: &Self) -> bool {
        self.projections.len() <= other.projections.len() && self.overlaps(other)
    }
}

/// A place as a user writes it, such as `self.names`, leaving out the dereferences that are implied.
pub(crate) fn spell(program: &dyn Program, variable: &str, mut ty: Ty, projections: &[(Projection, Ty)]) -> String {
    let mut text = variable.to_owned();
    for &(projection, next) in projections {
        match (projection, ty.kind()) {
            (Projection::Field(index), Kind::Adt(def)) => {
                let adt = program.adt(def);
                let field = adt.variants.first().and_then(|variant| variant.fields.get(index));
                text.extend(field.map(|field| format!(".{}", field.name)));
            }
            (Projection::Field(field) | Projection::VariantField { field, .. }, _) => text += &format!(".{field}"),
            (Projection::Index | Projection::Element(_) | Projection::Subslice, _) => text += "[..]",
            (Projection::Deref, _) => {}
        }
        ty = next;
    }
    if projections.last().is_some_and(|step| step.0 == Projection::Deref) { format!("*{text}") } else { text }
}

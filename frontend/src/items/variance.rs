//! How subtyping passes through each generic parameter of a struct, enum or union.

use std::sync::Arc;

use opaque_solver::{Flags, Kind, Lang, Mutability, ParamKind, Region, Ty, Variance};

use crate::db::{Db, DefKey};
use crate::items::adt::field_types;
use crate::items::library::is_unsafe_cell;

/// Types hold each other in cycles, which are solved to a fixed point.
#[salsa::tracked(returns(clone), cycle_initial = |db, _, key| without_fields(db, key).into())]
pub(crate) fn variances(db: &dyn Db, key: DefKey<'_>) -> Arc<[Variance]> {
    let mut own = without_fields(db, key);
    field_types(db, key.id()).into_iter().for_each(|field| observe(db, &mut own, field, Variance::Covariant));
    own.into()
}

fn without_fields(db: &dyn Db, key: DefKey<'_>) -> Vec<Variance> {
    let unused = match key.id() {
        adt if db.lang_item(Lang::PhantomData) == Some(adt) => Variance::Covariant,
        adt if is_unsafe_cell(db, adt) => Variance::Invariant,
        _ => Variance::Bivariant,
    };
    let params = &db.generics(key.id()).params;
    params.iter().map(|param| if param.kind == ParamKind::Const { Variance::Invariant } else { unused }).collect()
}

/// Notes that `ty` stands in a field, at a place of this variance.
fn observe(db: &dyn Db, own: &mut [Variance], ty: Ty, place: Variance) {
    if !ty.has(Flags::PARAM | Flags::UNKNOWN) {
        return;
    }
    let args = ty.args();
    let behind = |mutability| if mutability == Mutability::Mut { Variance::Invariant } else { Variance::Covariant };
    let of_args = match ty.kind() {
        Kind::Param(param) | Kind::Region(Region::Param(param)) => {
            let variance = &mut own[param.index as usize];
            return *variance = both(*variance, place);
        }
        Kind::Unknown(_) => return own.fill(Variance::Invariant),
        Kind::Adt(inner) => db.variances(inner).to_vec(),
        Kind::Ref(mutability) => vec![Variance::Covariant, behind(mutability)],
        Kind::Ptr(mutability) => vec![behind(mutability)],
        Kind::Array => return observe(db, own, args[0], place),
        Kind::Slice | Kind::Tuple | Kind::Dyn => vec![Variance::Covariant; args.len()],
        Kind::FnPtr(_) => (1..args.len()).map(|_| Variance::Contravariant).chain([Variance::Covariant]).collect(),
        _ => vec![Variance::Invariant; args.len()],
    };
    for (arg, variance) in args.into_iter().zip(of_args) {
        observe(db, own, arg, inside(place, variance));
    }
}

/// The variance of a parameter that is used in two ways.
fn both(a: Variance, b: Variance) -> Variance {
    match (a, b) {
        (Variance::Bivariant, other) | (other, Variance::Bivariant) => other,
        _ if a == b => a,
        _ => Variance::Invariant,
    }
}

fn inside(outer: Variance, inner: Variance) -> Variance {
    match (outer, inner) {
        (Variance::Covariant, _) => inner,
        (Variance::Contravariant, Variance::Covariant) => Variance::Contravariant,
        (Variance::Contravariant, Variance::Contravariant) => Variance::Covariant,
        (Variance::Contravariant, _) => inner,
        (Variance::Invariant | Variance::Bivariant, _) => outer,
    }
}

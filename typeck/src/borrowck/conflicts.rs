//! Which accesses go against which loans.

use opaque_solver::{Kind, Mutability};

use super::loans::Loan;
use crate::Conflict;
use crate::mir::{Access, Body, BorrowKind, Destructors, Place};
use crate::place::Projection;

/// Whether a borrow of the place restricts anything. What is behind a shared reference or a raw pointer is not ours.
pub(super) fn is_restricted(graph: &Body, place: &Place) -> bool {
    (0..place.projections.len()).all(|step| {
        let pointer = place.type_along(graph[place.base].ty, step).kind();
        !matches!(pointer, Kind::Ref(Mutability::Shared) | Kind::Ptr(_) | Kind::Unknown(_))
    })
}

/// `is_reserved`: the loan is two-phase, and its reference has not been used yet.
pub(super) fn conflict(
    graph: &Body,
    destructors: &Destructors<'_>,
    (loan, is_reserved): (&Loan<'_>, bool),
    (place, access): (&Place, Access),
) -> Option<Conflict> {
    if !loan.place.overlaps(place) {
        return None;
    }
    // The projections from what is accessed on to what is borrowed.
    let beyond = (place.projections.len()..loan.place.projections.len())
        .map(|step| (loan.place.type_along(graph[place.base].ty, step), loan.place.projections[step].0));
    let is_in_place = beyond.clone().all(|(_, projection)| projection != Projection::Deref);
    let is_exclusive = loan.kind != BorrowKind::Shared && !is_reserved;
    let borrowing = |mutability| match (loan.kind, mutability) {
        (BorrowKind::Unique, _) => Conflict::BorrowWhileUnique,
        (BorrowKind::Shared, _) | (_, Mutability::Shared) => Conflict::MutableAndShared,
        _ => Conflict::MutableTwice,
    };
    match access {
        Access::Mention | Access::MaybeMove | Access::StorageLive => None,
        Access::Copy => is_exclusive.then_some(Conflict::Use),
        Access::Inspect => (is_exclusive && is_in_place).then_some(Conflict::Use),
        Access::Move => Some(Conflict::Move),
        Access::Borrow(BorrowKind::Unique) if loan.kind == BorrowKind::Unique => Some(Conflict::UniqueTwice),
        Access::Borrow(BorrowKind::Unique) => Some(Conflict::UniqueWhileBorrowed),
        Access::Borrow(BorrowKind::TwoPhase) if loan.kind == BorrowKind::Shared => None,
        Access::Borrow(kind) => {
            (is_exclusive || kind.mutability() == Mutability::Mut).then(|| borrowing(kind.mutability()))
        }
        Access::Write => is_in_place.then_some(Conflict::Assign),
        Access::StorageDead => is_in_place.then_some(Conflict::Dropped),
        Access::Drop { is_replace } => {
            // Dropping a reference leaves its target alone, unless the destructor of one of its owners could reach that.
            let is_reference = |ty: opaque_solver::Ty| matches!(ty.kind(), Kind::Ref(_));
            let mut owners = beyond.clone().take_while(|&(ty, _)| !is_reference(ty));
            let has_destructor =
                owners.any(|(ty, step)| step != Projection::Deref && destructors.drop_impl(ty).is_some());
            match beyond.clone().any(|(ty, _)| is_reference(ty)) {
                true if !has_destructor => None,
                _ if is_replace => Some(Conflict::Assign),
                true => Some(Conflict::Destructor),
                false => Some(Conflict::Dropped),
            }
        }
    }
}

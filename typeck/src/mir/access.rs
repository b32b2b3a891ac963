//! What each statement does to which places.

use super::{BorrowKind, Local, Operand, Place, Rvalue, StatementKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Copy,
    Move,
    MaybeMove,
    Inspect,
    Mention,
    Borrow(BorrowKind),
    Write,
    Drop { is_replace: bool },
    StorageLive,
    StorageDead,
}

impl StatementKind {
    /// Calls `f` for each access, in the order they happen.
    pub fn accesses(&self, mut f: impl FnMut(&Place, Access)) {
        match self {
            Self::Nop | Self::Downcast { .. } | Self::Ascribe { .. } => {}
            Self::Assign(target, value) => {
                value.accesses(&mut f);
                f(target, Access::Write);
            }
            &Self::StorageLive(local) => f(&local.into(), Access::StorageLive),
            &Self::StorageDead(local) => f(&local.into(), Access::StorageDead),
            Self::Inspect(place) => f(place, Access::Inspect),
            Self::Mention(place) => f(place, Access::Mention),
            &Self::Drop { ref place, is_replace } => f(place, Access::Drop { is_replace }),
            &Self::Await(future) => f(&future.into(), Access::Borrow(BorrowKind::Mut)),
            Self::Return => f(&Local::RETURN.into(), Access::Move),
        }
    }

    /// Whether `test` holds of an access to some place in `local`.
    pub fn has_access(&self, local: Local, test: impl Fn(&Place, Access) -> bool) -> bool {
        let mut found = false;
        self.accesses(|place, access| found |= place.base == local && test(place, access));
        found
    }
}

impl Operand {
    pub fn place(&self) -> Option<&Place> {
        if let Self::Copy(place) | Self::Move(place) = self { Some(place) } else { None }
    }
}

impl Rvalue {
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        let (listed, fields): (&[Operand], &[(usize, Operand)]) = match self {
            Self::Use(operand) | Self::Convert(_, operand, _) => (std::slice::from_ref(operand), &[]),
            Self::Plain(_, all) | Self::Closure { captures: all, .. } | Self::Call(_, all) => (all, &[]),
            Self::Aggregate { fields, .. } => (&[], fields),
            Self::Borrow(..) | Self::Unknown { .. } | Self::Output(_) | Self::Static(_) => (&[], &[]),
        };
        listed.iter().chain(fields.iter().map(|field| &field.1))
    }

    fn accesses(&self, f: &mut impl FnMut(&Place, Access)) {
        self.operands().for_each(|operand| match operand {
            Operand::Copy(place) => f(place, Access::Copy),
            Operand::Move(place) => f(place, Access::Move),
            Operand::Constant(_) | Operand::Item(..) => {}
        });
        match self {
            Self::Borrow(kind, place) => f(place, Access::Borrow(*kind)),
            Self::Unknown { places, .. } => places.iter().for_each(|place| f(place, Access::MaybeMove)),
            &Self::Output(future) => f(&future.into(), Access::Mention),
            _ => {}
        }
    }
}

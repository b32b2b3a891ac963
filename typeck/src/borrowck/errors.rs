//! Borrow errors, as the engine answers with them.

use opaque_solver::{Site, Symbol, Ty};

use crate::Culprit;

/// A place is used against a loan of it that still lasts.
#[derive(Clone, Debug)]
pub struct BorrowError {
    pub conflict: Conflict,
    /// What is borrowed, as it is written. `None` for a temporary.
    pub place: Option<String>,
    pub borrow: Site,
    pub is_mutable: bool,
    /// The closure or async block that makes the borrow, by capturing the place.
    pub captured_by: Option<Site>,
    /// What goes against the loan. For the end of a scope, the expression that ends.
    pub access: Site,
    pub explanation: BorrowExplanation,
    /// From the borrow to what keeps it. Never empty.
    pub captures: Vec<LifetimeCapture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// E0499
    MutableTwice,
    /// E0502
    MutableAndShared,
    /// E0500: a closure needs the place for itself.
    UniqueWhileBorrowed,
    /// E0501
    BorrowWhileUnique,
    /// E0524
    UniqueTwice,
    /// E0503
    Use,
    /// E0505
    Move,
    /// E0506
    Assign,
    /// E0597, or for a temporary E0716.
    Dropped,
    /// E0713: the place is behind a field of a value whose destructor runs.
    Destructor,
    /// E0515
    Returned,
    /// E0373
    OutlivedByClosure,
    /// E0521: the loan is stored outside the closure.
    LeavesClosure,
}

/// Why a loan still lasts.
#[derive(Clone, Debug)]
pub enum BorrowExplanation {
    /// A value that holds it is used here.
    UsedLater { site: Site, name: Option<Symbol> },
    /// A value that holds it, made at `site`, has a destructor that runs when `scope` ends.
    DroppedLater { site: Site, name: Option<Symbol>, ty: Ty, scope: Site },
    /// It must outlive the body. `lifetime` is `None` for one that has no name there.
    MustOutlive { demand: Demand, lifetime: Option<Ty> },
}

/// The code that asks for a lifetime.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub site: Site,
    pub kind: DemandKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DemandKind {
    Return,
    Argument,
    /// The conversion to a `dyn` type.
    Cast,
    /// A hidden type may use only the lifetimes that its opaque captures.
    HiddenType,
    Other,
}

/// An opaque or a future that holds a lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LifetimeCapture {
    pub culprit: Culprit,
    /// Where the value is made.
    pub site: Site,
    /// The parameter of the opaque whose argument has the lifetime. `None` in a hidden type or an async block.
    pub param: Option<Ty>,
}

/// A lifetime that the caller chooses is needed for longer than it may last.
#[derive(Clone, Debug)]
pub struct Escape {
    pub kind: EscapeKind,
    /// Each is `None` if it belongs to a closure, and so has no name.
    pub lifetime: Option<Ty>,
    pub must_outlive: Option<Ty>,
    /// The parameter or capture that has the lifetime.
    pub source: Option<(String, Site)>,
    /// The closure that it may not leave.
    pub closure: Option<Site>,
    pub demand: Demand,
    /// Never empty.
    pub captures: Vec<LifetimeCapture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EscapeKind {
    TooShort,
    /// E0521
    OutOfBody,
    /// The result of a call borrows what an `FnMut` closure captured.
    OutOfFnMut,
    /// E0621: a parameter's elided lifetime would have to be a named one.
    NeedsName,
}

/// A place is used, moved or changed where it does not allow that.
#[derive(Clone, Debug)]
pub struct PlaceError {
    pub fault: PlaceFault,
    /// As it is written. `None` for a temporary.
    pub place: Option<String>,
    pub ty: Ty,
    /// Its variable, or the first use of that in the closure.
    pub declared: Site,
    pub user: Mover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceFault {
    /// E0382
    Moved { at: Site, by: Mover, is_in_loop: bool },
    /// E0381
    Uninitialized,
    /// E0507, E0508 or E0509.
    Unmovable(Owner),
    /// E0384
    Reassigned,
    /// E0594 or E0596. With no `shared_by`, the variable is not `mut`.
    Immutable { is_write: bool, shared_by: Option<Owner> },
}

/// What takes a value, or a borrow of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mover {
    Await(Site),
    /// A closure or async block.
    Closure(Site),
    Other,
}

/// What a place belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Reference,
    /// One that may be called again.
    Closure {
        site: Site,
        is_fn_mut: bool,
    },
    Array,
    Destructor,
}

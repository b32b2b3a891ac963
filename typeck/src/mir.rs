//! The MIR: each function, closure and async block of a body as a control-flow graph.
//!
//! A node of the graph is one statement, and an analysis is a dataflow problem over all the locals that it follows. The
//! graph has the temporaries, drops and unwinding paths that rustc's has, since borrow errors and the size of a future
//! follow from exactly those. Lifetimes are erased. Code that can never run is left out.

mod access;
mod bit_set;
mod build;
mod dataflow;
mod dump;
mod elaborate;
mod frame;
mod index;
mod liveness;
mod move_paths;
mod moves;
mod needs_drop;
mod saved;

use std::ops::Index;

use opaque_solver::{DefId, Gap, Kind, Node, Site, Symbol, Ty};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::tree::{Conversion, ItemUse, OperatorForm};
pub use access::Access;
pub(crate) use bit_set::BitSet;
pub(crate) use build::{build, environment_access};
pub(crate) use dataflow::States;
pub(crate) use frame::Frame;
pub use liveness::Liveness;
pub(crate) use move_paths::MovePaths;
pub use needs_drop::Destructors;
pub(crate) use saved::SavedLocals;

pub use crate::place::Projection;

pub type Place = crate::place::Place<Local>;
pub type Points = FxHashSet<Point>;

/// The item's own graph first, and that of each closure or async block after the one that makes it.
#[derive(Default)]
pub struct Mir {
    pub bodies: Vec<Body>,
}

#[derive(Clone)]
pub struct Body {
    /// The type of the closure, async closure or async block, if this is not the item's own graph.
    pub closure: Option<Ty>,
    pub locals: Vec<LocalDecl>,
    /// The environment if there is one, then the parameters.
    pub inputs: Vec<Local>,
    /// The fields of the environment.
    pub upvars: Vec<Upvar>,
    /// The first is where it starts.
    pub statements: Vec<Statement>,
    pub predecessors: Vec<SmallVec<[Point; 2]>>,
    /// The statements that can be reached, each before its successors except along the back edge of a loop.
    pub reverse_postorder: Vec<Point>,
    /// The first code whose effect on values is not known, and whether it may hide an await.
    pub gap: Option<(Gap, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Local(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point(pub u32);

impl Local {
    pub const RETURN: Local = Local(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Point {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct LocalDecl {
    pub ty: Ty,
    pub role: Role,
    pub origin: Node,
    /// Whether there is an await in its scope.
    pub spans_await: bool,
    /// The statements that name it, in order.
    pub mentions: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Return,
    /// The tuple of what a closure captures, or a reference to it.
    Environment,
    Variable {
        name: Symbol,
        is_mut: bool,
    },
    Temporary,
    /// The address of a static.
    Static,
    /// A constant whose address is taken. It lives in the program, not in the frame.
    Promoted,
}

#[derive(Clone)]
pub struct Upvar {
    pub name: String,
    pub origin: Node,
    pub is_by_ref: bool,
    pub is_mut: bool,
}

#[derive(Clone)]
pub struct Statement {
    pub kind: StatementKind,
    /// For the end of a scope, the expression that ends.
    pub origin: Node,
    pub next: SmallVec<[Point; 2]>,
    /// Where a panic goes or, at an await, the dropping of the future.
    pub unwind: Option<Point>,
    pub is_cleanup: bool,
}

#[derive(Clone)]
pub enum StatementKind {
    Nop,
    /// If this unwinds, the place is not written.
    Assign(Place, Rvalue),
    StorageLive(Local),
    StorageDead(Local),
    /// Reads a discriminant, a length or a number, to branch on it.
    Inspect(Place),
    /// Keeps a place alive up to here, and reads nothing.
    Mention(Place),
    /// From here on, an enum is known to be of this variant, or known not to be. In a future, `true` counts as variant 1.
    Downcast {
        place: Place,
        variant: usize,
        holds: bool,
    },
    /// The type that the user wrote for a place. Unless `is_exact`, the place may have a subtype.
    Ascribe {
        place: Place,
        written: Ty,
        is_exact: bool,
    },
    /// Runs the destructor if the place holds a value. `is_replace`: an assignment to it follows.
    Drop {
        place: Place,
        is_replace: bool,
    },
    /// Polls a future where it lies, until it is ready.
    Await(Local),
    Return,
}

#[derive(Clone)]
pub enum Rvalue {
    Use(Operand),
    Borrow(BorrowKind, Place),
    Static(DefId),
    /// A value that borrows from nothing, such as a sum of numbers.
    Plain(Ty, Vec<Operand>),
    /// Code that was not understood. It may move from these places, or only look at them.
    Unknown {
        places: Vec<Place>,
        may_diverge: bool,
    },
    Aggregate {
        ty: Ty,
        variant: usize,
        fields: Vec<(usize, Operand)>,
    },
    /// A closure, async closure or async block, by its index in [`Mir::bodies`].
    Closure {
        body: usize,
        captures: Vec<Operand>,
    },
    Convert(Conversion, Operand, Ty),
    Call(Callee, Vec<Operand>),
    /// What the future that was just awaited gave.
    Output(Local),
}

/// What a call calls, given its first operand.
#[derive(Clone, Copy)]
pub enum Callee {
    /// That operand: a function, fn pointer or closure, or a reference to a closure.
    Value {
        is_borrowed: bool,
    },
    /// A method of the `Fn` or `AsyncFn` family, whose result is the associated type `output`.
    Callable {
        trait_def: DefId,
        output: DefId,
        is_borrowed: bool,
    },
    Operator(DefId, OperatorForm),
    Deref,
    Index,
}

#[derive(Clone)]
pub enum Operand {
    Copy(Place),
    Move(Place),
    Constant(Ty),
    Item(ItemUse, Ty),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BorrowKind {
    Shared,
    Mut,
    /// Mutable from its first use on, and only reserved before: the `v` of `v.push(v.len())`.
    TwoPhase,
    /// A closure's exclusive hold on a variable that is not `mut`.
    Unique,
    Raw(opaque_solver::Mutability),
}

impl Statement {
    pub fn successors(&self) -> impl Iterator<Item = Point> {
        self.next.iter().copied().chain(self.unwind)
    }

    pub fn makes_closure(&self, index: usize) -> bool {
        matches!(self.kind, StatementKind::Assign(_, Rvalue::Closure { body, .. }) if body == index)
    }

    /// Each successor, with whether it is reached by unwinding.
    pub fn edges(&self) -> impl Iterator<Item = (Point, bool)> {
        self.next.iter().map(|&next| (next, false)).chain(self.unwind.map(|next| (next, true)))
    }

    /// Whether this is unknown code on a branch, which may well be what leaves that branch.
    pub fn may_diverge(&self) -> bool {
        matches!(self.kind, StatementKind::Assign(_, Rvalue::Unknown { may_diverge: true, .. }))
    }
}

impl Mir {
    /// Of a closure, async closure or async block, or for [`Node::Item`] of the item itself.
    pub fn graph_of(&self, site: Site) -> Option<&Body> {
        self.bodies
            .iter()
            .find(|graph| graph.closure.and_then(Ty::closure_site).map_or(Node::Item, |it| it.node) == site.node)
    }
}

impl Body {
    pub fn is_future(&self) -> bool {
        self.closure.is_some_and(|ty| matches!(ty.kind(), Kind::Coroutine(_) | Kind::AsyncClosure(_)))
    }

    pub fn all_locals(&self) -> impl Iterator<Item = Local> + use<> {
        (0..self.locals.len() as u32).map(Local)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        (0..self.statements.len() as u32).map(Point)
    }

    pub fn awaits(&self) -> impl Iterator<Item = Point> {
        self.points().filter(|&point| matches!(self[point].kind, StatementKind::Await(_)))
    }

    pub fn ty(&self, place: &Place) -> Ty {
        place.ty(self[place.base].ty)
    }

    pub fn name(&self, local: Local) -> Option<Symbol> {
        if let Role::Variable { name, .. } = self[local].role { Some(name) } else { None }
    }

    /// The capture that a place is in, and how many projections lead to the captured place itself.
    pub fn upvar(&self, place: &Place) -> Option<(&Upvar, usize)> {
        let skipped = usize::from(matches!(self[place.base].ty.kind(), Kind::Ref(_)));
        match (self[place.base].role, place.projections.get(skipped)?.0) {
            (Role::Environment, crate::place::Projection::Field(index)) => {
                let upvar = self.upvars.get(index)?;
                Some((upvar, place.projections.len().min(skipped + 1 + usize::from(upvar.is_by_ref))))
            }
            _ => None,
        }
    }
}

impl Index<Local> for Body {
    type Output = LocalDecl;

    fn index(&self, local: Local) -> &LocalDecl {
        &self.locals[local.0 as usize]
    }
}

impl Index<Point> for Body {
    type Output = Statement;

    fn index(&self, point: Point) -> &Statement {
        &self.statements[point.0 as usize]
    }
}

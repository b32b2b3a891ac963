//! What the engine answers with.

use opaque_solver::{DefId, Gap, Node, Predicate, Proof, Site, Symbol, Ty};
use rustc_hash::FxHashMap;

use crate::body::ExprId;
use crate::{BorrowError, Escape, PlaceError};

/// What is behind an opaque: the design notes' `type_of`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HiddenType {
    /// In terms of the opaque's parameters. Where it is unknown, in whole or part, [`Ty::gap`] says why.
    pub ty: Ty,
    pub uses: Vec<DefiningUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefiningUse {
    pub opaque: DefId,
    pub site: Site,
}

/// A body after the first pass. Lifetimes in its types are erased.
#[derive(Clone, Debug, Default)]
pub struct CheckedBody {
    /// The type of each expression, before any coercion, and of each pattern. A binding has its local's type.
    pub types: FxHashMap<Node, Ty>,
    /// What each method call was resolved to. For a trait's method, that is the declaration in the trait.
    pub methods: FxHashMap<ExprId, DefId>,
    pub defining_uses: Vec<DefiningUse>,
    /// For each closure and async block. A coroutine of an `async fn` captures its parameters.
    pub captures: FxHashMap<Node, Vec<Capture>>,
    /// What was not understood, in the order met. Empty when the body is understood in full.
    pub gaps: Vec<Gap>,
    /// The auto traits that this body needs of an opaque from elsewhere, and that its bounds do not promise.
    pub leaks_relied_on: Vec<ReliedOnLeak>,
}

#[derive(Clone, Debug)]
pub struct Capture {
    /// The place, such as `self.names`.
    pub name: String,
    pub mode: CaptureMode,
    /// The type of the place itself.
    pub ty: Ty,
    /// A use of the place inside the closure.
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaptureMode {
    ByRef,
    ByMutRef,
    ByValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReliedOnLeak {
    pub opaque: DefId,
    pub auto_trait: DefId,
    pub site: Site,
}

/// An error that involves an opaque type, an async block or an async closure.
#[derive(Clone, Debug)]
pub struct Problem {
    pub site: Site,
    pub culprit: Culprit,
    pub kind: ProblemKind,
    /// Where a type that is not inferred could be written, the simplest place first.
    pub annotation_sites: Vec<Site>,
}

impl Problem {
    pub(crate) fn new(site: Site, culprit: impl Into<Culprit>, kind: ProblemKind) -> Problem {
        Problem { site, culprit: culprit.into(), kind, annotation_sites: Vec::new() }
    }
}

/// What makes an error ours to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Culprit {
    Opaque(DefId),
    /// An async block, an async closure or an `.await`.
    Async(Site),
    /// In this item, a future that has a name, or a parameter that is written `impl Trait`.
    Type(DefId, Ty),
    /// An `impl Trait` that makes no opaque, since it stands in this item where none is allowed.
    Misplaced(DefId),
}

impl Culprit {
    pub fn opaque(self) -> Option<DefId> {
        if let Culprit::Opaque(def) = self { Some(def) } else { None }
    }

    /// The opaque, or the item that the culprit is written in.
    pub fn def(self) -> DefId {
        match self {
            Culprit::Opaque(def) | Culprit::Misplaced(def) | Culprit::Type(def, _) => def,
            Culprit::Async(site) => site.owner,
        }
    }
}

impl From<DefId> for Culprit {
    fn from(opaque: DefId) -> Culprit {
        Culprit::Opaque(opaque)
    }
}

#[derive(Clone, Debug)]
pub enum ProblemKind {
    /// E0282: a type is needed here, and is not known. `ty` holds the variables.
    UnknownType {
        ty: Ty,
    },
    /// E0282: a type is needed here, and only later does a value of the culprit, at `stored_at`, decide it.
    TypedTooLate {
        stored_at: Site,
    },
    /// E0283 for a trait goal, E0284 for any other.
    AmbiguousGoal {
        goal: Predicate,
    },
    /// An auto trait asked inside the defining scope, or of a hidden type that waits on this body.
    AutoTraitCycle {
        goal: Predicate,
        in_defining_scope: bool,
    },
    /// `goal` was asked, and `leaf` is the part that fails.
    UnmetBound {
        goal: Predicate,
        leaf: Predicate,
    },
    /// E0308: the next solver proves an opaque's bounds as part of a coercion to it.
    HiddenTypeUnfit {
        leaf: Predicate,
    },
    /// A closure or function is not of the `Fn` trait that `goal` asks for.
    UnfitClosure {
        goal: Predicate,
        fault: ClosureFault,
    },
    /// E0282, or with a `bound` E0283: nothing says what a parameter of the function that returns the opaque is.
    UninferredParameter {
        param: Ty,
        bound: Option<DefId>,
    },
    /// E0728. `closure` is the one that it stands in, if it is not right in the item.
    AwaitOutsideAsync {
        closure: Option<Site>,
    },
    /// E0267: a `break` or `continue` would leave the async block or closure.
    JumpOutOfAsync,
    /// E0277: it is awaited, or must be a future for another reason.
    NotAFuture {
        ty: Ty,
        is_awaited: bool,
    },
    /// An impl's method does not take what its trait's does.
    SignatureUnlikeTrait(Unlikeness),
    /// E0790: nothing says which impl `Trait::name` means.
    UnknownImpl {
        trait_def: DefId,
    },
    /// Under the next solver, the hidden type would be `ty`, which holds the opaque: as written (E0308), or as an
    /// inferred generic argument (E0282).
    WouldContainItself {
        ty: Ty,
        is_inferred: bool,
    },
    /// `use<..>` must list every type and const parameter.
    UnlistedParameter {
        param: Ty,
    },
    Misused(Misuse),
    /// A bound names a lifetime that `use<..>` leaves out.
    UnlistedLifetime {
        lifetime: Ty,
    },
    /// What an impl's method returns holds `lifetime`. The trait's `impl Trait` does not capture that, or with
    /// `is_promised_static` says that it is `'static` (E0477).
    CapturesMoreThanTrait {
        lifetime: Ty,
        is_promised_static: bool,
    },
    /// E0038: a method of the trait returns the opaque.
    NotDynCompatible {
        trait_def: DefId,
    },
    /// An auto trait fails inside an opaque or a future. `path` leads to the culprit.
    AutoTraitFails {
        goal: Predicate,
        auto_trait: DefId,
        path: Vec<LeakStep>,
        /// The paths to further culprits, each held at a place of its own.
        others: Vec<Vec<LeakStep>>,
        /// The bound that was asked, if rustc reports that and not the auto trait behind it.
        needed_for: Option<Predicate>,
    },
    /// E0308. `outside_defining_scope`: the types would agree if this item could define the opaque.
    Mismatch {
        expected: Ty,
        found: Ty,
        outside_defining_scope: bool,
    },
    /// An operation that the opaque's bounds do not offer.
    Unsupported {
        operation: Operation,
        ty: Ty,
    },
    /// Two defining uses disagree.
    ConflictingUses {
        ty: Ty,
        previous: Ty,
        previous_site: Site,
    },
    /// Two uses that differ only in lifetimes would give different hidden types.
    ConflictingLifetimes {
        previous_site: Site,
    },
    /// The old solver does not relate two opaques of one defining scope.
    HiddenTypeIsSiblingOpaque {
        other: DefId,
    },
    /// No item defines the alias.
    Unconstrained,
    /// An item must define the opaque, and does not.
    ItemDoesNotConstrain,
    /// E0792: a defining use has an argument that is no generic parameter.
    ArgumentIsNoParameter {
        argument: Ty,
    },
    /// A defining use has the same parameter for two arguments.
    RepeatedArgument {
        argument: Ty,
    },
    /// The hidden type names a type parameter that the opaque does not have.
    ForeignParameter {
        param: Ty,
    },
    /// E0700: the hidden type borrows for a lifetime that the opaque does not capture.
    UncapturedLifetime {
        hidden: Ty,
        lifetime: Option<Ty>,
    },
    /// A type in the hidden type may not live as long as the opaque's bounds say.
    LifetimeTooShort {
        lifetime: Ty,
        must_outlive: Ty,
    },
    /// An opaque from elsewhere, or a future, is needed for longer than a type that it captures may live.
    CaptureEscapes {
        captured: Ty,
        must_outlive: Ty,
    },
    Borrow(Box<BorrowError>),
    Place(Box<PlaceError>),
    Escape(Box<Escape>),
    /// `goal` is asked for all lifetimes, by a bound of `asked_by` or of the opaque, and holds only for some.
    NotGeneralEnough {
        goal: Predicate,
        asked_by: Option<DefId>,
    },
    /// E0053: an impl's method returns `found`, which does not have the shape of the trait's `expected`.
    ReturnUnlikeTrait {
        expected: Ty,
        found: Ty,
        is_opaque_misplaced: bool,
    },
    /// E0117 for another crate's trait, E0118 for an inherent impl.
    ImplForOpaque {
        trait_def: Option<DefId>,
    },
    /// E0317: an `if` without `else` gives `()`, and its block gives `found`.
    MissingElse {
        found: Ty,
    },
    /// E0720: the hidden type contains the opaque itself.
    Recursive,
    /// E0733: a future contains itself, with no indirection. So do those of these other functions, through it.
    RecursiveFuture {
        through: Vec<DefId>,
    },
    /// E0275: proving the auto trait nests deeper than the crate's `recursion_limit`.
    TooDeep {
        auto_trait: DefId,
        depth: usize,
        limit: usize,
        /// The futures on the longest way down, each with the depth at which it is reached.
        chain: Vec<(usize, LeakStep)>,
    },
    /// E0275.
    Overflow {
        goal: Predicate,
    },
    /// E0119: two impls may overlap through the opaque.
    OverlappingImpls {
        other: DefId,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Unlikeness {
    /// The trait's is `async`, and the impl's returns no opaque.
    NotAsync,
    /// E0195
    Lifetimes,
    /// E0053
    Input { index: usize, expected: Ty, found: Ty },
    /// E0053
    Output { expected: Ty, found: Ty },
    /// E0308: the impl's signature is the trait's only if `longer` outlives `shorter`.
    Outlives { longer: Ty, shorter: Ty },
    /// E0276
    Stricter(Predicate),
}

/// What is wrong with an `impl Trait` as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    /// E0562
    NotAllowedIn(&'static str),
    /// E0666
    Nested,
    /// E0658
    NeedsFeature(&'static str),
    CapturesInArgument,
    CapturesOutOfOrder,
    RepeatedCapture,
    /// `'static`, or E0799 for a `Self` that is an alias.
    CapturesNoParameter(&'static str),
    /// E0657
    CapturesHigherRanked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClosureFault {
    /// E0525
    Kind,
    /// The future of an async closure borrows from the closure, which `Fn` and `FnMut` do not allow.
    Lends,
    /// E0631
    Arguments,
    /// E0593
    ArgumentCount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// E0599
    Method(Symbol),
    /// E0034
    AmbiguousMethod(Symbol),
    /// E0609
    Field(Symbol),
    /// E0618
    Call,
    /// E0057
    CallWithArguments(usize),
    /// E0029
    RangePattern,
    /// E0608
    Index,
    /// E0614
    Deref,
    /// E0600
    Unary,
    /// E0369
    Binary,
    /// E0368
    CompoundAssign,
    /// E0605
    Cast,
    CastToUnsized,
    /// E0529
    SlicePattern,
}

/// Whether an auto trait holds for an opaque, as its callers see it.
#[derive(Clone, Debug)]
pub enum Leak {
    /// The bounds say so.
    Promised,
    Yes,
    /// It holds when these do. Each bounds a parameter, or an associated type of one.
    When(Vec<Predicate>),
    /// From the opaque down to the type that lacks the trait.
    No(Vec<LeakStep>),
    Unknown(Gap),
}

/// One step from a type into the part of it that lacks an auto trait.
#[derive(Clone, Debug)]
pub struct LeakStep {
    pub ty: Ty,
    /// The trait that `ty` lacks. It may change along the path, as `&T: Send` needs `T: Sync`.
    pub lacks: DefId,
    pub via: Via,
}

#[derive(Clone, Debug)]
pub enum Via {
    /// The hidden type of this opaque.
    HiddenType(DefId),
    Field(DefId),
    Captured {
        name: String,
        site: Site,
    },
    /// A local (or without a name, a temporary) that lives across an `.await`.
    HeldAcrossAwait {
        name: Option<Symbol>,
        site: Site,
        await_site: Site,
    },
    /// The value before this step is saved, so this bound is asked of it for all lifetimes, and holds only for some.
    Forgotten(Predicate),
    /// An element, a pointee, or what an impl's where-clause asks for.
    Part,
}

/// The goals of one body that involve an opaque, in the order they were settled.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub steps: Vec<(Site, Proof)>,
}

/// What is kept of a body's first pass when the rest is evicted.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct BodySummary {
    pub first_gap: Option<Gap>,
    pub has_problems: bool,
    /// Whether a later pass has work in it.
    pub has_mir: bool,
    /// Whether it gives an opaque a hidden type.
    pub has_definitions: bool,
    /// Each `async fn` body, async block and async closure, with the type of its future.
    pub futures: Vec<(Site, Ty)>,
    pub leaks_relied_on: Vec<ReliedOnLeak>,
}

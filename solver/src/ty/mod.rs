//! Types, lifetimes and constants, as one language of interned terms: a [`Kind`] applied to [`Args`].
//!
//! One shape for all three lets substitution, unification and canonicalization be written once.

mod fold;
mod intern;
mod predicate;

pub use intern::{Args, Flags, Symbol, Ty};
pub(crate) use intern::{Interner, identified_by_address};
pub use predicate::{Predicate, PredicateKind};

use crate::{DefId, Site};

/// The head of a term. Each comment lists the term's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Char,
    Str,
    Never,
    Int(IntTy),
    Float(FloatTy),
    /// The generic arguments.
    Adt(DefId),
    Foreign(DefId),
    /// `[lifetime, pointee]`
    Ref(Mutability),
    /// `[pointee]`
    Ptr(Mutability),
    /// `[element, length]`
    Array,
    /// `[element]`
    Slice,
    Tuple,
    /// A function item or a constructor: its generic arguments, less the late-bound lifetimes.
    FnDef(DefId),
    /// `[inputs.., output]`, under a binder.
    FnPtr(FnHeader),
    /// `[lifetime, bounds..]`: the principal trait if any, then projections, then auto traits. See [`Ty::dynamic`].
    Dyn,
    /// A bound of a `dyn`: the trait's arguments without `Self`, under a binder.
    DynTrait(DefId),
    /// A bound of a `dyn`: `[the associated type's arguments without Self.., value]`, under a binder.
    DynProjection(DefId),
    /// `[closure kind, signature as a fn pointer, tuple of captures, the owner's generic arguments..]`
    Closure(Site),
    /// As `Closure`. The signature's output is what the future resolves to.
    AsyncClosure(Site),
    /// `[output, tuple of captures, the owner's generic arguments..]`. The site is an async block or async closure.
    Coroutine(Site),
    /// For an async closure: `[whether its future borrows from the closure itself]`.
    ClosureKind(ClosureKind),
    /// An associated type, or an `impl Trait` in a trait method's return type: all its generic arguments.
    Projection(DefId),
    /// All its generic arguments, with `'static` in place of each lifetime that it does not capture.
    Opaque(DefId),
    /// A type or const parameter.
    Param(Param),
    Region(Region),
    Const(Scalar),
    Var(Sort, u32),
    /// `_` or an omitted argument, in a body only. Type checking replaces each with a variable. Those that have
    /// the same `[number]` get the same one.
    Hole,
    /// Something unresolved or unsupported. It agrees with everything and spreads to what depends on it.
    Unknown(Gap),
}

/// Why something is unknown, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gap {
    /// Completes "unknown, because …".
    pub reason: Symbol,
    pub site: Option<Site>,
}

impl Gap {
    pub fn new(reason: &str, site: impl Into<Option<Site>>) -> Gap {
        Gap { reason: Symbol::new(reason), site: site.into() }
    }
}

/// A generic parameter. `index` counts through [`crate::Generics::params`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub index: u32,
    /// As written, so a lifetime has its tick. An elided lifetime is `'_`.
    pub name: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Static,
    /// A lifetime parameter, early or late bound.
    Param(Param),
    /// Bound by the binder `depth` levels out, the innermost being 0.
    Bound {
        depth: u32,
        index: u32,
        name: Symbol,
    },
    /// Left to inference: elided in a body, or not tracked by the first pass.
    Erased,
    /// Untracked too, but it keeps the opaque that one call returns apart from every other use in the storage.
    OfCall(u32),
    /// Any lifetime of a binder that was opened for all. It occurs only in a constraint that cannot be met.
    Placeholder,
}

/// What an inference variable may stand for. A constant uses `General`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    General,
    Int,
    Float,
    Region,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(i128),
    Bool(bool),
    Char(char),
    /// A named constant, or one in an alias or a body, whose value was not worked out. It is known to equal only itself.
    Unevaluated(Site),
}

impl Scalar {
    /// Completes "unknown, because …".
    pub const UNEVALUATED: &str = "a constant could not be evaluated";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mutability {
    Shared,
    Mut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntTy {
    I8,
    I16,
    I32,
    I64,
    I128,
    Isize,
    U8,
    U16,
    U32,
    U64,
    U128,
    Usize,
}

impl IntTy {
    pub fn is_signed(self) -> bool {
        matches!(self, IntTy::I8 | IntTy::I16 | IntTy::I32 | IntTy::I64 | IntTy::I128 | IntTy::Isize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTy {
    F16,
    F32,
    F64,
    F128,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FnHeader {
    pub is_unsafe: bool,
    pub is_variadic: bool,
    /// `None` is the Rust ABI.
    pub abi: Option<Symbol>,
}

/// Ordered so that a closure of one kind implements the traits of every greater kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ClosureKind {
    Fn,
    FnMut,
    FnOnce,
}

/// The arguments of a closure or async closure type, by name.
#[derive(Clone, Copy, Debug)]
pub struct ClosureParts {
    pub kind: Ty,
    pub signature: Ty,
    pub captures: Ty,
    pub owner_args: &'static [Ty],
}

impl ClosureParts {
    /// What a call of an async closure gives. It borrows the closure, whose captures it may use, for `lent`.
    pub fn future(self, site: Site, inputs: &[Ty], output: Ty, lent: Ty) -> Ty {
        let borrow = Ty::reference(lent, Ty::unit(), Mutability::Shared);
        let held = Ty::tuple([self.captures].into_iter().chain(inputs.iter().copied()).chain([borrow]));
        Ty::new(Kind::Coroutine(site), &*[&[output, held], self.owner_args].concat())
    }
}

/// The arguments of a coroutine type, by name.
#[derive(Clone, Copy, Debug)]
pub struct CoroutineParts {
    pub site: Site,
    pub output: Ty,
    pub captures: Ty,
    pub owner_args: &'static [Ty],
}

impl From<Kind> for Ty {
    fn from(kind: Kind) -> Ty {
        Ty::new(kind, Args::EMPTY)
    }
}

impl From<Region> for Ty {
    fn from(region: Region) -> Ty {
        Kind::Region(region).into()
    }
}

impl From<Gap> for Ty {
    fn from(gap: Gap) -> Ty {
        Kind::Unknown(gap).into()
    }
}

impl Ty {
    pub fn unit() -> Ty {
        Kind::Tuple.into()
    }

    pub fn erased() -> Ty {
        Region::Erased.into()
    }

    pub fn reference(region: Ty, pointee: Ty, mutability: Mutability) -> Ty {
        Ty::new(Kind::Ref(mutability), [region, pointee])
    }

    pub fn tuple(elements: impl IntoIterator<Item = Ty>) -> Ty {
        Ty::new(Kind::Tuple, Args::from_iter(elements))
    }

    pub fn fn_ptr(header: FnHeader, inputs: impl IntoIterator<Item = Ty>, output: Ty) -> Ty {
        Ty::new(Kind::FnPtr(header), Args::from_iter(inputs.into_iter().chain([output])))
    }

    /// A `dyn` type, with its bounds put in the one order that lets two of them be compared pairwise.
    pub fn dynamic(region: Ty, principal: Option<Ty>, mut projections: Vec<Ty>, mut auto_traits: Vec<DefId>) -> Ty {
        projections.sort_by_key(|bound| bound.def());
        projections.dedup();
        auto_traits.sort();
        auto_traits.dedup();
        let auto_traits = auto_traits.into_iter().map(|def| Kind::DynTrait(def).into());
        Ty::new(Kind::Dyn, Args::from_iter([region].into_iter().chain(principal).chain(projections).chain(auto_traits)))
    }

    /// The item that the head names.
    pub fn def(self) -> Option<DefId> {
        match self.kind() {
            Kind::Adt(def)
            | Kind::Foreign(def)
            | Kind::FnDef(def)
            | Kind::DynTrait(def)
            | Kind::DynProjection(def)
            | Kind::Projection(def)
            | Kind::Opaque(def) => Some(def),
            _ => None,
        }
    }

    /// The type, const or lifetime parameter that this is.
    pub fn param(self) -> Option<Param> {
        match self.kind() {
            Kind::Param(param) | Kind::Region(Region::Param(param)) => Some(param),
            _ => None,
        }
    }

    pub fn is_region(self) -> bool {
        matches!(self.kind(), Kind::Region(_) | Kind::Var(Sort::Region, _))
    }

    pub fn is_alias(self) -> bool {
        matches!(self.kind(), Kind::Projection(_) | Kind::Opaque(_))
    }

    /// Whether this is a variable that may still become any type.
    pub fn is_general_var(self) -> bool {
        matches!(self.kind(), Kind::Var(Sort::General, _))
    }

    pub fn is_var(self) -> bool {
        matches!(self.kind(), Kind::Var(..))
    }

    pub fn is_unknown(self) -> bool {
        matches!(self.kind(), Kind::Unknown(_))
    }

    pub fn is_never(self) -> bool {
        self.kind() == Kind::Never
    }

    pub fn is_integral(self) -> bool {
        matches!(self.kind(), Kind::Int(_) | Kind::Var(Sort::Int, _))
    }

    pub fn is_floating(self) -> bool {
        matches!(self.kind(), Kind::Float(_) | Kind::Var(Sort::Float, _))
    }

    /// What a reference or raw pointer points to.
    pub fn pointee(self) -> Option<(Ty, Mutability)> {
        match self.kind() {
            Kind::Ref(mutability) => Some((self.args()[1], mutability)),
            Kind::Ptr(mutability) => Some((self.args()[0], mutability)),
            _ => None,
        }
    }

    /// What a reference points to. Any other type stands for itself.
    pub fn referent(self) -> Ty {
        if matches!(self.kind(), Kind::Ref(_)) { self.args()[1] } else { self }
    }

    pub fn closure_parts(self) -> Option<ClosureParts> {
        match (self.kind(), self.args().as_slice()) {
            (Kind::Closure(_) | Kind::AsyncClosure(_), &[kind, signature, captures, ref owner_args @ ..]) => {
                Some(ClosureParts { kind, signature, captures, owner_args })
            }
            _ => None,
        }
    }

    /// Where a closure, async closure or coroutine is written.
    pub fn closure_site(self) -> Option<Site> {
        match self.kind() {
            Kind::Closure(site) | Kind::AsyncClosure(site) | Kind::Coroutine(site) => Some(site),
            _ => None,
        }
    }

    /// The tuple of what a closure, async closure or coroutine captures.
    pub fn captures(self) -> Option<Ty> {
        self.closure_parts().map(|parts| parts.captures).or(self.coroutine_parts().map(|parts| parts.captures))
    }

    pub fn coroutine_parts(self) -> Option<CoroutineParts> {
        match (self.kind(), self.args().as_slice()) {
            (Kind::Coroutine(site), &[output, captures, ref owner_args @ ..]) => {
                Some(CoroutineParts { site, output, captures, owner_args })
            }
            _ => None,
        }
    }

    /// What the body of a closure, async closure or coroutine gives. Lifetimes that its signature binds are erased.
    pub fn closure_output(self) -> Option<Ty> {
        let of_signature = |parts: ClosureParts| parts.signature.args().open_binder(Ty::erased).last().copied();
        self.coroutine_parts().map(|parts| parts.output).or_else(|| of_signature(self.closure_parts()?))
    }

    /// Of an array or slice.
    pub fn element(self) -> Option<Ty> {
        matches!(self.kind(), Kind::Array | Kind::Slice).then(|| self.args()[0])
    }

    pub fn array_length(self) -> Option<Ty> {
        (self.kind() == Kind::Array).then(|| self.args()[1])
    }

    /// Of a reference or `dyn` type.
    pub fn lifetime(self) -> Option<Ty> {
        matches!(self.kind(), Kind::Ref(_) | Kind::Dyn).then(|| self.args()[0])
    }

    /// The first opaque in here for which `wanted` holds.
    pub fn find_opaque(self, wanted: impl Fn(DefId) -> bool) -> Option<DefId> {
        self.find(Flags::OPAQUE, |ty| match ty.kind() {
            Kind::Opaque(def) if wanted(def) => Some(def),
            _ => None,
        })
    }

    /// Why the value of this constant is not known.
    pub fn unevaluated(self) -> Option<Gap> {
        let Kind::Const(Scalar::Unevaluated(site)) = self.kind() else { return None };
        Some(Gap::new(Scalar::UNEVALUATED, Site::item(site.owner)))
    }

    /// The first unknown part.
    pub fn gap(self) -> Option<Gap> {
        self.find(Flags::UNKNOWN, |ty| match ty.kind() {
            Kind::Unknown(gap) => Some(gap),
            _ => None,
        })
    }

    /// Whether the arguments of this head stand under a binder.
    pub(crate) fn binds(kind: Kind) -> bool {
        matches!(kind, Kind::FnPtr(_) | Kind::DynTrait(_) | Kind::DynProjection(_))
    }
}

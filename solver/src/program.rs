//! The program, as the solver sees it. Every signature is in terms of its item's own generic parameters.

use std::sync::Arc;

use crate::{Args, FnHeader, Kind, Param, Predicate, Region, Symbol, Ty};

/// Items, lowered on demand. Implementations memoize: the solver asks for the same item many times.
///
/// No method fails. What cannot be lowered is [`Kind::Unknown`] or [`crate::PredicateKind::Unknown`].
/// Free type aliases are expanded; associated types are left as [`Kind::Projection`].
pub trait Program {
    fn item(&self, def: DefId) -> Item;

    fn generics(&self, def: DefId) -> Arc<Generics>;

    /// What must hold to use the item, its parents' clauses first, with the implicit `Sized` bounds.
    /// A trait's include `Self: Trait`, but neither its supertraits nor the bounds of its associated types.
    fn predicates(&self, def: DefId) -> Arc<[Predicate]>;

    /// What a trait implies: its supertraits, with their associated type constraints and `Self: 'a` bounds.
    fn super_predicates(&self, trait_def: DefId) -> Arc<[Predicate]>;

    /// The declared bounds of an associated or opaque type, with the implicit `Sized`, and with nested ones such as
    /// `Iterator<Item: Copy>` or a trait's `where Self::Item: Copy`. The alias itself stands as the self type:
    /// as a [`Kind::Projection`] when it is in a trait, else as [`Opaque::identity`].
    fn item_bounds(&self, alias: DefId) -> Arc<[Predicate]>;

    /// The functions, constants and types of a trait or impl.
    fn members(&self, container: DefId) -> Arc<[Member]>;

    fn trait_flags(&self, trait_def: DefId) -> TraitFlags;

    fn impl_header(&self, impl_def: DefId) -> ImplHeader;

    /// The impls of a trait that may apply to a self type with this head, blanket impls and derives included;
    /// without a head, all of them. Reservation impls are left out.
    fn trait_impls(&self, scope: ImplScope, trait_def: DefId, head: Option<Head>) -> Arc<[DefId]>;

    fn adt(&self, def: DefId) -> Arc<Adt>;

    /// One for each generic parameter of a struct, enum or union.
    fn variances(&self, adt: DefId) -> Arc<[Variance]>;

    /// Of a function, or the constructor of a tuple struct or tuple variant.
    fn signature(&self, def: DefId) -> Signature;

    /// The type of a constant or static, or the value of an associated type in an impl (in a trait, its default).
    fn declared_type(&self, def: DefId) -> Option<Ty>;

    fn opaque(&self, def: DefId) -> Opaque;

    fn lang_item(&self, item: Lang) -> Option<DefId>;

    /// Whether what is said of an item can change while a [`Cache`](crate::Cache) is kept.
    fn can_be_edited(&self, def: DefId) -> bool;

    /// The same for the answer of `trait_impls`.
    fn impls_can_be_edited(&self, scope: ImplScope, trait_def: DefId, head: Option<Head>) -> bool;

    /// Unwinds if the question is no longer wanted.
    fn unwind_if_cancelled(&self);
}

/// An item, variant, field or opaque type. It keeps its id across edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DefId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CrateId(pub u32);

/// Which impls can be seen: those of a crate and its dependencies, and those inside the enclosing bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImplScope(pub u32);

/// A place in the source, without a position, so that it stays valid when text moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub owner: DefId,
    pub node: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    /// The owner itself: an item's name, an impl's header, an opaque's `impl` or `async` keyword.
    Item,
    Expr(u32),
    Pat(u32),
    /// An `impl Trait` anywhere in the owner, counted in source order.
    ImplTrait(u32),
}

impl Site {
    pub fn item(owner: DefId) -> Site {
        Site { owner, node: Node::Item }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub kind: ItemKind,
    /// Empty for an impl or an opaque.
    pub name: Symbol,
    /// A member's trait or impl, a variant's or constructor's type, the item whose signature holds an opaque.
    pub parent: Option<DefId>,
    pub krate: CrateId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Adt,
    /// An enum's variant, or a struct or union seen as its only variant.
    Variant,
    Field,
    Trait,
    Impl,
    Fn,
    Const,
    Static,
    /// Free, associated or foreign.
    TypeAlias,
    Opaque,
}

/// All generic parameters: the parent's first (a trait's begin with `Self`), then the item's own early-bound
/// lifetimes, types and consts as written, `impl Trait` arguments, and last its late-bound lifetimes, elided ones too.
/// An elided lifetime in an impl header is an early-bound parameter. An opaque has exactly its parent's parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    pub parent_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GenericParam {
    /// For `impl Trait` in argument position, its text.
    pub name: Symbol,
    pub kind: ParamKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamKind {
    Lifetime,
    LateLifetime,
    Type,
    /// `impl Trait` in argument position.
    Synthetic,
    Const,
}

impl GenericParam {
    pub fn is_lifetime(self) -> bool {
        matches!(self.kind, ParamKind::Lifetime | ParamKind::LateLifetime)
    }
}

impl Generics {
    /// Each parameter as its own argument.
    pub fn identity(&self) -> Args {
        let as_arg = |(index, declared): (u32, &GenericParam)| {
            let param = Param { index, name: declared.name };
            if declared.is_lifetime() { Ty::from(Region::Param(param)) } else { Kind::Param(param).into() }
        };
        (0..).zip(&self.params).map(as_arg).collect()
    }

    /// Whether `ty` is one of these parameters, and stands for a type.
    pub fn has_type_parameter(&self, ty: Ty) -> bool {
        let Kind::Param(param) = ty.kind() else { return false };
        self.params.get(param.index as usize).is_some_and(|it| it.kind != ParamKind::Const)
    }

    /// The parameters that a [`Kind::FnDef`] has arguments for.
    pub fn early(&self) -> &[GenericParam] {
        let late = self.params.iter().rev().take_while(|param| param.kind == ParamKind::LateLifetime).count();
        &self.params[..self.params.len() - late]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub def: DefId,
    pub name: Symbol,
    pub kind: MemberKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    /// A function with a `self` parameter.
    Method,
    Function,
    Const,
    Type,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TraitFlags {
    pub is_auto: bool,
    pub is_fundamental: bool,
    /// Before edition 2021, a method call does not find this trait on an array.
    pub skips_array_receiver: bool,
    /// Before edition 2024, a method call does not find this trait on a boxed slice.
    pub skips_boxed_slice_receiver: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImplHeader {
    /// `None` for an inherent impl.
    pub trait_def: Option<DefId>,
    /// The self type, then the trait's arguments with defaults filled in.
    pub args: Args,
    pub is_negative: bool,
}

/// The outermost part of a type, by which impls are indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// A primitive, `Adt`, `Foreign`, `Ref`, `Ptr`, `Array`, `Slice` or `Never`.
    Rigid(Kind),
    Tuple(usize),
    FnPtr,
    /// With the first trait among its bounds.
    Dyn(Option<DefId>),
    /// A parameter, rigid alias, closure or function item: only blanket impls apply.
    Unnameable,
}

impl Head {
    /// `None` for a variable or an unknown type. An impl whose self type is `Unnameable` is a blanket impl.
    pub fn of(ty: Ty) -> Option<Head> {
        Some(match ty.kind() {
            Kind::Var(..) | Kind::Hole | Kind::Unknown(_) => return None,
            Kind::Tuple => Head::Tuple(ty.args().len()),
            Kind::FnPtr(_) => Head::FnPtr,
            Kind::Dyn => Head::Dyn(ty.args().get(1).and_then(|bound| bound.def())),
            Kind::Param(_) | Kind::Projection(_) | Kind::Opaque(_) | Kind::FnDef(_) => Head::Unnameable,
            Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_) => Head::Unnameable,
            rigid => Head::Rigid(rigid),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Adt {
    pub kind: AdtKind,
    pub variants: Vec<Variant>,
    pub is_fundamental: bool,
    pub is_packed: bool,
}

impl Adt {
    /// Those of all variants.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AdtKind {
    Struct,
    Enum,
    Union,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Has the generics and predicates of its type and, when tuple-shaped, a signature.
    pub def: DefId,
    pub name: Symbol,
    pub shape: Shape,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Record,
    Tuple,
    Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub def: DefId,
    /// A tuple field's is its index.
    pub name: Symbol,
    pub ty: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variance {
    Covariant,
    Contravariant,
    Invariant,
    Bivariant,
}

/// Late-bound lifetimes appear as parameters. An `async fn` returns its opaque, bounded by `Future<Output = ..>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub header: FnHeader,
    /// `self` first, for a method.
    pub inputs: Args,
    pub output: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub origin: OpaqueOrigin,
    /// The [`Kind::Opaque`] with each captured parameter as its own argument, by its edition, position and `use<..>`.
    pub identity: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueOrigin {
    /// In the return type of its parent function. When that is in a trait, the signature names it as a
    /// [`Kind::Projection`], and the [`Kind::Opaque`] is the default body's.
    Return,
    /// The future of its parent `async fn`. In a trait, as for `Return`.
    AsyncFn,
    /// In a free type alias.
    Alias,
    /// In an associated type of an impl.
    AssociatedType,
}

macro_rules! lang_items {
    ($($item:ident = $name:literal,)*) => {
        /// The library items that the language itself knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Lang {
            $($item,)*
        }

        impl Lang {
            pub const ALL: &[Lang] = &[$(Lang::$item,)*];

            /// The name in the item's `#[lang]` attribute or, where it has none, its own.
            pub fn name(self) -> &'static str {
                match self {
                    $(Lang::$item => $name,)*
                }
            }
        }
    };
}

lang_items! {
    Sized = "sized", MetaSized = "meta_sized", PointeeSized = "pointee_sized", Copy = "copy", Clone = "clone",
    Send = "Send", Sync = "sync", Unpin = "unpin", UnwindSafe = "UnwindSafe", RefUnwindSafe = "RefUnwindSafe",
    Drop = "drop", Destruct = "destruct",
    Unsize = "unsize", CoerceUnsized = "coerce_unsized", Tuple = "tuple_trait", FnPtr = "fn_ptr_trait",
    Pointee = "pointee_trait", DynMetadata = "dyn_metadata", DiscriminantKind = "discriminant_kind",
    Fn = "fn", FnMut = "fn_mut", FnOnce = "fn_once",
    AsyncFn = "async_fn", AsyncFnMut = "async_fn_mut", AsyncFnOnce = "async_fn_once",
    Future = "future_trait", IntoFutureMethod = "into_future", FromResidualMethod = "from_residual",
    Deref = "deref", DerefMut = "deref_mut", Index = "index", IndexMut = "index_mut", Neg = "neg", Not = "not",
    Add = "add", Sub = "sub", Mul = "mul", Div = "div", Rem = "rem",
    BitAnd = "bitand", BitOr = "bitor", BitXor = "bitxor", Shl = "shl", Shr = "shr",
    AddAssign = "add_assign", SubAssign = "sub_assign", MulAssign = "mul_assign", DivAssign = "div_assign",
    RemAssign = "rem_assign", BitAndAssign = "bitand_assign", BitOrAssign = "bitor_assign",
    BitXorAssign = "bitxor_assign", ShlAssign = "shl_assign", ShrAssign = "shr_assign",
    PartialEq = "eq", PartialOrd = "partial_ord", Iterator = "iterator",
    Box = "owned_box", PhantomData = "phantom_data", ManuallyDrop = "manually_drop", CStr = "CStr",
}

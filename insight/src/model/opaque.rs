//! What is known about an opaque type.

use serde::{Deserialize, Serialize};

use crate::{AtAwait, Await, Link, Remark, Solver, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    /// What the cursor is on. Every offset in it gives this answer, except those in a nested opaque.
    pub span: Span,
    /// For a use site, its whole type with the opaques revealed, when that is more than one bare opaque.
    pub site_type: Option<TypeText>,
    /// Whether this is a use site. If so, `opaques` are instantiated with the site's generic arguments, and a
    /// trait method's opaque is the impl's when the impl is known.
    pub is_use_site: bool,
    /// The errors in how these opaques are defined. With one, the rest says what the code tries to do.
    pub errors: Vec<Remark>,
    /// Empty only where there is `async_code` or `at_await`.
    pub opaques: Vec<Opaque>,
    pub async_code: Option<AsyncCode>,
    pub at_await: Option<AtAwait>,
}

/// An async block, an async closure, or an `async fn` that a macro has rewritten.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AsyncCode {
    /// `impl Future<Output = u8>`
    pub declared: String,
    /// "an async block in `serve`"
    pub summary: String,
    /// As in a [`Closure`].
    pub captures: Vec<String>,
    pub auto_traits: Vec<AutoTrait>,
    pub size: Option<Size>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opaque {
    /// From the `impl` keyword to the end of the bounds, or the `async` keyword.
    pub span: Span,
    pub kind: OpaqueKind,
    /// The function or alias it is written in: `words`, `Parser::tokens`.
    pub owner: String,
    /// As a caller sees it, on one line: `impl Iterator<Item = &'a str>`.
    pub declared: String,
    pub hidden: Hidden,
    /// The solver that gave `hidden`.
    pub solver: Solver,
    /// Set when the other solver was run and differs: "the next solver infers `f64`".
    pub other_solver: Option<String>,
    pub defining_uses: Vec<DefiningUse>,
    /// Whether nothing in the bodies that may define it is unknown. `None` when there is no such body.
    pub is_body_understood: Option<bool>,
    /// The opaques nested in the hidden type, and in theirs, depth first.
    pub layers: Vec<Layer>,
    /// The closures and async blocks in the hidden type.
    pub closures: Vec<Closure>,
    /// For an opaque in a trait, what each impl hides.
    pub impls: Vec<ImplHidden>,
    pub captures: Captures,
    /// `Send`, `Sync` and `Unpin`, as they leak to callers. Empty when the hidden type is not known.
    pub auto_traits: Vec<AutoTrait>,
    /// `None` when the hidden type is not known.
    pub size: Option<Size>,
    /// Of an `async fn`, if they are known. A hover leaves them out.
    pub awaits: Option<Vec<Await>>,
    /// The item that it is written in, from its crate on: `shop::cart::Cart::items`.
    pub path: String,
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Public,
    /// To the crate, or to a module around the item's own.
    Restricted,
    Private,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Size {
    Known {
        bytes: u64,
        /// For a future, the await at which it holds most.
        largest_at: Option<Span>,
        /// The values that make up most of it there. Each future among them is followed by its own.
        parts: Vec<SizePart>,
    },
    /// On this type parameter.
    DependsOn(String),
    Unknown(Remark),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SizePart {
    /// 0 for a value of the future itself.
    pub depth: usize,
    pub bytes: u64,
    pub what: Remark,
}

impl Size {
    pub fn bytes(&self) -> Option<u64> {
        if let Size::Known { bytes, .. } = *self { Some(bytes) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OpaqueKind {
    Return,
    AsyncFn,
    /// In the return type of a trait's method, `async fn` included.
    TraitMethod,
    TypeAlias,
    AssociatedType,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hidden {
    Known(TypeText),
    /// A trait's method without a body: see [`Opaque::impls`].
    PerImpl,
    /// Why, and where: "`frobnicate` is not resolved".
    Unknown(Remark),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeText {
    /// On one line, as rustc spells it: lifetimes named, default arguments left out, nested opaques as `impl ..`,
    /// `{closure@src/a.rs:8:25}`, `fn(u8) -> u8 {path}`.
    pub exact: String,
    /// For reading: names short unless ambiguous, wrapped as rustfmt would wrap it.
    pub pretty: String,
    /// The type is huge, and `pretty` leaves parts of it out.
    pub is_cut_short: bool,
    /// The named types in it, once each, outermost first. Only those whose source is a file on disk or a buffer.
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DefiningUse {
    /// The expression that gives the opaque its hidden type.
    pub span: Span,
    /// The item whose body holds it.
    pub item: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    /// 1 for an opaque directly in the hidden type.
    pub depth: usize,
    /// The function or alias it is written in, and the opaque's own span.
    pub owner: Link,
    pub declared: String,
    pub hidden: Hidden,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Closure {
    /// As it stands in [`TypeText::pretty`], and where it is written.
    pub name: Link,
    /// `FnMut(&&str) -> bool`, `Future<Output = u8>`.
    pub signature: String,
    /// Each with its mode and type: `&mut count: &mut u32`, `name: String`.
    pub captures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImplHidden {
    /// The impl's self type, and the method in the impl.
    pub self_type: Link,
    pub hidden: Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Captures {
    /// The lifetimes and parameters that the opaque captures: `'a`, `'_`, `T`.
    pub captured: Vec<String>,
    /// Those of `captured` that the hidden type uses. `None` when it is not known.
    pub used: Option<Vec<String>>,
    /// Over-capture, and what edition 2024 would change.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AutoTrait {
    /// `Send`, `Sync` or `Unpin`.
    pub name: String,
    pub holds: Holds,
    /// Whether the opaque's bounds promise it.
    pub is_promised: bool,
    /// Where callers rely on it though it is not promised.
    pub relied_on_at: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holds {
    Yes,
    /// When all these bounds do: `T: Send`.
    When(Vec<String>),
    /// The steps to the culprit, the root last: "awaits `record`", "`entries` is a `MutexGuard<'_, Vec<u32>>`",
    /// "it lives across this `.await`". Empty when there is nothing to point at, as for `Unpin` on an `async fn`.
    No(Vec<Remark>),
    /// Why.
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lens {
    /// The opaque's [`Opaque::span`], or the name of the defining item.
    pub span: Span,
    pub kind: LensKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LensKind {
    Opaque {
        /// The defining scope, as prose: "`fn words`", "`mod parser`", "items with `#[define_opaque]`", "each impl".
        scope: String,
        uses: Vec<DefiningUse>,
    },
    /// On an item that defines these aliases.
    Defines(Vec<Link>),
    /// On an `async fn`, with the await at which its future holds most.
    Size { bytes: u64, largest_at: Option<Span> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlayHint {
    /// The opaque. The hint goes after it.
    pub span: Span,
    /// The hidden type on one line, with short names.
    pub hidden: String,
}

//! Interning. Equal terms are one allocation, so they compare and hash by address.
//!
//! Terms are never freed. Variables are numbered from zero in each body and items keep their ids across
//! edits, so checking a body again makes the same terms again.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Kind, Region, Sort};

/// A type, a lifetime or a constant.
#[derive(Clone, Copy)]
pub struct Ty(&'static Term);

/// A list of terms.
#[derive(Clone, Copy)]
pub struct Args(&'static List);

#[derive(Clone, Copy, PartialOrd, Ord)]
pub struct Symbol(&'static String);

bitflags::bitflags! {
    /// What a term contains, so that a traversal can skip the parts it has no business in.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u16 {
        const TYPE_VAR = 1;
        const REGION_VAR = 1 << 1;
        const TYPE_PARAM = 1 << 2;
        const REGION_PARAM = 1 << 3;
        const STATIC = 1 << 4;
        const ERASED = 1 << 5;
        const PROJECTION = 1 << 6;
        const OPAQUE = 1 << 7;
        const UNKNOWN = 1 << 8;
        const HOLE = 1 << 9;
        const CLOSURE = 1 << 10;
        const OBJECT = 1 << 11;
        const CALL_REGION = 1 << 12;
        const FN_ITEM = 1 << 13;

        const VAR = Self::TYPE_VAR.bits() | Self::REGION_VAR.bits();
        const PARAM = Self::TYPE_PARAM.bits() | Self::REGION_PARAM.bits();
        const ALIAS = Self::PROJECTION.bits() | Self::OPAQUE.bits();
        const KNOWN_REGION = Self::REGION_VAR.bits() | Self::REGION_PARAM.bits() | Self::STATIC.bits();
        const FREE_REGION = Self::KNOWN_REGION.bits() | Self::ERASED.bits();
    }
}

#[derive(Clone, Copy)]
struct Summary {
    flags: Flags,
    /// How many enclosing binders the bound lifetimes in here need.
    binders_needed: u16,
    size: u32,
}

struct Term {
    /// Terms are many, and their kinds are few and large.
    kind: &'static Kind,
    args: Args,
    summary: Summary,
}

struct List {
    items: &'static [Ty],
    summary: Summary,
}

static EMPTY: List = List { items: &[], summary: Summary { flags: Flags::empty(), binders_needed: 0, size: 0 } };

/// In shards, so that threads seldom wait for each other.
pub(crate) struct Interner<T: 'static>([Shard<T>; SHARDS]);

const SHARDS: usize = 64;

/// Alone on its cache line.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<&'static T>>);

impl<T: Hash> Interner<T> {
    pub(crate) const fn new() -> Self {
        Interner([const { Shard(Mutex::new(HashTable::new())) }; SHARDS])
    }

    /// `key` must hash as the value does.
    pub(crate) fn intern(&self, key: impl Hash, is_same: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> &'static T {
        let hash = FxBuildHasher.hash_one(key);
        // The table itself goes by the lowest and the highest bits.
        let mut table = self.0[(hash >> 32) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = table.entry(hash, |value| is_same(value), |value| FxBuildHasher.hash_one(value));
        entry.or_insert_with(|| Box::leak(Box::new(make()))).get()
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.args).hash(state);
    }
}

impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.items.hash(state);
    }
}

impl Ty {
    pub fn new(kind: Kind, args: impl Into<Args>) -> Ty {
        static TERMS: Interner<Term> = Interner::new();
        static KINDS: Interner<Kind> = Interner::new();
        let args = args.into();
        let make = || {
            let summary = summarize(kind, args.0.summary);
            Term { kind: KINDS.intern(kind, |known| *known == kind, || kind), args, summary }
        };
        Ty(TERMS.intern((kind, args), |term| term.args == args && *term.kind == kind, make))
    }

    pub fn kind(self) -> Kind {
        *self.0.kind
    }

    pub fn args(self) -> Args {
        self.0.args
    }
}

fn summarize(kind: Kind, args: Summary) -> Summary {
    let own = match kind {
        Kind::Var(Sort::Region, _) => Flags::REGION_VAR,
        Kind::Var(..) => Flags::TYPE_VAR,
        Kind::Param(_) => Flags::TYPE_PARAM,
        Kind::Region(Region::Param(_)) => Flags::REGION_PARAM,
        Kind::Region(Region::Static) => Flags::STATIC,
        Kind::Region(Region::Erased) => Flags::ERASED,
        Kind::Region(Region::OfCall(_)) => Flags::CALL_REGION,
        Kind::Projection(_) => Flags::PROJECTION,
        Kind::Opaque(_) => Flags::OPAQUE,
        Kind::Unknown(_) => Flags::UNKNOWN,
        Kind::Hole => Flags::HOLE,
        Kind::FnDef(_) => Flags::FN_ITEM,
        Kind::Dyn => Flags::OBJECT,
        Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_) => Flags::CLOSURE,
        _ => Flags::empty(),
    };
    let binders_needed = match kind {
        Kind::Region(Region::Bound { depth, .. }) => u16::try_from(depth + 1).unwrap_or(u16::MAX),
        _ => args.binders_needed.saturating_sub(Ty::binds(kind).into()),
    };
    Summary { flags: args.flags | own, binders_needed, size: args.size.saturating_add(1) }
}

impl Args {
    pub const EMPTY: Args = Args(&EMPTY);

    pub fn new(items: &[Ty]) -> Args {
        static LISTS: Interner<List> = Interner::new();
        if items.is_empty() {
            return Args::EMPTY;
        }
        let make = || {
            let summary = items.iter().fold(EMPTY.summary, |all, item| Summary {
                flags: all.flags | item.0.summary.flags,
                binders_needed: all.binders_needed.max(item.0.summary.binders_needed),
                size: all.size.saturating_add(item.size()),
            });
            List { items: Box::leak(items.into()), summary }
        };
        Args(LISTS.intern(items, |list| list.items == items, make))
    }

    pub fn as_slice(self) -> &'static [Ty] {
        self.0.items
    }
}

impl Symbol {
    pub fn new(text: &str) -> Symbol {
        static SYMBOLS: Interner<String> = Interner::new();
        Symbol(SYMBOLS.intern(text, |known| known == text, || text.to_owned()))
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }
}

macro_rules! identified_by_address {
    ($($name:ident),*) => {$(
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self.0, state);
            }
        }
    )*};
}
pub(crate) use identified_by_address;
identified_by_address!(Ty, Args, Symbol);

macro_rules! summarized {
    ($($name:ident),*) => {$(
        impl $name {
            /// Whether any of `flags` occurs in here.
            pub fn has(self, flags: Flags) -> bool {
                self.0.summary.flags.intersects(flags)
            }

            /// How many enclosing binders the bound lifetimes in here need.
            pub fn binders_needed(self) -> u32 {
                self.0.summary.binders_needed.into()
            }

            /// The number of nodes when written out in full.
            pub fn size(self) -> u32 {
                self.0.summary.size
            }
        }
    )*};
}
summarized!(Ty, Args);

impl Deref for Args {
    type Target = [Ty];

    fn deref(&self) -> &[Ty] {
        self.0.items
    }
}

impl IntoIterator for Args {
    type Item = Ty;
    type IntoIter = std::iter::Copied<std::slice::Iter<'static, Ty>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.items.iter().copied()
    }
}

impl FromIterator<Ty> for Args {
    fn from_iter<I: IntoIterator<Item = Ty>>(items: I) -> Args {
        Args::new(&SmallVec::<[Ty; 8]>::from_iter(items))
    }
}

impl<const N: usize> From<[Ty; N]> for Args {
    fn from(items: [Ty; N]) -> Args {
        Args::new(&items)
    }
}

impl From<&[Ty]> for Args {
    fn from(items: &[Ty]) -> Args {
        Args::new(items)
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)?;
        if self.args().is_empty() { Ok(()) } else { self.args().fmt(f) }
    }
}

impl fmt::Debug for Args {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.items.fmt(f)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! What lowering gives besides the solver's own types, as the queries keep it.

use std::sync::Arc;

use opaque_solver::{Args, DefId, Generics, Head, Predicate};
use opaque_typeck::body::Body;
use ra_ap_hir_def::hir::ExprOrPatId;
use ra_ap_hir_def::type_ref::{LifetimeRefId, TypeRefId};
use ra_ap_hir_expand::name::Name;
use rustc_hash::FxHashMap;

use crate::def::Def;

/// A body, and where each of its nodes came from. Like the body, that holds no positions.
pub(crate) struct LoweredBody {
    pub body: Arc<Body>,
    pub expr_origins: Vec<Origin>,
    pub pat_origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The node that stands for this piece of syntax.
    Written(ExprOrPatId),
    /// Part of what this piece of syntax was desugared to.
    Within(ExprOrPatId),
    SelfParam,
    Owner,
}

/// [`Generics`], with the way from each written parameter to its index.
#[derive(PartialEq, Eq)]
pub(crate) struct Params {
    pub generics: Arc<Generics>,
    pub identity: Args,
    /// What an elided lifetime in a function's return type means.
    pub output_lifetime: Option<Lifetime>,
    /// The named lifetimes in scope and the item's own elided ones.
    pub lifetimes: Vec<(Lifetime, usize)>,
    /// For each of the item's own type and const parameters.
    pub indices: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Lifetime {
    Static,
    Named(Name),
    /// `'_`
    Placeholder(LifetimeRefId),
    /// Left out of a reference, or the nth of those left out of a path.
    Omitted(TypeRefId, usize),
}

/// An associated type, and the bound that gives the arguments of its trait.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Associated {
    pub def: DefId,
    pub trait_ref: Predicate,
}

/// The names that a build script which has not run could give another meaning, each with the reason.
#[derive(PartialEq, Eq)]
pub(crate) struct UndecidedNames {
    pub reasons: FxHashMap<String, String>,
    /// Those that dependants see too.
    pub reexported: FxHashMap<String, String>,
}

/// Inherent impls stand under `None`.
pub(crate) type ImplsByTrait = FxHashMap<Option<DefId>, Vec<Def>>;

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ImplsByHead {
    pub all: Vec<DefId>,
    /// Blanket impls stand under [`Head::Unnameable`], and those of an unknown type under `None`.
    pub by_head: FxHashMap<Option<Head>, Vec<DefId>>,
}

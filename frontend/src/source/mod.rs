//! Between ids and source text: where things are, what stands at a place, and how things are named.

mod directives;
mod exports;
mod lints;
mod listing;
pub(crate) mod locate;
pub(crate) mod names;
mod pointed;
pub(crate) mod ranges;
pub(crate) mod written;

use std::ops::Range;
use std::path::PathBuf;

use opaque_solver::{DefId, Site, Ty};

pub use directives::{DIRECTIVE, Directive};
pub use exports::{Export, Visibility};
pub(crate) use names::on_one_line;
pub use written::Header;

/// A range of bytes in a real file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub range: Range<usize>,
    /// A macro made this code from tokens of its own. The range is in its call or its rules, and must not be edited.
    pub is_generated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrateInfo {
    pub name: String,
    pub edition: u16,
    /// In the workspace, a path dependency or a single file.
    pub is_local: bool,
    pub is_std: bool,
    pub root_file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AliasUsage {
    /// The first opaque in a free `type X = impl ..`.
    pub first_alias_opaque: Option<DefId>,
    pub has_define_opaque: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpaqueSyntax {
    /// From `impl` to the end of the bounds, or the `async` keyword.
    pub whole: Location,
    /// The `use<..>` bound.
    pub precise_captures: Option<Location>,
}

/// What stands at an offset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointed {
    pub target: Target,
    /// The opaque, or the name or token that the offset is in.
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The innermost `impl Trait`, an `async fn`'s keyword, or an alias's name where it is declared.
    Opaques(Vec<DefId>),
    /// An expression or pattern, parameters included. On a callee's or a method's name, the call.
    Node(Site),
    /// A type that needs no inference, in terms of `owner`'s parameters: that of a field, constant or static at its
    /// name, or what a path in a type stands for.
    Type { owner: DefId, ty: Ty },
}

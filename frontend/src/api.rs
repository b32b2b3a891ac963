//! The public signatures.

use std::ops::Range;
use std::path::{Path, PathBuf};

use opaque_solver::{CrateId, DefId, Site, Symbol, Ty};
use opaque_typeck::SourceProgram;

/// What outlives a snapshot: the ids given out, and what has been lowered.
#[derive(Default)]
pub struct Tables {}

/// How a project differs from when the tables last saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// At most the insides of these bodies changed. Everything known of items is kept.
    Bodies(Vec<DefId>),
    /// Anything may have changed, and an id from before must not be used until a query returns it again.
    Items,
}

/// The program as it is now. It will implement `Program` and `SourceProgram`.
pub struct Snapshot<'a> {
    _tables: &'a Tables,
}

/// Runs `work`, or gives `None` if it was cancelled. Any other panic goes on.
pub fn catch_cancellation<T>(_work: impl FnOnce() -> T) -> Option<T> {
    todo!()
}

/// A range of bytes in a real file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub range: Range<usize>,
    /// A macro made this code from tokens of its own, so the range is that of its call and must not be edited.
    pub is_macro_call: bool,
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
    /// In `&impl A` or `fn() -> impl A`, one more `+` needs parentheses around the whole.
    pub needs_parentheses: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LetSyntax {
    /// The whole pattern. An annotation goes after it.
    pub pattern: Location,
    pub annotation: Option<Location>,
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

impl Snapshot<'_> {
    pub fn program(&self) -> &dyn SourceProgram {
        todo!()
    }

    /// The crates of the selected targets.
    pub fn selected_crates(&self) -> Vec<CrateId> {
        todo!()
    }

    /// The crates that have a module in this file.
    pub fn crates_of_file(&self, _path: &Path) -> Vec<CrateId> {
        todo!()
    }

    pub fn crate_info(&self, _krate: CrateId) -> CrateInfo {
        todo!()
    }

    pub fn alias_usage(&self, _krate: CrateId) -> AliasUsage {
        todo!()
    }

    /// The files of a crate's modules, sorted.
    pub fn files_of_crate(&self, _krate: CrateId) -> Vec<PathBuf> {
        todo!()
    }

    /// Every type, trait, impl, function, constant, static and alias: members, those in bodies and those made by
    /// macros too. Built-in derives, variants, fields and opaques are left out.
    pub fn items_of_crate(&self, _krate: CrateId) -> Vec<DefId> {
        todo!()
    }

    /// As `items_of_crate`, for one file, as the first crate that includes it sees it.
    pub fn items_of_file(&self, _path: &Path) -> Vec<DefId> {
        todo!()
    }

    /// The innermost item around an offset.
    pub fn item_at(&self, _path: &Path, _offset: usize) -> Option<DefId> {
        todo!()
    }

    pub fn pointed_at(&self, _path: &Path, _offset: usize) -> Option<Pointed> {
        todo!()
    }

    /// A whole expression or pattern; an item's name, an impl's header, an opaque's `impl` or `async` keyword.
    pub fn locate(&self, _site: Site) -> Option<Location> {
        todo!()
    }

    /// What rustc points at in `{closure@..}` or `{async block@..}`. For one written in a `macro_rules!`, that is in
    /// the macro's definition.
    pub fn closure_head(&self, _site: Site) -> Option<Location> {
        todo!()
    }

    /// The name in a method call or field access, the last segment of a path or of a call's callee, the `await`
    /// keyword, a binary operator; else as `locate`.
    pub fn focus(&self, _site: Site) -> Option<Location> {
        todo!()
    }

    /// A whole item, from after its attributes and doc comments.
    pub fn item_range(&self, _def: DefId) -> Option<Location> {
        todo!()
    }

    pub fn opaque_syntax(&self, _opaque: DefId) -> Option<OpaqueSyntax> {
        todo!()
    }

    /// The last expression of a function's block, or else its closing brace.
    pub fn body_tail(&self, _owner: DefId) -> Option<Location> {
        todo!()
    }

    /// The `let` statement or closure parameter that has this pattern, or this expression as its value.
    pub fn let_syntax(&self, _site: Site) -> Option<LetSyntax> {
        todo!()
    }

    /// What stands before an item's name where it is defined: its crate, its modules, and the functions around it.
    /// For a member, variant, field or opaque, that of its outermost parent.
    pub fn module_path(&self, _def: DefId) -> Vec<Symbol> {
        todo!()
    }

    /// The shortest path by which the item `from` can name a type, trait, alias or free function, if any can.
    pub fn path_from(&self, _def: DefId, _from: DefId) -> Option<String> {
        todo!()
    }

    /// For each generic parameter, its default, in terms of the parameters before it.
    pub fn generic_defaults(&self, _def: DefId) -> Vec<Option<Ty>> {
        todo!()
    }

    /// The indices of the lifetime parameters that an opaque would capture in an edition, if it had no `use<..>`.
    pub fn implicit_captures(&self, _opaque: DefId, _edition: u16) -> Vec<u32> {
        todo!()
    }
}

//! Lowers a project's crates on demand. This is the only crate that resolves Rust names.
//!
//! rust-analyzer parses, expands macros and resolves names. Types, lifetimes and bounds are lowered here, from the
//! syntax it has resolved, and none comes from its inference.

mod body;
mod db;
mod def;
mod interfaces;
mod items;
mod load;
mod lowered;
mod program;
mod snapshot;
mod source;
#[cfg(test)]
mod tests;
mod types;

pub use snapshot::Snapshot;
pub use source::{
    AliasUsage, CrateInfo, DIRECTIVE, Directive, Export, Header, Location, OpaqueSyntax, Pointed, Target, Visibility,
};

pub use load::{Focus, Project, Refusal, doctor};
pub use opaque_project::{Cancel, Cancelled, Edition, LoadError, LoadNotice, Options, Options as LoadOptions};

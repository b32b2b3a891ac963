//! Loads Cargo workspaces and lowers them on demand. This is the only crate that names `ra_ap_*`.
//!
//! rust-analyzer parses, expands macros and resolves names. Types, lifetimes and bounds are lowered here, from the
//! syntax it has resolved, and none comes from its inference.

mod body;
mod def;
mod edits;
mod items;
mod load;
mod snapshot;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod types;

pub use edits::Change;
pub use snapshot::Snapshot;
pub use source::{AliasUsage, CrateInfo, FnSyntax, LetSyntax, Location, OpaqueSyntax, Pointed, Target};
pub use tables::Tables;

pub use load::{
    Cancel, Cancelled, Checkup, Edition, Focus, Health, Inputs, Invocation, LoadError, LoadNotice, LoadOptions,
    OnProgress, Project, Refusal, Targets, doctor,
};

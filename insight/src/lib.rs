//! What a user asks about opaque types, answered as plain data.
//!
//! [`Workspace`] is the entry point, and [`Analysis`] the read-only view of it that fixes are made from. Nothing here knows LSP, Markdown or terminals.
//!
//! Two conventions hold for all the data:
//! - A place is a [`Span`]: an absolute path and a byte range in the text as it was given, BOM and CRLF included.
//! - Prose is plain text in rustc's manner: lower case, no final full stop, code between backticks.

mod advice;
mod analysis;
mod api;
mod body_view;
mod coverage;
mod cursor;
mod dependents;
mod describe;
mod explain;
mod fingerprint;
mod guilt;
mod lines;
mod model;
mod navigate;
mod print;
mod problems;
mod recursion;
mod session;
pub mod terms;
mod verify;
mod workspace;

pub use analysis::Analysis;
pub use api::SnapshotError;
pub use body_view::{BodyView, children};
pub use describe::Reliance;
pub use describe::captures::{Params, join};
pub use describe::narrowing::{Keep, Plan};
pub use fingerprint::Fingerprint;
pub use guilt::leak_paths;
pub use lines::Lines;
pub use model::*;
pub use opaque_frontend::doctor;
pub use opaque_project::git;
pub use opaque_project::paths::write_atomically;
pub use opaque_project::{
    Cancel, Cancelled, Checkup, Edition, Health, Input, OnProgress, Options, Revision, Rules, Solver, Targets, Trusted,
    run_if_rustc_wrapper, this_build,
};
pub use problems::budget::LargeFuture;
pub use workspace::{Notice, OpenError, Scope, Status, Workspace};

//! What a user asks about opaque types, answered as plain data.
//!
//! [`Workspace`] is the entry point. Each feature is a module of functions over [`Analysis`], a read-only view of it.
//! The public modules are those that fixes are made from. Nothing here knows LSP, Markdown or terminals.
//!
//! Two conventions hold for all the data:
//! - A place is a [`Span`]: an absolute path and a byte range in the text as it was given, BOM and CRLF included.
//! - Prose is plain text in rustc's manner: lower case, no final full stop, code between backticks.

mod analysis;
mod api;
mod awaits;
pub mod body_view;
pub mod captures;
mod coverage;
mod cursor;
pub mod definers;
pub mod dependents;
mod describe;
mod difference;
mod explain;
mod fingerprint;
pub mod futures;
pub mod hangs;
pub mod hidden;
mod hover;
mod inside;
pub mod items;
pub mod leaks;
pub mod levels;
mod lines;
mod model;
pub mod navigate;
pub mod print;
pub mod problems;
pub mod prose;
pub mod recursion;
mod session;
pub mod size;
pub mod spans;
pub mod terms;
mod verify;
mod words;
mod workspace;

pub use analysis::Analysis;
pub use api::SnapshotError;
pub use fingerprint::Fingerprint;
pub use inside::FutureQuery;
pub use lines::Lines;
pub use model::*;
pub use opaque_frontend::doctor;
pub use opaque_project::paths::write_atomically;
pub use opaque_project::{
    Cancel, Cancelled, Checkup, Edition, Health, Input, OnProgress, Options, ProjectSetting, Revision, Rules, Solver,
    Targets, Trusted, run_if_rustc_wrapper, this_build,
};
pub use opaque_project::{cache, git, lints, manifest};
pub use session::files::Scope;
pub use workspace::{Notice, OpenError, Status, Workspace};

//! What a user asks about opaque types, answered as plain data.
//!
//! [`Workspace`] is the only entry point. Nothing here knows LSP, Markdown or terminals.
//!
//! Two conventions hold for all the data:
//! - A place is a [`Span`]: an absolute path and a byte range in the text as it was given, BOM and CRLF included.
//! - Prose is plain text in rustc's manner: lower case, no final full stop, code between backticks.

mod cancel;
mod doctor;
mod fingerprint;
mod model;
mod options;
mod workspace;

pub use cancel::{Cancel, Cancelled};
pub use doctor::{Checkup, Health, doctor};
pub use fingerprint::Fingerprint;
pub use model::*;
pub use options::{Edition, Options, Rules, Solver, Targets};
pub use workspace::{Notice, OnProgress, OpenError, Scope, Status, Workspace};

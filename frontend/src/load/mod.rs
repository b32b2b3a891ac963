//! Loads Cargo workspaces and single files into a database, and keeps it in step with the disk and the editor.

mod build;
mod cancel;
mod cargo;
mod crates;
mod database;
mod describe;
mod doctor;
mod embedded;
mod files;
mod impl_index;
mod inputs;
mod job;
mod limits;
mod loaded;
mod manifest;
mod notice;
mod options;
mod platform;
mod proc_macros;
mod process;
mod project;
mod read_ahead;
mod resolve;
mod runaway;
mod setup;
mod skim;
mod std_crates;
mod std_sources;
mod test_code;
mod text;
mod toolchain;
mod units;

use std::sync::Arc;

pub use cancel::{Cancel, Cancelled};
pub(crate) use database::Database;
pub use doctor::{Checkup, Health, doctor};
pub(crate) use impl_index::{impl_traits, trait_of_impl};
pub use inputs::Inputs;
use loaded::Loaded;
pub use notice::{LoadError, LoadNotice, Refusal};
pub use options::{Edition, LoadOptions, Targets};
pub(crate) use project::Change;
pub use project::{Focus, Invocation, Project};
pub(crate) use resolve::is_std;
pub(crate) use runaway::bounded;

/// Told what long work has just begun: "reading Cargo metadata", "building serde_derive".
pub type OnProgress = Arc<dyn Fn(&str) + Send + Sync>;

/// What every step of loading is given.
#[derive(Clone)]
struct Context {
    options: LoadOptions,
    cancel: Cancel,
    progress: OnProgress,
}

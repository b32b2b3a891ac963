//! Puts a project's crates into a database, and keeps it in step with the disk and the editor.

mod body_scan;
mod crates;
mod database;
mod describe;
mod description;
mod embedded;
mod files;
mod focus;
mod homes;
mod interface;
mod interface_store;
mod libraries;
mod limits;
mod loaded;
mod origin;
mod prepare;
mod proc_macros;
mod project;
mod read_ahead;
mod resolve;
mod runaway;
mod status;
mod std_crates;
mod test_code;
mod tokens;
mod workspace_targets;

pub(crate) use body_scan::{MacroUse, Scan, UseKind, scan_of};
pub(crate) use database::{Database, bounded};
pub use focus::Focus;
pub(crate) use interface::{Expansion, ImplLocation, Interface, ListedImpl, Source};
pub(crate) use interface_store::digest_of;
pub use limits::Refusal;
pub(crate) use prepare::Abridged;
pub use proc_macros::doctor;
pub use project::Project;
pub(crate) use resolve::{IndexImpls, is_std};

//! Puts a project's crates into a database, and keeps it in step with the disk and the editor.

mod crates;
mod database;
mod describe;
mod embedded;
mod files;
mod focus;
mod homes;
mod impl_index;
mod interface;
mod interface_store;
mod libraries;
mod limits;
mod loaded;
mod origin;
mod proc_macros;
mod project;
mod read_ahead;
mod resolve;
mod runaway;
mod skim;
mod status;
mod std_crates;
mod test_code;
mod text;
mod unclosed;

pub(crate) use database::{Database, bounded};
pub use focus::Focus;
pub(crate) use impl_index::{impl_traits, trait_of_impl};
pub(crate) use interface::{Abridged, Interface, ListedImpl, Route, Source, Way};
pub(crate) use interface_store::digest_of;
pub use limits::Refusal;
pub use proc_macros::doctor;
pub(crate) use project::Change;
pub use project::Project;
pub(crate) use resolve::is_std;
pub(crate) use text::have_same_tokens;

//! Type checking of bodies, and the hidden types that come out of it. No IO.

mod abridged;
mod answers;
pub mod body;
mod borrowck;
mod check;
mod culprits;
mod declarations;
mod engine;
mod failures;
mod hangs;
mod hidden;
mod impl_methods;
mod instances;
mod items;
mod layout;
mod leaks;
mod memoized;
pub mod mir;
mod objects;
mod place;
mod promises;
mod queries;
mod regions;
mod remap;
mod scope;
mod source;
mod tree;
mod unmodelled;

pub use answers::*;
pub use borrowck::errors::*;
pub use engine::{Engine, PANICKED};
pub use hangs::{Blocks, Hang, Holder, Mode, OwnTypes, TypeRole};
pub use instances::Instance;
pub use layout::{AwaitPoint, DroppedValue, FutureContents, InnerFuture, NoSize, Representation, Room, SavedValue};
pub use source::SourceProgram;

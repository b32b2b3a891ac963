//! Type checking of bodies, and the hidden types that come out of it. No IO.

mod answers;
pub mod body;
mod engine;
mod source;

pub use answers::*;
pub use engine::{Engine, Memory};
pub use source::SourceProgram;

//! Types, inference and trait solving. No IO: the program is seen only through [`Program`].

mod program;
mod proof;
mod rules;
mod ty;

pub use program::*;
pub use proof::*;
pub use rules::*;
pub use ty::*;

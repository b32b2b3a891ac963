//! Types, inference and trait solving. No IO: the program is seen only through [`Program`].

mod compiler;
mod context;
mod elaborate;
mod env;
mod infer;
pub mod limits;
mod program;
mod proof;
mod rules;
mod solve;
mod ty;

pub use compiler::{BorrowChecker, Compiler};
pub use context::{Cache, Context, HiddenTypes};
pub use env::{Env, Reveal};
pub use infer::*;
pub use program::*;
pub use proof::*;
pub use rules::*;
pub use solve::{Dependencies, Dependency, MAX_TYPE_SIZE, Outcome, Workload};
pub use ty::*;

//! Types, inference and trait solving. No IO: the program is seen only through [`Program`].

mod cache;
mod context;
mod elaborate;
mod env;
mod facts;
mod infer;
pub mod limits;
mod program;
mod proof;
mod solve;
mod ty;

pub use cache::{Cache, Workload};
pub use context::{Context, HiddenTypes};
pub use env::{Env, Reveal};
pub use facts::FactGroup;
pub use infer::*;
pub use opaque_rules::{BorrowChecker, Compiler, RuleSet, Rules, Solver};
pub use program::*;
pub use proof::*;
pub use solve::{Dependencies, Dependency, MAX_TYPE_SIZE, Outcome};
pub use ty::*;

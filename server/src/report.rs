//! Wording and layout that the command line and the language server share.

pub mod codes;
pub mod facts;
pub mod futures;
pub mod json;
pub mod lines;
mod locator;
pub mod proofs;
mod prose;
pub mod sarif;

pub use self::locator::Locator;
pub use self::prose::{
    bytes, capitalized, count, coverage_summary, is_contradicted, notice_text, verification_summary,
};

//! A record of all that was loaded, which can be checked without loading anything.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::LoadOptions;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {}

impl Inputs {
    /// Whether opening `path` with `options` now would load the same program. Takes milliseconds, and runs nothing.
    pub fn are_current(&self, _path: &Path, _options: &LoadOptions) -> bool {
        todo!()
    }
}

//! Whether the tools we rely on are there, and how to mend each.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::LoadOptions;

/// Examines the toolchain that `folder` selects, std's sources and the proc-macro server. Installs nothing.
pub fn doctor(_folder: &Path, _options: &LoadOptions) -> Vec<Checkup> {
    todo!()
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkup {
    /// What was examined: "rustc", "std sources".
    pub subject: String,
    pub health: Health,
    /// What was found: a version, a path, or what is wrong.
    pub finding: String,
    pub mend: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Some answers will be unknown.
    Warning,
    /// Nothing can be analysed.
    Error,
}

//! Our table in a manifest's `metadata`.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::manifest;

pub(crate) const TABLE: &str = "opaque-lsp";

/// In the `workspace` or `package` section of a manifest.
pub(crate) fn entries(file: &Path, section: &str) -> Table {
    let table = || manifest::read(file)?.get(section)?.get("metadata")?.get(TABLE)?.as_table().cloned();
    table().unwrap_or_default()
}

pub(crate) fn parse<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    value.clone().try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}

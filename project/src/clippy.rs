//! What a package tells Clippy about values that are held across an await.

use std::path::Path;

use toml::Value;

use crate::manifest;

/// The paths of `await-holding-invalid-types`, each with its reason, from the configuration nearest above `file`.
pub fn invalid_across_await(file: &Path) -> Vec<(String, Option<String>)> {
    let package = manifest::nearest(file);
    let mut candidates = package
        .iter()
        .flat_map(|it| it.ancestors().skip(1))
        .flat_map(|it| [".clippy.toml", "clippy.toml"].map(|name| it.join(name)));
    let settings = candidates.find_map(|it| manifest::read(&it)).unwrap_or_default();
    let entry = |entry: &Value| {
        let reason = entry.get("reason").and_then(Value::as_str).map(str::to_owned);
        Some((entry.get("path").unwrap_or(entry).as_str()?.to_owned(), reason))
    };
    settings
        .get("await-holding-invalid-types")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(entry)
        .collect()
}

/// Whether the manifest of the package around `file` allows the first of `lints` that it names.
pub fn manifest_allows(file: &Path, lints: &[&str]) -> bool {
    let level = || {
        let path = manifest::nearest(file)?;
        let mut table = manifest::read(&path)?.remove("lints")?;
        if table.get("workspace").is_some() {
            let root = manifest::read(&manifest::workspace_root(&path).join(manifest::NAME))?;
            table = root.get("workspace")?.get("lints")?.clone();
        }
        let clippy = table.get("clippy")?;
        let setting = lints.iter().find_map(|&lint| clippy.get(lint).or(clippy.get(lint.replace('_', "-"))))?;
        Some(setting.get("level").unwrap_or(setting).as_str()? == "allow")
    };
    level().unwrap_or(false)
}

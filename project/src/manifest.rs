//! Finds manifests without running Cargo.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::paths::canonical;

pub const NAME: &str = "Cargo.toml";

/// The manifest nearest above a file, or at or above a folder.
pub fn nearest(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join(NAME)).find(|manifest| manifest.is_file())
}

/// That of the package around a file.
pub fn package_name(file: &Path) -> Option<String> {
    Some(read(&nearest(file)?)?.get("package")?.get("name")?.as_str()?.to_owned())
}

/// The manifest that governs a path. A virtual one has no say in the stray files and folders below it.
pub fn governing(path: &Path) -> Option<PathBuf> {
    let is_opened = |manifest: &Path| manifest == path || manifest.parent() == Some(path);
    nearest(path).filter(|manifest| is_opened(manifest) || !is_virtual(manifest))
}

/// Whether a manifest is that of a workspace with no package of its own.
pub fn is_virtual(manifest: &Path) -> bool {
    read(manifest).is_some_and(|table| table.contains_key("workspace") && !table.contains_key("package"))
}

/// The folder of the workspace that a manifest belongs to, by Cargo's rules.
pub fn workspace_root(manifest: &Path) -> PathBuf {
    let folder = manifest.parent().unwrap_or(manifest);
    let table = read(manifest).unwrap_or_default();
    if let Some(root) = table.get("package").and_then(|package| package.get("workspace")?.as_str()) {
        return canonical(&folder.join(root));
    }
    let claims_package = |root: &&Path| {
        let Some(workspace) = read(&root.join(NAME)).and_then(|mut table| table.remove("workspace")) else {
            return false;
        };
        let lists = |key: &str| {
            let paths = workspace.get(key).and_then(Value::as_array).into_iter().flatten();
            paths.filter_map(Value::as_str).any(|path| folder.starts_with(root.join(path)))
        };
        *root == folder || lists("members") || !lists("exclude")
    };
    folder.ancestors().find(claims_package).unwrap_or(folder).to_owned()
}

/// The edition in a manifest that does not parse as a whole.
pub fn edition_in_broken(manifest: &Path) -> Option<String> {
    let text = fs::read_to_string(manifest).ok()?;
    text.lines().find_map(|line| Some(line.parse::<Table>().ok()?.get("edition")?.as_str()?.to_owned()))
}

/// The folders of the packages that a manifest leads to, as members or by a `path`, whether or not they are there.
/// For a pattern of members, also the folder that it looks in.
pub(crate) fn reachable_folders(manifest: &Path) -> Vec<PathBuf> {
    let mut folders = vec![manifest.with_file_name("").components().collect(), workspace_root(manifest)];
    for next in 0.. {
        let Some(folder) = folders.get(next).cloned() else { break };
        let table = Value::Table(read(&folder.join(NAME)).unwrap_or_default());
        let mut found = Vec::from_iter(dependency_paths(&table).into_iter().map(|path| folder.join(path)));
        let members = table.get("workspace").and_then(|workspace| workspace.get("members")?.as_array());
        for member in members.into_iter().flatten().filter_map(Value::as_str) {
            let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(member);
            found.extend(
                glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten().filter(|it| it.is_dir()),
            );
            let fixed = member.split('/').take_while(|part| !part.contains(['*', '?', '[']));
            found.push(folder.join(PathBuf::from_iter(fixed)));
        }
        for path in found.iter().map(|path| canonical(path)) {
            if !folders.contains(&path) {
                folders.push(path);
            }
        }
    }
    folders
}

/// Targets have a `path` too, which is that of a source file.
fn dependency_paths(value: &Value) -> Vec<&str> {
    let own = value.get("path").and_then(Value::as_str).filter(|path| !path.ends_with(".rs"));
    let inner = value.as_table().into_iter().flatten().filter(|(key, _)| *key != "metadata");
    own.into_iter().chain(inner.flat_map(|(_, inner)| dependency_paths(inner))).collect()
}

pub(crate) fn read(manifest: &Path) -> Option<Table> {
    fs::read_to_string(manifest).ok()?.parse().ok()
}

//! The sources that are part of this program: a small std of signatures, and stand-ins for the real one's dependencies.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::LoadOptions;
use super::inputs::hash;

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../embedded-std/", $path)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "stand-ins/cfg_if.rs" "stand-ins/hashbrown.rs" "stand-ins/libc.rs"

};

/// Named after the contents, so that versions of this program do not share a folder.
static FOLDER: LazyLock<String> = LazyLock::new(|| format!("embedded-{:016x}", hash(FILES)));

/// The folder that the files are said to be in. They are written there for editors to follow links into; analysis
/// reads them from memory, and works without.
pub(super) fn unpack(options: &LoadOptions) -> PathBuf {
    let folder = options.cache_folder().join(&*FOLDER);
    for (path, text) in FILES.iter().map(|(path, text)| (folder.join(path), text)).filter(|(path, _)| !path.exists()) {
        if let Err(error) = fs::create_dir_all(path.parent().unwrap_or(&folder)).and_then(|()| fs::write(&path, text)) {
            tracing::debug!("cannot write {}: {error}", path.display());
        }
    }
    folder
}

pub(super) fn text(path: &Path) -> Option<&'static str> {
    let folder = path.ancestors().find(|folder| folder.file_name().is_some_and(|name| name == FOLDER.as_str()))?;
    let relative = path.strip_prefix(folder).ok()?;
    FILES.iter().find(|(path, _)| relative == Path::new(path)).map(|(_, text)| *text)
}

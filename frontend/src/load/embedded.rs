//! The sources that are part of this program: a small std of signatures, and stand-ins for the real one's dependencies.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use opaque_project::{Options, hash};

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../embedded-std/", $path)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "stand-ins/cfg_if.rs" "stand-ins/hashbrown.rs" "stand-ins/libc.rs"
    "std/alloc/borrow.rs" "std/alloc/boxed.rs" "std/alloc/collections.rs" "std/alloc/counted.rs" "std/alloc/lib.rs"
    "std/alloc/slices.rs" "std/alloc/string.rs" "std/alloc/vec.rs" "std/core/array.rs" "std/core/cell.rs"
    "std/core/char.rs" "std/core/cmp.rs" "std/core/convert.rs" "std/core/fmt.rs" "std/core/future.rs" "std/core/iter.rs"
    "std/core/iter/adapters.rs" "std/core/iter/sources.rs" "std/core/lib.rs" "std/core/macros.rs" "std/core/marker.rs"
    "std/core/mem.rs" "std/core/num.rs" "std/core/ops.rs" "std/core/option.rs" "std/core/pin.rs" "std/core/prelude.rs"
    "std/core/primitives.rs" "std/core/ptr.rs" "std/core/result.rs" "std/core/shorthand.rs" "std/core/slice.rs"
    "std/core/str.rs" "std/core/sync.rs" "std/core/task.rs" "std/core/time.rs" "std/core/traits.rs"
    "std/std/collections.rs" "std/std/io.rs" "std/std/lib.rs" "std/std/sync.rs" "std/std/system.rs"
};

/// Named after the contents, so that versions of this program do not share a folder.
static FOLDER: LazyLock<String> = LazyLock::new(|| format!("{}{:016x}", opaque_project::cache::EMBEDDED, hash(FILES)));

/// The folder that the files are said to be in. They are written there for editors to follow links into; analysis
/// reads them from memory, and works without.
pub(super) fn unpack(options: &Options) -> PathBuf {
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

//! The crates of the standard library, as far as a user can reach them.
//!
//! Its dependencies from crates.io matter only as the types of private fields, and are not part of its sources. Small
//! embedded crates with the same auto traits and variances stand in, so nothing is downloaded for them.

use std::path::{Path, PathBuf};

use ra_ap_base_db::LangCrateOrigin;

use super::tokens::{Token, tokens};

pub(super) struct StdCrate {
    pub(super) name: &'static str,
    pub(super) root: PathBuf,
    pub(super) origin: LangCrateOrigin,
    /// Each comes before it in the list, if it is there at all.
    pub(super) dependencies: &'static [&'static str],
}

/// `library` holds the real sources, if there are any. `embedded` is the folder of all embedded files.
pub(super) fn std_crates(library: Option<&Path>, embedded: &Path) -> Vec<StdCrate> {
    use LangCrateOrigin::*;

    let root_in = |folder: &str| match library {
        None => embedded.join("std").join(folder).join("lib.rs"),
        Some(library) => library.join(folder).join("src/lib.rs"),
    };
    let own = |name, origin, dependencies| StdCrate { name, root: root_in(name), origin, dependencies };
    let stand_in = |name: &'static str, dependencies| StdCrate {
        name,
        root: embedded.join(format!("stand-ins/{name}.rs")),
        origin: Dependency,
        dependencies,
    };
    let mut crates = vec![own("core", Core, &[]), own("alloc", Alloc, &["core"])];
    if library.is_some() {
        crates.extend([
            stand_in("cfg_if", &["core"]),
            stand_in("hashbrown", &["core", "alloc"]),
            stand_in("libc", &["core"]),
        ]);
        // It moved in Rust 1.90.
        let std_detect =
            ["std_detect", "stdarch/crates/std_detect"].map(root_in).into_iter().find(|root| root.is_file());
        crates.extend(
            std_detect.map(|root| StdCrate { root, ..own("std_detect", Dependency, &["core", "alloc", "cfg_if"]) }),
        );
    }
    crates.push(own("std", Std, &["core", "alloc", "cfg_if", "hashbrown", "libc", "std_detect"]));
    if library.is_some() {
        crates.extend([own("proc_macro", ProcMacro, &["core", "std"]), own("test", Test, &["core", "std"])]);
    }
    crates
}

/// The parts of std that are large and that hidden types hardly ever depend on. What uses them is unknown.
pub(super) fn is_left_out(path: &Path) -> bool {
    let is_in = |folder: &str| path.ancestors().any(|ancestor| ancestor.ends_with(folder));
    let is_named = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
    is_in("portable-simd") || is_in("backtrace/src/symbolize/gimli") || is_named(&["backtrace/src/symbolize/gimli.rs"])
}

/// Whether a file of std defines functions of `core::arch`. The vector types are in each folder's `mod.rs`.
pub(super) fn holds_intrinsics(path: &Path) -> bool {
    path.ancestors().any(|ancestor| ancestor.ends_with("core_arch/src"))
        && !["mod.rs", "macros.rs", "simd.rs"].iter().any(|name| path.ends_with(name))
}

/// Whether a text may have a path into `core::arch`, other than to its macros.
pub(super) fn names_intrinsics(text: &str) -> bool {
    let code = text.contains("arch").then(|| tokens(text).filter(Token::is_code));
    let words = Vec::from_iter(code.into_iter().flatten().map(|token| &text[token.range]));
    let is_macro = |word: &str| ["asm", "global_asm", "naked_asm", "is_"].iter().any(|name| word.starts_with(name));
    words.windows(4).any(|path| path[..3] == ["arch", ":", ":"] && !is_macro(path[3]))
}

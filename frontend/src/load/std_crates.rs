//! The crates of the standard library, as far as a user can reach them.
//!
//! Its dependencies from crates.io matter only as the types of private fields, and are not part of its sources. Small
//! embedded crates with the same auto traits and variances stand in, so nothing is downloaded for them.

use std::path::{Path, PathBuf};

use ra_ap_base_db::LangCrateOrigin;

use super::text::{Token, tokens};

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

/// What to append to a file of std. rust-analyzer finds std's macros only through the prelude, which has had them
/// since Rust 1.94.
pub(super) fn missing_prelude_macros(path: &Path, text: &str) -> String {
    const OF_CORE: &str = "assert_eq, assert_ne, compile_error, debug_assert, debug_assert_eq, debug_assert_ne, \
        matches, panic, r#try, todo, unimplemented, unreachable, write, writeln";
    const OF_STD: &str = "dbg, eprint, eprintln, format, is_x86_feature_detected, print, println, thread_local, vec";
    let is_prelude =
        (path.ends_with("prelude/v1.rs") || path.ends_with("prelude/common.rs")) && !text.contains("writeln");
    match path.ancestors().nth(3).filter(|_| is_prelude) {
        Some(krate) if krate.ends_with("core") => format!("\npub use crate::{{{OF_CORE}}};"),
        Some(krate) if krate.ends_with("std") => format!("\npub use crate::{{{OF_CORE}, {OF_STD}}};"),
        _ => String::new(),
    }
}

/// rust-analyzer matches a list of expressions in time that grows with the square of its length. A macro's last rule
/// that only puts them in an array, as `vec!` does, is made to pass their tokens on. Nothing moves.
pub(super) fn pass_lists_through(text: &mut String) {
    const MATCHER: [&str; 2] = ["($($x:expr),+ $(,)?) =>", "($($x:tt  ) +      ) =>"];
    const ARRAY: [&str; 2] = ["[$($x),+]", "[$($x) +]"];
    for start in Vec::from_iter(text.match_indices(MATCHER[0]).map(|(at, _)| at + MATCHER[0].len())) {
        let rest = text[start..].split("\n}").next().unwrap_or_default();
        if let Some(array) = rest.find(ARRAY[0]).filter(|_| rest.matches("$x").count() == 1 && !rest.contains("=>")) {
            text.replace_range(start + array..start + array + ARRAY[0].len(), ARRAY[1]);
            text.replace_range(start - MATCHER[0].len()..start, MATCHER[1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_rule_that_makes_an_array_passes_its_tokens_on() {
        let after = |rules: &str| {
            let mut text = format!("macro_rules! list {{ {rules}\n}}");
            pass_lists_through(&mut text);
            text.contains(":tt")
        };
        assert!(after("($($x:expr),+ $(,)?) => (boxed([$($x),+]));"));
        assert!(!after("($($x:expr),+ $(,)?) => (boxed([$($x),+])); (a b) => ();"));
        assert!(!after("($($x:expr),+ $(,)?) => (([$($x),+], $(drop($x)),+));"));
    }
}

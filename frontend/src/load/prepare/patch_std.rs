//! Changes the two places in std that rust-analyzer reads wrongly or slowly.

use std::path::Path;

pub(super) fn patch_std(path: &Path, text: &mut String) {
    pass_lists_through(text);
    text.push_str(&missing_prelude_macros(path, text));
}

/// What to append to a file of std. rust-analyzer finds std's macros only through the prelude, which has had them
/// since Rust 1.94.
fn missing_prelude_macros(path: &Path, text: &str) -> String {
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
fn pass_lists_through(text: &mut String) {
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

//! Our own codes, and the levels that a user gives them.

use serde::{Deserialize, Serialize};

/// Every problem that would be a warning.
pub const WARNINGS: &str = "warnings";
/// Every problem that only the next solver has, and every hidden type that it changes.
pub const NEXT_SOLVER: &str = "next-solver";
pub const UNKNOWN_LINT: &str = "unknown-lint";

pub const CODES: [&str; 19] = [
    "api-gain",
    "api-lost-auto-trait",
    "api-lost-bound",
    "api-new-capture",
    "api-removed",
    "api-signature",
    "api-stricter-condition",
    "api-unknown",
    "blocking-guard",
    "futurelock",
    "hidden-type-differs",
    "large-future",
    "never-awaited",
    "panic",
    "refused",
    "rules-2023",
    "self-deadlock",
    "skipped",
    UNKNOWN_LINT,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

/// A later entry wins over an earlier one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levels(Vec<(String, Level)>);

impl Levels {
    pub fn set(&mut self, name: &str, level: Level) {
        self.0.push((spelled(name), level));
    }

    pub fn of(&self, is_meant: impl Fn(&str) -> bool) -> Option<Level> {
        self.0.iter().rev().find(|it| is_meant(&it.0)).map(|it| it.1)
    }

    pub fn unknown_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.0.as_str()).filter(|name| !is_known(name))
    }
}

pub fn spelled(name: &str) -> String {
    name.replace('_', "-")
}

/// rustc's codes count, for what only the solver that is not active rejects.
pub fn is_known(name: &str) -> bool {
    let is_of_rustc = name.strip_prefix('E').is_some_and(|it| it.len() == 4 && it.parse::<u16>().is_ok());
    is_of_rustc || CODES.contains(&name) || [WARNINGS, NEXT_SOLVER].contains(&name)
}

/// What to say of a name that is not known.
pub fn unknown(name: &str) -> String {
    let alike = CODES.into_iter().chain([WARNINGS, NEXT_SOLVER]).map(|known| (strsim::levenshtein(name, known), known));
    match alike.min().filter(|it| it.0 <= name.len() / 3) {
        Some((_, known)) => format!("no code is named `{name}`; did you mean `{known}`?"),
        None => format!("no code is named `{name}`; `opaque-lsp --explain` lists them"),
    }
}

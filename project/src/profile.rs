//! What a unit's profile changes: its cfg, and through its `rustflags` how the compiler behaves.

use serde::Deserialize;

/// As Cargo's unit graph has it, with inheritance and overrides applied.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    opt_level: String,
    debug_assertions: bool,
    overflow_checks: bool,
    panic: String,
    pub rustflags: Vec<String>,
}

/// What rustc does with no flags.
impl Default for Profile {
    fn default() -> Self {
        let (opt_level, panic) = ("0".into(), "unwind".into());
        Self { opt_level, debug_assertions: true, overflow_checks: true, panic, rustflags: Vec::new() }
    }
}

impl Profile {
    /// Cargo leaves out a flag that rustc's default makes needless. That shows once `RUSTFLAGS` changes the default.
    pub fn codegen_flags(&self) -> Vec<String> {
        let is_optimized = self.opt_level != "0";
        let switch = |name: &str, is_on: bool| format!("-C{name}={}", if is_on { "on" } else { "off" });
        let flags = [
            is_optimized.then(|| format!("-Copt-level={}", self.opt_level)),
            (self.debug_assertions == is_optimized).then(|| switch("debug-assertions", self.debug_assertions)),
            (self.overflow_checks != self.debug_assertions).then(|| switch("overflow-checks", self.overflow_checks)),
            (self.panic != "unwind").then(|| format!("-Cpanic={}", self.panic)),
            (self.panic == "immediate-abort").then(|| "-Zunstable-options".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}

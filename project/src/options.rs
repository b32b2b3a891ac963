//! Everything a user can choose that changes an answer.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use opaque_rules::Solver;
use serde::{Deserialize, Serialize};

use crate::Trusted;
use crate::lints::Levels;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The active solver. `None` is the one that the project's toolchain and flags select.
    pub solver: Option<Solver>,
    /// Run the other solver too, and warn where it differs from the active one.
    pub compare_solvers: bool,
    /// Also check the items with no body, and the borrows of bodies with no opaque or future in them. An error there
    /// only makes the item skipped.
    pub is_thorough: bool,
    pub rules: Rules,
    /// In bytes. A larger future gets a warning. 0 is no limit.
    pub max_future_size: u64,
    /// Those of flags or of an editor, which win over a manifest's.
    pub lints: Levels,
    /// What the user has chosen, even if that is the default. A manifest decides the others.
    pub chosen: BTreeSet<ProjectSetting>,
    pub lock_types: LockTypes,
    /// The edition of files that no package includes. `None` is the newest.
    pub edition: Option<Edition>,
    pub features: Vec<String>,
    /// Those of the project's settings. Unlike `features`, they may be of members that are not selected.
    pub workspace_features: Vec<String>,
    pub all_features: bool,
    pub no_default_features: bool,
    /// The target triple. `None` is the host's, or what Cargo's configuration says.
    pub target: Option<String>,
    /// Empty means those that Cargo selects in the opened folder.
    pub packages: Vec<String>,
    /// All members, whatever path was opened.
    pub whole_workspace: bool,
    /// After the default members, the others below the opened folder too, without changing the former's features.
    pub other_members: bool,
    pub excluded_packages: Vec<String>,
    pub targets: Targets,
    pub named_bins: Vec<String>,
    pub named_examples: Vec<String>,
    pub named_tests: Vec<String>,
    pub named_benches: Vec<String>,
    /// `None` is the one that `cargo check` takes.
    pub profile: Option<String>,
    /// Cargo must not change the lock file.
    pub locked: bool,
    /// Nothing is downloaded.
    pub offline: bool,
    pub trusted: Trusted,
    pub build_scripts: bool,
    /// Build scripts still running after this long are stopped, with a notice.
    pub build_script_timeout: Duration,
    pub proc_macros: bool,
    /// The `library` folder of std's sources. It comes before `RUST_SRC_PATH` and the toolchain's own.
    pub std_sources: Option<PathBuf>,
    /// Install std's sources when the toolchain has none.
    pub install_std_sources: bool,
    /// Use the embedded signatures of std, whatever else is there.
    pub embedded_std: bool,
    /// Read and save the interfaces of libraries, and in an editor answers too.
    pub uses_cache: bool,
    /// Where our target folders and installed sources go. `None` is `opaque-lsp` in the user's cache folder.
    pub cache_dir: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            solver: None,
            compare_solvers: true,
            is_thorough: false,
            rules: Rules::Auto,
            max_future_size: 16 << 10,
            lints: Levels::default(),
            chosen: BTreeSet::new(),
            lock_types: LockTypes::default(),
            edition: None,
            features: Vec::new(),
            workspace_features: Vec::new(),
            all_features: false,
            no_default_features: false,
            target: None,
            packages: Vec::new(),
            whole_workspace: false,
            other_members: true,
            excluded_packages: Vec::new(),
            targets: Targets::default(),
            named_bins: Vec::new(),
            named_examples: Vec::new(),
            named_tests: Vec::new(),
            named_benches: Vec::new(),
            profile: None,
            locked: false,
            offline: false,
            trusted: Trusted::Nothing,
            build_scripts: true,
            build_script_timeout: Duration::from_secs(600),
            proc_macros: true,
            std_sources: None,
            install_std_sources: true,
            embedded_std: false,
            uses_cache: true,
            cache_dir: None,
        }
    }
}

impl Options {
    /// Without the choices that only the analysis reads, so that a change of those loads nothing again.
    pub fn for_loading(&self) -> Options {
        let Options { solver, compare_solvers, rules, max_future_size, lints, chosen, lock_types, .. } =
            Options::default();
        Options { solver, compare_solvers, rules, max_future_size, lints, chosen, lock_types, ..self.clone() }
    }

    /// [`Self::cache_dir`], or its default.
    pub fn cache_folder(&self) -> PathBuf {
        let default = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("opaque-lsp");
        let folder = self.cache_dir.clone().unwrap_or_else(default);
        crate::paths::canonical(&std::path::absolute(&folder).unwrap_or(folder))
    }
}

/// The options that a manifest can set too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ProjectSetting {
    Solver,
    Rules,
    MaxFutureSize,
    Features,
    AllFeatures,
    NoDefaultFeatures,
    Target,
}

impl ProjectSetting {
    pub(crate) const ALL: [Self; 7] = [
        Self::Solver,
        Self::Rules,
        Self::MaxFutureSize,
        Self::Features,
        Self::AllFeatures,
        Self::NoDefaultFeatures,
        Self::Target,
    ];
}

/// A project's own locks and guards, each by a path that begins with a crate's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LockTypes {
    pub locks: Vec<String>,
    /// Whoever needs their lock blocks its thread.
    pub blocking_guards: Vec<String>,
    pub async_guards: Vec<String>,
}

/// The kinds of Cargo target to analyse. With none set: libraries and binaries, as for `cargo check`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Targets {
    pub lib: bool,
    pub bins: bool,
    pub examples: bool,
    /// Integration tests, and `cfg(test)` in the other targets.
    pub tests: bool,
    pub benches: bool,
}

impl Targets {
    pub const ALL: Self = Self { lib: true, bins: true, examples: true, tests: true, benches: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Edition {
    #[serde(rename = "2015")]
    E2015,
    #[serde(rename = "2018")]
    E2018,
    #[serde(rename = "2021")]
    E2021,
    #[serde(rename = "2024")]
    E2024,
}

impl Edition {
    pub const NEWEST: Self = Self::E2024;

    pub fn year(self) -> u16 {
        match self {
            Self::E2015 => 2015,
            Self::E2018 => 2018,
            Self::E2021 => 2021,
            Self::E2024 => 2024,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    /// `Current`, except in a crate that has a free `type X = impl ..` and no `#[define_opaque]`.
    #[default]
    Auto,
    Current,
    #[serde(rename = "2023")]
    Of2023,
}

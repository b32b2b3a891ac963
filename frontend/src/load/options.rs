//! The choices that change what is loaded.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadOptions {
    /// The edition of files that no package includes. `None` is the newest.
    pub edition: Option<Edition>,
    pub features: Vec<String>,
    pub all_features: bool,
    pub no_default_features: bool,
    /// The target triple. `None` is the host's, or what Cargo's configuration says.
    pub target: Option<String>,
    /// Empty means all the packages at or below the opened path.
    pub packages: Vec<String>,
    pub targets: Targets,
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
    /// Where our target folders and installed sources go. `None` is `opaque-lsp` in the user's cache folder.
    pub cache_dir: Option<PathBuf>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            edition: None,
            features: Vec::new(),
            all_features: false,
            no_default_features: false,
            target: None,
            packages: Vec::new(),
            targets: Targets::default(),
            build_scripts: true,
            build_script_timeout: Duration::from_secs(600),
            proc_macros: true,
            std_sources: None,
            install_std_sources: true,
            embedded_std: false,
            cache_dir: None,
        }
    }
}

impl LoadOptions {
    /// [`Self::cache_dir`], or its default.
    pub fn cache_folder(&self) -> PathBuf {
        let default = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("opaque-lsp");
        let folder = self.cache_dir.clone().unwrap_or_else(default);
        super::files::canonical(&std::path::absolute(&folder).unwrap_or(folder))
    }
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
    pub(super) const NEWEST: Self = Self::E2024;
}

impl From<Edition> for ra_ap_span::Edition {
    fn from(edition: Edition) -> Self {
        match edition {
            Edition::E2015 => Self::Edition2015,
            Edition::E2018 => Self::Edition2018,
            Edition::E2021 => Self::Edition2021,
            Edition::E2024 => Self::Edition2024,
        }
    }
}

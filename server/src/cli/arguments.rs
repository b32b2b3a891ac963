//! The arguments that commands share.

use std::fmt;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use opaque_insight::{Edition, Options, ProjectSetting, Rules, Solver, Targets, Trusted};
use serde::de::DeserializeOwned;

use super::outcome::Failure;
use crate::paths;

#[derive(Args)]
pub struct Target {
    /// A Rust file, a package or a workspace [default: the package around the current folder]
    pub path: Option<PathBuf>,
    /// The `Cargo.toml` of a package or a workspace, in place of PATH
    #[arg(long, value_name = "FILE", conflicts_with = "path", help_heading = CARGO)]
    pub manifest_path: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

impl Target {
    pub fn given(&self) -> Option<&Path> {
        self.path.as_deref().or(self.manifest_path.as_deref())
    }

    /// The path to open. With none given it is the package around the current folder, as for Cargo.
    pub fn locate(&self) -> Result<PathBuf, Failure> {
        let is_package = |folder: &&Path| folder.join("Cargo.toml").is_file();
        let (found, place) = match self.given() {
            Some(path) if !path.is_dir() => return Ok(path.to_owned()),
            Some(folder) => (Some(folder).filter(is_package).map(Path::to_owned), format!("`{}`", folder.display())),
            None => {
                let found = paths::resolve(Path::new(".")).ancestors().find(is_package).map(Path::to_owned);
                (found, "this folder or above it".to_owned())
            }
        };
        let help = "name a Rust file, or the folder of a package or a workspace";
        found.ok_or_else(|| Failure::new(format!("there is no `Cargo.toml` in {place}"), Some(help)))
    }
}

const CARGO: &str = "Cargo selection";
const LOADING: &str = "Loading";

#[derive(Args)]
pub struct Common {
    /// Use this solver alone [default: the project's, compared with the other]
    #[arg(long, value_parser = one_of::<Solver>(&["old", "next"]))]
    solver: Option<Solver>,
    /// Today's rules for opaque types, or those of June 2023 [default: the project's, or auto]
    #[arg(long, value_parser = one_of::<Rules>(&["auto", "current", "2023"]))]
    rules: Option<Rules>,
    /// The edition of a file that no package includes [default: 2024]
    #[arg(long, value_parser = one_of::<Edition>(&["2015", "2018", "2021", "2024"]))]
    edition: Option<Edition>,
    /// How to print the answers
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
    /// Show no progress
    #[arg(long, short)]
    pub quiet: bool,

    /// Only this package; may be repeated
    #[arg(long, short, value_name = "NAME", help_heading = CARGO)]
    package: Vec<String>,
    /// All members of the workspace [default: its default members, as for Cargo]
    #[arg(long, help_heading = CARGO)]
    workspace: bool,
    /// Leave out this member; may be repeated
    #[arg(long, value_name = "NAME", requires = "workspace", help_heading = CARGO)]
    exclude: Vec<String>,
    /// Features to turn on, separated by commas or spaces
    #[arg(long, short = 'F', help_heading = CARGO)]
    features: Vec<String>,
    /// Turn on all features
    #[arg(long, help_heading = CARGO)]
    all_features: bool,
    /// Leave out the default features
    #[arg(long, help_heading = CARGO)]
    no_default_features: bool,
    /// Analyse for this target triple
    #[arg(long, value_name = "TRIPLE", help_heading = CARGO)]
    target: Option<String>,
    /// Analyse under the release profile
    #[arg(long, short, conflicts_with = "profile", help_heading = CARGO)]
    release: bool,
    /// Analyse under this profile
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    profile: Option<String>,
    /// The library
    #[arg(long, help_heading = CARGO)]
    lib: bool,
    /// All binaries
    #[arg(long, help_heading = CARGO)]
    bins: bool,
    /// Only this binary; may be repeated
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    bin: Vec<String>,
    /// Only this example; may be repeated
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    example: Vec<String>,
    /// Only this test; may be repeated
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    test: Vec<String>,
    /// Only this benchmark; may be repeated
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    bench: Vec<String>,
    /// All examples
    #[arg(long, help_heading = CARGO)]
    examples: bool,
    /// All tests, and `cfg(test)` code
    #[arg(long, help_heading = CARGO)]
    tests: bool,
    /// All benchmarks
    #[arg(long, help_heading = CARGO)]
    benches: bool,
    /// All of the above [default: libraries and binaries]
    #[arg(long, help_heading = CARGO)]
    all_targets: bool,

    /// Fail if `Cargo.lock` would have to change
    #[arg(long, help_heading = LOADING)]
    locked: bool,
    /// Download nothing
    #[arg(long, help_heading = LOADING)]
    offline: bool,
    /// Both `--locked` and `--offline`
    #[arg(long, help_heading = LOADING)]
    frozen: bool,
    /// Do not run build scripts
    #[arg(long, help_heading = LOADING)]
    no_build_scripts: bool,
    /// Stop build scripts after this long
    #[arg(long, value_name = "SECONDS", help_heading = LOADING)]
    #[arg(default_value_t = Options::default().build_script_timeout.as_secs())]
    build_script_timeout: u64,
    /// Do not build or run procedural macros
    #[arg(long, help_heading = LOADING)]
    no_proc_macros: bool,
    /// The `library` folder of std's sources
    #[arg(long, value_name = "FOLDER", help_heading = LOADING)]
    std_path: Option<PathBuf>,
    /// Do not install std's sources when the toolchain has none
    #[arg(long, help_heading = LOADING)]
    no_std_install: bool,
    /// Use the small embedded std
    #[arg(long, conflicts_with = "std_path", help_heading = LOADING)]
    embedded_std: bool,
}

impl Common {
    pub fn options(&self) -> Options {
        let Self { lib, bins, examples, tests, benches, .. } = *self;
        let features = self.features.iter().flat_map(|list| list.split([',', ' '])).filter(|name| !name.is_empty());
        let chosen = [
            (ProjectSetting::Solver, self.solver.is_some()),
            (ProjectSetting::Rules, self.rules.is_some()),
            (ProjectSetting::Features, features.clone().next().is_some()),
            (ProjectSetting::AllFeatures, self.all_features),
            (ProjectSetting::NoDefaultFeatures, self.no_default_features),
            (ProjectSetting::Target, self.target.is_some()),
        ];
        Options {
            solver: self.solver,
            compare_solvers: self.solver.is_none(),
            is_thorough: true,
            rules: self.rules.unwrap_or_default(),
            chosen: chosen.into_iter().filter(|it| it.1).map(|it| it.0).collect(),
            edition: self.edition,
            features: features.map(str::to_owned).collect(),
            all_features: self.all_features,
            no_default_features: self.no_default_features,
            target: self.target.clone(),
            packages: self.package.clone(),
            targets: if self.all_targets { Targets::ALL } else { Targets { lib, bins, examples, tests, benches } },
            whole_workspace: self.workspace,
            other_members: false,
            excluded_packages: self.exclude.clone(),
            named_bins: self.bin.clone(),
            named_examples: self.example.clone(),
            named_tests: self.test.clone(),
            named_benches: self.bench.clone(),
            profile: self.profile.clone().or(self.release.then(|| "release".to_owned())),
            locked: self.locked || self.frozen,
            offline: self.offline || self.frozen,
            trusted: Trusted::Everything,
            build_scripts: !self.no_build_scripts,
            build_script_timeout: Duration::from_secs(self.build_script_timeout),
            proc_macros: !self.no_proc_macros,
            std_sources: self.std_path.as_deref().map(paths::resolve),
            install_std_sources: !self.no_std_install,
            embedded_std: self.embedded_std,
            cache_dir: Some(paths::cache_dir()),
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    /// One line each
    Short,
    /// Workflow commands, which GitHub Actions shows on the lines of a pull request
    Github,
    /// SARIF 2.1.0
    Sarif,
    /// For `futures`: a page with a chart
    Html,
}

/// Parses the names that a type has in JSON, so that flags and settings are spelled alike.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cursor {
    pub file: PathBuf,
    pub line: NonZeroU32,
    pub column: NonZeroU32,
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (rest, column) = text.rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            Some(Self { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
        };
        parse().ok_or("expected a place such as `src/lib.rs:7:40`, with line and column counted from 1")
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_may_have_colons_in_its_path() {
        let cursor: Cursor = r"C:\my crate\lib.rs:7:40".parse().unwrap();
        assert_eq!(
            (cursor.file.to_str(), cursor.line.get(), cursor.column.get()),
            (Some(r"C:\my crate\lib.rs"), 7, 40)
        );
    }

    #[test]
    fn a_cursor_needs_a_line_and_a_column_from_one() {
        for text in ["lib.rs", "lib.rs:7", "lib.rs:0:1", "lib.rs:7:x"] {
            assert!(text.parse::<Cursor>().is_err(), "{text}");
        }
    }
}

//! The crates that Cargo would compile for a selection of targets, each with its exact features and dependencies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Package};
use serde::Deserialize;

use crate::package_id::PackageId;
use crate::profile::Profile;
use crate::{Compiler, Edition, LoadNotice, manifest};

/// As `cargo check --unit-graph` prints it, with what building adds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct UnitGraph {
    pub units: Vec<Unit>,
    /// The selected targets, as indices of `units`.
    pub roots: Vec<usize>,
    #[serde(skip)]
    pub notices: Vec<LoadNotice>,
    /// The files that rustc read to build the local build scripts, proc macros and their dependencies.
    #[serde(skip)]
    pub(crate) sources_of_tools: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Unit {
    #[serde(rename = "pkg_id")]
    pub package: PackageId,
    pub target: Target,
    pub(crate) profile: Profile,
    mode: String,
    pub features: Vec<String>,
    pub dependencies: Vec<Dependency>,
    /// A crate of std, which Cargo builds under `build-std`.
    #[serde(default)]
    is_std: bool,
    /// It is a build script or a proc macro, or only those use it.
    #[serde(skip)]
    pub(crate) is_for_host: bool,
    /// What rustc sets under its profile and flags.
    #[serde(skip)]
    pub(crate) cfg: Vec<String>,
    #[serde(skip)]
    pub compiler: Compiler,
    /// Its package has a build script, and which `cfg`s that sets is not known.
    #[serde(skip)]
    pub lacks_script_output: bool,
    /// What its package's build script printed, if that ran.
    #[serde(skip)]
    pub script: Option<ScriptOutput>,
    /// The built library of a proc-macro crate, and when it was built.
    #[serde(skip)]
    pub dylib: Option<(PathBuf, crate::stamp::Stamp)>,
    /// Why it may lack items and impls.
    #[serde(skip)]
    pub gap: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    edition: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Dependency {
    pub index: usize,
    pub extern_crate_name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScriptOutput {
    pub cfg: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub out_dir: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Lib,
    ProcMacro,
    Bin,
    Example,
    Test,
    Bench,
    BuildScript,
}

impl Kind {
    pub fn is_library(self) -> bool {
        matches!(self, Kind::Lib | Kind::ProcMacro)
    }
}

impl Target {
    pub fn of(target: &cargo_metadata::Target) -> Self {
        Self {
            name: target.name.clone(),
            kind: target.kind.iter().map(ToString::to_string).collect(),
            src_path: target.src_path.clone().into(),
            edition: target.edition.to_string(),
        }
    }

    pub fn kind(&self) -> Kind {
        match self.kind.first().map(String::as_str) {
            Some("proc-macro") => Kind::ProcMacro,
            Some("bin") => Kind::Bin,
            Some("example") => Kind::Example,
            Some("test") => Kind::Test,
            Some("bench") => Kind::Bench,
            Some("custom-build") => Kind::BuildScript,
            _ => Kind::Lib,
        }
    }

    pub fn edition(&self) -> Edition {
        serde_json::from_value(self.edition.as_str().into()).unwrap_or(Edition::NEWEST)
    }

    /// The arguments that make Cargo select it.
    pub fn flags(&self) -> Vec<String> {
        match self.kind() {
            Kind::Lib | Kind::ProcMacro => vec!["--lib".into()],
            Kind::BuildScript => Vec::new(),
            _ => vec![format!("--{}", self.kind[0]), self.name.clone()],
        }
    }
}

impl Unit {
    /// It is no crate, but the running of its package's build script.
    pub fn is_script_run(&self) -> bool {
        self.mode == "run-custom-build"
    }

    /// It is compiled to be run while building, not only checked.
    pub fn is_build_tool(&self) -> bool {
        self.mode == "build"
    }

    pub fn is_built_proc_macro(&self) -> bool {
        self.target.kind() == Kind::ProcMacro && self.is_build_tool()
    }

    pub fn is_local(&self) -> bool {
        self.package.is_local()
    }
}

impl UnitGraph {
    /// Cuts off the units of std, whose sources we load ourselves, and marks those that are for the host.
    pub(crate) fn completed(mut self) -> Self {
        let is_std: Vec<_> = self.units.iter().map(|unit| unit.is_std).collect();
        for unit in &mut self.units {
            unit.dependencies.retain(|dependency| !is_std[dependency.index]);
            unit.is_for_host = true;
        }
        let mut pending = self.roots.clone();
        while let Some(at) = pending.pop() {
            let unit = &mut self.units[at];
            if unit.is_for_host && !matches!(unit.target.kind(), Kind::ProcMacro | Kind::BuildScript) {
                unit.is_for_host = false;
                pending.extend(unit.dependencies.iter().map(|dependency| dependency.index));
            }
        }
        self
    }

    /// When Cargo cannot resolve dependencies: the members, with their default features, and only each other to use.
    pub fn of_members(members: &[&Package], is_root: impl Fn(&Package, &Target) -> bool, gap: &str) -> Self {
        let targets: Vec<_> =
            members.iter().flat_map(|&member| member.targets.iter().map(move |it| (member, Target::of(it)))).collect();
        let library_of =
            |name: &str| targets.iter().position(|(it, target)| it.name == name && target.kind().is_library());
        let unit = |(member, target): &(&Package, Target)| {
            let declared =
                member.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal && it.path.is_some());
            let own_library = (member.name.as_str(), None);
            let wanted = declared.map(|it| (it.name.as_str(), it.rename.as_deref()));
            let dependency = |(name, rename): (&str, Option<&str>)| {
                let index = library_of(name)?;
                Some(Dependency { index, extern_crate_name: rename.unwrap_or(&targets[index].1.name).to_owned() })
            };
            let wanted = wanted.chain(Some(own_library).filter(|_| !target.kind().is_library()));
            Unit {
                package: PackageId::of(member),
                features: default_features(member),
                lacks_script_output: member.targets.iter().any(|target| target.is_custom_build()),
                dependencies: wanted.filter_map(dependency).collect(),
                ..Unit::lacking(target.clone(), gap)
            }
        };
        let roots = (0..targets.len()).filter(|&at| is_root(targets[at].0, &targets[at].1)).collect();
        Self { units: targets.iter().map(unit).collect(), roots, ..Self::default() }
    }

    /// When the manifest cannot be read: the crates at the usual places in the package's folder.
    pub fn by_convention(folder: &Path, gap: &str) -> Self {
        let unit = |(kind, file): (&str, &str)| {
            let name = folder.file_name().unwrap_or_default().display().to_string();
            let edition = manifest::edition_in_broken(&folder.join(manifest::NAME)).unwrap_or_default();
            let target = Target { name, kind: vec![kind.into()], src_path: folder.join(file), edition };
            let package = PackageId::unreadable(&target.name);
            target.src_path.is_file().then(|| Unit { package, ..Unit::lacking(target, gap) })
        };
        let units: Vec<_> = [("lib", "src/lib.rs"), ("bin", "src/main.rs")].into_iter().filter_map(unit).collect();
        Self { roots: (0..units.len()).collect(), units, ..Self::default() }
    }

    /// The run of a unit's own build script.
    pub fn script_run_of(&self, unit: &Unit) -> Option<&Unit> {
        let mut dependencies = unit.dependencies.iter().map(|dependency| &self.units[dependency.index]);
        dependencies.find(|other| other.is_script_run() && other.package == unit.package)
    }
}

impl Unit {
    fn lacking(target: Target, gap: &str) -> Self {
        Self { target, gap: Some(gap.to_owned()), ..Self::default() }
    }
}

fn default_features(package: &Package) -> Vec<String> {
    let mut enabled = Vec::new();
    let mut pending = vec!["default"];
    while let Some(feature) = pending.pop() {
        if let Some(implied) = package.features.get(feature).filter(|_| !enabled.iter().any(|it| it == feature)) {
            enabled.push(feature.to_owned());
            pending.extend(implied.iter().map(String::as_str));
        }
    }
    enabled
}

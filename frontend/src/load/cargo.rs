//! Asks Cargo what a workspace holds, and what it would compile.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Metadata, Package};
use serde_json::Value;

use super::inputs::hash;
use super::units::{Kind, Target, UnitGraph};
use super::{Cancelled, Context, LoadNotice, LoadOptions, Targets, manifest, process, toolchain};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cargo {
    /// That of the package or workspace that was opened.
    pub(super) manifest: PathBuf,
    pub(super) root: PathBuf,
    /// Ours alone, so that we never wait for the user's builds or rust-analyzer's, nor they for ours.
    pub(super) scratch: PathBuf,
    /// The error says why the manifest could not be read.
    pub(super) members: Result<Vec<Package>, LoadNotice>,
}

/// Some targets of some members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Selection {
    pub(super) packages: Vec<String>,
    /// Such as `--examples`. None means libraries and binaries.
    pub(super) target_flags: Vec<String>,
    /// Those that the targets require, beyond the user's.
    pub(super) features: Vec<String>,
    /// The targets are compiled with `cfg(test)`.
    pub(super) is_test: bool,
    /// What is wanted is not the targets, but their build script.
    pub(super) is_build_script: bool,
}

impl Cargo {
    pub(super) fn read(manifest: &Path, context: &Context) -> Result<Self, Cancelled> {
        let root = manifest::workspace_root(manifest);
        let scratch = scratch_for(&root, &context.options);
        let mut cargo = Self { manifest: manifest.to_owned(), root, scratch, members: Ok(Vec::new()) };
        let mut command = cargo.command("metadata");
        command.args(["--no-deps", "--format-version=1", "--manifest-path"]).arg(manifest);
        let metadata = process::stdout(command, &context.cancel)?
            .and_then(|json| serde_json::from_str::<Metadata>(&json).map_err(|error| error.to_string()));
        cargo.members = metadata.map(|metadata| metadata.packages).map_err(|why| {
            let message = format!("Cargo could not read `{}`: {why}", manifest.display());
            LoadNotice::error(message, "mend it until `cargo metadata --no-deps` passes, then save it")
        });
        Ok(cargo)
    }

    /// Cargo's configuration files, merged. Null if they cannot be read, which [`Self::read`] reports.
    pub(super) fn config(folder: &Path, context: &Context) -> Result<Value, Cancelled> {
        let mut command = with_unstable_flags(toolchain::cargo(folder));
        command.args(["config", "get", "--format=json"]);
        let json = process::stdout(command, &context.cancel)?.unwrap_or_default();
        Ok(serde_json::from_str(&json).unwrap_or_default())
    }

    pub(super) fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(&self.root)
    }

    pub(super) fn members(&self) -> &[Package] {
        self.members.as_deref().unwrap_or_default()
    }

    /// The member whose folder most closely holds a file.
    pub(super) fn member_around(&self, file: &Path) -> Option<&Package> {
        let around = self.members().iter().filter(|member| file.starts_with(folder_of(member)));
        around.max_by_key(|member| member.manifest_path.as_str().len())
    }

    /// The packages that the options name, or else those at or below `path`, or else the one around it.
    pub(super) fn selected_packages(&self, path: &Path, options: &LoadOptions) -> Vec<String> {
        if !options.packages.is_empty() {
            return options.packages.clone();
        }
        let folder = if path.ends_with(manifest::NAME) { self.folder() } else { path };
        let mut selected: Vec<_> = self.members().iter().filter(|it| folder_of(it).starts_with(folder)).collect();
        if folder != self.folder() {
            selected.extend(self.member_around(path).filter(|_| selected.is_empty()));
        }
        if selected.is_empty() {
            selected.extend(self.members());
        }
        selected.into_iter().map(|member| member.name.to_string()).collect()
    }

    /// What Cargo would compile or, if it cannot tell, the best that the manifests give, with a notice.
    pub(super) fn unit_graph(&self, selection: &Selection, context: &Context) -> Result<UnitGraph, Cancelled> {
        if let Err(notice) = &self.members {
            let graph = UnitGraph::by_convention(self.folder(), "Cargo could not read the manifest");
            return Ok(UnitGraph { notices: vec![notice.clone()], ..graph });
        }
        if selection.packages.is_empty() {
            return Ok(UnitGraph::default());
        }
        let mut command = with_unstable_flags(self.check(selection, &context.options));
        command.arg("--unit-graph").args(context.options.target.iter().map(|triple| format!("--target={triple}")));
        let output = process::run_watching(command, &context.cancel, None, &mut |line| {
            if line.starts_with("Downloading") || line.starts_with("Updating") {
                (context.progress)("downloading dependencies");
            }
        })?;
        let graph = process::success("cargo", output)
            .and_then(|json| serde_json::from_str(&json).map_err(|error| format!("unexpected output: {error}")));
        Ok(graph.unwrap_or_else(|why| self.without_dependencies(selection, &why)))
    }

    fn without_dependencies(&self, selection: &Selection, why: &str) -> UnitGraph {
        let is_root = |member: &Package, target: &Target| {
            selection.packages.iter().any(|name| member.name == name.as_str()) && selection.covers(target)
        };
        let members: Vec<_> = self.members().iter().collect();
        let notice = LoadNotice::error(
            format!("Cargo could not resolve the packages, features and dependencies: {why}"),
            "mend `Cargo.toml` or the selection until `cargo check` gets as far as compiling; offline, run \
             `cargo fetch` once there is a network",
        );
        let graph = UnitGraph::of_members(&members, is_root, "Cargo could not resolve the dependencies");
        UnitGraph { notices: vec![notice], ..graph }
    }

    /// `cargo check` of a selection, in our target folder.
    pub(super) fn check(&self, selection: &Selection, options: &LoadOptions) -> Command {
        let mut command = self.command("check");
        command.args(self.common_args(options)).args(selection.args());
        command
    }

    /// The manifest and the user's features.
    pub(super) fn common_args(&self, options: &LoadOptions) -> Vec<OsString> {
        let mut args = vec!["--manifest-path".into(), self.manifest.clone().into()];
        args.extend(options.features.iter().map(|features| format!("--features={features}").into()));
        args.extend(options.all_features.then(|| "--all-features".into()));
        args.extend(options.no_default_features.then(|| "--no-default-features".into()));
        args
    }

    pub(super) fn target_folder(&self) -> PathBuf {
        self.scratch.join("build")
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = toolchain::cargo(self.folder());
        command.arg(subcommand).env("CARGO_TARGET_DIR", self.target_folder());
        command.env("CARGO_BUILD_BUILD_DIR", self.target_folder());
        command
    }
}

impl Selection {
    /// Cargo does not say which of its units have `cfg(test)`, so those are selected apart. They come first.
    pub(super) fn of_targets(packages: &[String], targets: Targets) -> Vec<Selection> {
        let by_default = targets == Targets::default() || targets.lib && targets.bins;
        let kinds = [
            (targets.tests, Some("--tests"), true),
            (by_default, None, false),
            (targets.lib && !by_default, Some("--lib"), false),
            (targets.bins && !by_default, Some("--bins"), false),
            (targets.examples, Some("--examples"), false),
            (targets.benches, Some("--benches"), true),
        ];
        let selection = |(_, flag, is_test): (bool, Option<&str>, bool)| {
            let target_flags = flag.into_iter().map(str::to_owned).collect();
            Selection { packages: packages.to_vec(), target_flags, is_test, ..Selection::default() }
        };
        kinds.into_iter().filter(|kind| kind.0).map(selection).collect()
    }
    pub(super) fn args(&self) -> Vec<String> {
        let packages = self.packages.iter().map(|name| format!("--package={name}"));
        let features = self.features.iter().map(|feature| format!("--features={feature}"));
        let profile = self.is_test.then(|| "--profile=test".to_owned());
        packages.chain(self.target_flags.iter().cloned()).chain(features).chain(profile).collect()
    }

    fn covers(&self, target: &Target) -> bool {
        let has = |flag: &str| self.target_flags.iter().any(|it| it == flag);
        let by_default = self.target_flags.is_empty() || has("--tests");
        self.target_flags == target.flags() && target.kind() != Kind::BuildScript
            || match target.kind() {
                Kind::Lib | Kind::ProcMacro | Kind::Bin => by_default,
                Kind::Example => has("--examples"),
                Kind::Test => has("--tests"),
                Kind::Bench => has("--benches"),
                Kind::BuildScript => false,
            }
    }
}

/// Lets a stable Cargo take `-Z` flags. Unlike `RUSTC_BOOTSTRAP`, this does not reach rustc or build scripts, which
/// would then choose nightly code.
pub(super) fn with_unstable_flags(mut command: Command) -> Command {
    command.env("__CARGO_TEST_CHANNEL_OVERRIDE_DO_NOT_USE_THIS", "nightly").arg("-Zunstable-options");
    command
}

pub(super) fn folder_of(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

/// A folder in the cache for the project at `root`.
pub(super) fn scratch_for(root: &Path, options: &LoadOptions) -> PathBuf {
    let name = root.file_name().unwrap_or_default().display();
    options.cache_folder().join("targets").join(format!("{name}-{:016x}", hash(root)))
}

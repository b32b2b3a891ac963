//! What is found out before any crate is loaded: the toolchain, the target, std's sources and the workspace.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use serde_json::Value;

use super::cargo::{Cargo, folder_of};
use super::inputs::Stamp;
use super::platform::Platform;
use super::std_sources::{self, StdSources};
use super::toolchain::Toolchain;
use super::units::{Kind, Unit, UnitGraph};
use super::{Cancelled, Context, LoadNotice, LoadOptions, manifest};

pub(super) struct Setup {
    /// Where the tools are run.
    pub(super) folder: PathBuf,
    pub(super) toolchain: Option<Toolchain>,
    pub(super) platform: Platform,
    pub(super) std: StdSources,
    pub(super) cargo: Option<Cargo>,
    pub(super) notices: Vec<LoadNotice>,
}

/// The files and variables that decide which crates there are. When one changes, the project is loaded again.
#[derive(Default)]
pub(super) struct Premises {
    pub(super) stamps: Vec<(PathBuf, Stamp)>,
    pub(super) variables: Vec<String>,
}

/// The manifest that governs a path. A virtual one has no say in the stray files and folders below it.
pub(super) fn manifest_for(path: &Path) -> Option<PathBuf> {
    let is_opened = |manifest: &Path| manifest == path || manifest.parent() == Some(path);
    manifest::nearest(path).filter(|manifest| is_opened(manifest) || !manifest::is_virtual(manifest))
}

impl Setup {
    pub(super) fn find(path: &Path, context: &Context) -> Result<Self, Cancelled> {
        let manifest = manifest_for(path);
        let around = manifest.as_deref().unwrap_or(path).ancestors().find(|folder| folder.is_dir());
        let folder = around.unwrap_or(path).to_owned();
        (context.progress)(if manifest.is_some() { "reading Cargo metadata" } else { "finding the toolchain" });
        let (toolchain, cargo, config) = thread::scope(|scope| {
            let cargo = scope.spawn(|| manifest.as_deref().map(|it| Cargo::read(it, context)).transpose());
            let config = scope.spawn(|| manifest.as_ref().map_or(Ok(Value::Null), |_| Cargo::config(&folder, context)));
            let joined = "running a command does not panic";
            (Toolchain::find(&folder, &context.cancel), cargo.join().expect(joined), config.join().expect(joined))
        });
        let (cargo, mut notices) = (cargo?, Vec::new());
        let toolchain = toolchain?.map_err(|notice| notices.push(notice)).ok();
        let platform = match &toolchain {
            Some(toolchain) => Platform::find(&folder, toolchain, &config?, &context.options, &context.cancel)?,
            None => Ok(Platform::without_rustc()),
        };
        let platform = platform.unwrap_or_else(|notice| {
            notices.push(notice);
            Platform::without_rustc()
        });
        let std = StdSources::obtain(&folder, toolchain.as_ref(), context)?;
        notices.extend(std.notices.iter().chain(cargo.iter().filter_map(|it| it.members.as_ref().err())).cloned());
        Ok(Self { folder, toolchain, platform, std, cargo, notices })
    }

    pub(super) fn premises(&self, options: &LoadOptions) -> Premises {
        let mut premises = Premises::default();
        let home = |variable: &str, default: &str| {
            env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default)))
        };
        let names = [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain", manifest::NAME];
        let in_folders = self.folder.ancestors().flat_map(|folder| names.map(|name| folder.join(name)));
        let of_user = [("CARGO_HOME", ".cargo", "config.toml"), ("RUSTUP_HOME", ".rustup", "settings.toml")];
        let of_user =
            of_user.into_iter().filter_map(|(variable, default, name)| Some(home(variable, default)?.join(name)));
        in_folders.chain(of_user).for_each(|file| premises.add(file, Stamp::of_contents));

        let rustc = self.toolchain.iter().map(|it| it.sysroot.join(format!("bin/rustc{}", env::consts::EXE_SUFFIX)));
        let libraries = std_sources::candidates(self.toolchain.as_ref(), options);
        let landmarks = libraries.iter().map(|library| std_sources::landmark(library));
        rustc.chain(landmarks).for_each(|file| premises.add(file, Stamp::of_metadata));

        for member in self.cargo.iter().flat_map(Cargo::members) {
            let folder = folder_of(member);
            for file in [manifest::NAME, "build.rs"] {
                premises.add(folder.join(file), Stamp::of_contents);
            }
            for root in
                ["src/lib.rs", "src/main.rs"].map(|root| folder.join(root)).into_iter().filter(|it| !it.exists())
            {
                premises.add(root, Stamp::of_contents);
            }
            for targets in ["src/bin", "examples", "tests", "benches"] {
                premises.add(folder.join(targets), Stamp::of_listing);
            }
            let siblings = folder.parent().filter(|it| self.cargo.iter().any(|cargo| it.starts_with(&cargo.root)));
            siblings.into_iter().for_each(|siblings| premises.add(siblings.to_owned(), Stamp::of_listing));
        }
        premises
    }
}

impl Premises {
    fn add(&mut self, path: PathBuf, stamp: fn(&Path) -> Stamp) {
        let entry = (path.clone(), stamp(&path));
        if !self.stamps.contains(&entry) {
            self.stamps.push(entry);
        }
    }

    /// Adds what Cargo read for a graph, and the local sources of the code that was run for it.
    pub(super) fn add_graph(&mut self, cargo: &Cargo, graph: &UnitGraph, folder_of: impl Fn(&Unit) -> PathBuf) {
        self.add(cargo.root.join("Cargo.lock"), Stamp::of_contents);
        for unit in graph.units.iter().filter(|unit| unit.is_local()) {
            let folder = folder_of(unit);
            self.add(folder.join(manifest::NAME), Stamp::of_contents);
            if unit.is_build_tool() && unit.target.kind() != Kind::BuildScript {
                self.add(unit.target.src_path.with_file_name(""), Stamp::of_tree);
            }
            let printed =
                unit.script.as_ref().and_then(|it| fs::read_to_string(it.out_dir.with_file_name("output")).ok());
            let directives = printed.iter().flat_map(|printed| printed.lines());
            for directive in
                directives.filter_map(|line| line.strip_prefix("cargo:")?.trim_start_matches(':').split_once('='))
            {
                match directive {
                    ("rerun-if-changed", path) => self.add(folder.join(path), Stamp::of_tree),
                    ("rerun-if-env-changed", name) => self.variables.push(name.to_owned()),
                    _ => {}
                }
            }
        }
    }

    pub(super) fn are_broken_by(&self, changed: &[PathBuf]) -> bool {
        let is_near =
            |path: &Path| changed.iter().any(|changed| path.starts_with(changed) || changed.starts_with(path));
        self.stamps.iter().any(|(path, stamp)| is_near(path) && !stamp.holds(path))
    }
}

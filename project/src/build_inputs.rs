//! What Cargo and the build read, each as it was when the project was loaded.

use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::cargo::folder_of;
use crate::paths::canonical;
use crate::{Cargo, Kind, Options, Setup, Stamp, Unit, UnitGraph, manifest, std_sources};

/// The files and variables that decide which crates there are. When one changes, the project is loaded again.
#[derive(Default)]
pub struct BuildInputs {
    files: Vec<StampedInput>,
    pub variables: Vec<String>,
}

struct StampedInput {
    path: PathBuf,
    /// With symbolic links resolved, as changes are reported.
    real_path: PathBuf,
    stamp: Stamp,
    /// It belongs to the project, and not to the user or the toolchain.
    is_watched: bool,
}

/// A file or a folder that the answers depend on. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    /// As it was reached, symbolic links unresolved.
    pub path: PathBuf,
    /// All the files below it count.
    pub is_tree: bool,
}

impl BuildInputs {
    pub fn of(setup: &Setup, options: &Options) -> BuildInputs {
        let mut inputs = BuildInputs::default();
        let rustup = env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")));
        let names = ["rust-toolchain.toml", "rust-toolchain", manifest::NAME];
        let in_folders = setup.folder.ancestors().flat_map(|folder| names.map(|name| folder.join(name)));
        let target = setup.platform.triple.iter().filter(|it| it.ends_with(".json")).map(PathBuf::from);
        let files = in_folders.chain(setup.config.files.clone()).chain(rustup.map(|it| it.join("settings.toml")));
        files.chain(target).for_each(|file| inputs.add(file, Stamp::of_table));

        let rustc = setup.toolchain.iter().map(|it| it.sysroot.join(format!("bin/rustc{}", env::consts::EXE_SUFFIX)));
        let libraries = std_sources::candidates(setup.toolchain.as_ref(), options);
        let landmarks = libraries.iter().map(|library| std_sources::landmark(library));
        rustc.chain(landmarks).for_each(|file| inputs.add(file, Stamp::of_metadata));
        for file in &mut inputs.files {
            file.is_watched = setup.cargo.as_ref().is_some_and(|cargo| file.path.starts_with(&cargo.root));
        }

        let Some(cargo) = &setup.cargo else { return inputs };
        for folder in cargo.members().iter().map(folder_of) {
            inputs.add_package(folder);
            let siblings = folder.parent().filter(|it| it.starts_with(&cargo.root));
            siblings.into_iter().for_each(|siblings| inputs.add(siblings.to_owned(), Stamp::of_listing));
        }
        if cargo.members.is_err() {
            inputs.add_reachable_packages(cargo);
        }
        inputs
    }

    /// Adds what Cargo read for a graph, and what was read to build and run the local code that was run for it.
    pub fn add_graph(&mut self, cargo: &Cargo, graph: &UnitGraph, options: &Options) {
        self.add(cargo.root.join("Cargo.lock"), Stamp::of_contents);
        if graph.notices.iter().any(|notice| notice.is_error) {
            self.add_reachable_packages(cargo);
        }
        let is_ours = |file: &&PathBuf| file.starts_with(&cargo.launcher.target_folder);
        graph.sources_of_tools.iter().filter(|it| !is_ours(it)).for_each(|it| self.add(it.clone(), Stamp::of_contents));
        for unit in graph.units.iter().filter(|unit| unit.is_local() && !unit.is_script_run()) {
            let folder = cargo.package_folder(unit);
            self.add(folder.join(manifest::NAME), Stamp::of_table);
            if !cargo.runs_build_scripts(options) {
                continue;
            }
            match unit.target.kind() {
                Kind::BuildScript => self.add(unit.target.src_path.clone(), Stamp::of_contents),
                // If it does not compile, rustc leaves no list of what it read.
                _ if unit.is_build_tool() => self.add(unit.target.src_path.with_file_name(""), Stamp::of_tree),
                _ => {}
            }
            if unit.lacks_script_output {
                self.add(folder.clone(), Stamp::of_source_names);
            }
            if unit.lacks_script_output || unit.script.is_some() {
                self.add_inputs_of_script(unit, &folder);
            }
        }
    }

    fn add_inputs_of_script(&mut self, unit: &Unit, folder: &Path) {
        // Cargo's two layouts of its build folder. A project can choose either.
        let files =
            unit.script.iter().flat_map(|it| ["output", "run/stdout"].map(|name| it.out_dir.with_file_name(name)));
        let printed =
            String::from_iter(files.filter_map(|it| Some(String::from_utf8_lossy(&fs::read(it).ok()?).into_owned())));
        let directives =
            printed.lines().filter_map(|it| it.strip_prefix("cargo:")?.trim_start_matches(':').split_once('='));
        let mut names_its_inputs = false;
        for (directive, value) in directives {
            match directive {
                "rerun-if-changed" => self.add(folder.join(value.trim_end()), Stamp::of_tree),
                "rerun-if-env-changed" => self.variables.push(value.trim_end().to_owned()),
                _ => continue,
            }
            names_its_inputs = true;
        }
        // Cargo then runs it again for any file. To do so for the sources too would load again on each save.
        if !names_its_inputs {
            self.add(folder.to_owned(), Stamp::of_assets);
        }
    }

    /// What Cargo looks at to find a package's targets.
    fn add_package(&mut self, folder: &Path) {
        self.add(folder.join(manifest::NAME), Stamp::of_table);
        self.add(folder.join("build.rs"), Stamp::of_contents);
        for root in ["src/lib.rs", "src/main.rs"].map(|root| folder.join(root)).into_iter().filter(|it| !it.exists()) {
            self.add(root, Stamp::of_contents);
        }
        for targets in ["src/bin", "examples", "tests", "benches"] {
            self.add(folder.join(targets), Stamp::of_listing);
        }
    }

    /// A Cargo that failed does not say what it read, so the manifests are followed here.
    fn add_reachable_packages(&mut self, cargo: &Cargo) {
        for folder in manifest::reachable_folders(&cargo.manifest) {
            self.add_package(&folder);
            // Cargo's complaint has a place, which a comment moves.
            self.add(folder.join(manifest::NAME), Stamp::of_contents);
            self.add(folder.clone(), Stamp::of_listing);
            self.add(folder, Stamp::of_source_names);
        }
    }

    /// A later build may have written to an input, so the later stamp replaces the earlier.
    fn add(&mut self, path: PathBuf, stamp: fn(&Path) -> Stamp) {
        let stamp = stamp(&path);
        let is_same = |it: &&mut StampedInput| discriminant(&it.stamp) == discriminant(&stamp) && it.path == path;
        match self.files.iter_mut().find(is_same) {
            Some(known) if stamp.covers_a_tree() || path.ends_with("Cargo.lock") => known.stamp = stamp,
            Some(_) => {}
            None => self.files.push(StampedInput { real_path: canonical(&path), path, stamp, is_watched: true }),
        }
    }

    pub fn stamps(&self) -> impl Iterator<Item = (PathBuf, Stamp)> {
        self.files.iter().map(|file| (file.path.clone(), file.stamp))
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        let watched = self.files.iter().filter(|file| file.is_watched);
        watched.map(|file| Input { path: file.path.clone(), is_tree: file.stamp.covers_a_tree() })
    }

    pub fn are_changed_by(&self, changed: &[PathBuf]) -> bool {
        let is_near =
            |path: &Path| changed.iter().any(|changed| path.starts_with(changed) || changed.starts_with(path));
        self.files.iter().any(|it| (is_near(&it.path) || is_near(&it.real_path)) && !it.stamp.holds(&it.path))
    }
}

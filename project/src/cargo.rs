//! Asks Cargo what a workspace holds.

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};

use crate::launcher::Launcher;
use crate::package_id::PackageId;
use crate::trust::Trust;
use crate::units::{Unit, UnitGraph};
use crate::{Cancelled, Context, LoadNotice, Options, complaint, manifest, process};

pub(crate) const HOW_TO_TRUST: &str =
    "if you trust it, add its folder to the workspace or, in an editor that asks, reload and allow it";

#[derive(Clone, Debug)]
pub struct Cargo {
    /// That of the package or workspace that was opened.
    pub manifest: PathBuf,
    pub root: PathBuf,
    pub(crate) launcher: Launcher,
    pub(crate) trust: Option<Trust>,
    /// The error says why the manifest could not be read.
    pub members: Result<Vec<Package>, LoadNotice>,
    /// Those that Cargo selects for `manifest` when no flag names any.
    pub(crate) default_members: Vec<cargo_metadata::PackageId>,
}

impl Cargo {
    pub(crate) fn read(
        manifest: &Path,
        launcher: Launcher,
        trust: Option<Trust>,
        context: &Context,
    ) -> Result<Self, Cancelled> {
        let mut command = launcher.stable("metadata");
        command.args(["--no-deps", "--format-version=1"]);
        let metadata = process::stdout(command, &context.cancel)?
            .and_then(|json| serde_json::from_str::<Metadata>(&json).map_err(|error| error.to_string()));
        let defaults = metadata.iter().map(|it| &it.workspace_default_members).filter(|it| it.is_available());
        let default_members = defaults.flat_map(|defaults| defaults.to_vec()).collect();
        let members = metadata.map(|metadata| metadata.packages).map_err(|why| {
            let (file, offset) = complaint::place(&why, launcher.folder()).unwrap_or((manifest.to_owned(), 0));
            let message = format!("Cargo could not read `{}`: {}", file.display(), complaint::on_one_line(&why));
            let notice = LoadNotice::error(message, "fix it until `cargo metadata --no-deps` passes, then save it");
            LoadNotice { place: Some((file, offset)), ..notice }
        });
        let root = manifest::workspace_root(manifest);
        Ok(Self { manifest: manifest.to_owned(), root, launcher, trust, members, default_members })
    }

    pub(crate) fn runs_build_scripts(&self, options: &Options) -> bool {
        options.build_scripts && self.trust.is_some()
    }

    /// Building a proc macro runs the build scripts of its dependencies, so it cannot be done without them.
    pub(crate) fn runs_proc_macros(&self, options: &Options) -> bool {
        options.proc_macros && self.runs_build_scripts(options)
    }

    pub fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(&self.root)
    }

    pub fn members(&self) -> &[Package] {
        self.members.as_deref().unwrap_or_default()
    }

    /// The member whose folder most closely holds a file.
    pub fn member_around(&self, file: &Path) -> Option<&Package> {
        let around = self.members().iter().filter(|member| file.starts_with(folder_of(member)));
        around.max_by_key(|member| member.manifest_path.as_str().len())
    }

    pub fn package_folder(&self, unit: &Unit) -> PathBuf {
        let around = || manifest::nearest(&unit.target.src_path).unwrap_or_else(|| unit.target.src_path.clone());
        self.member_of(unit)
            .map_or_else(|| around().with_file_name("").components().collect(), |it| folder_of(it).to_owned())
    }

    pub(crate) fn member_of(&self, unit: &Unit) -> Option<&Package> {
        self.members().iter().find(|it| it.name == unit.package.name.as_str() && PackageId::of(it) == unit.package)
    }

    /// The folders of the members, and of the other local packages in some graphs.
    pub fn local_folders<'g>(&self, graphs: impl Iterator<Item = &'g UnitGraph>) -> Vec<PathBuf> {
        let members = self.members().iter().map(|member| folder_of(member).to_owned()).chain([self.root.clone()]);
        let units = graphs.flat_map(|graph| &graph.units).filter(|unit| unit.is_local());
        let mut folders: Vec<_> = members.chain(units.map(|unit| self.package_folder(unit))).collect();
        folders.sort();
        folders.dedup();
        folders
    }
}

pub(crate) fn folder_of(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

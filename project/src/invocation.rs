//! How the project's own compiler is run on one crate.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crate::package_id::spec_of;
use crate::trust::Trust;
use crate::{
    Edition, Kind, LoadNotice, Options, Selection, Setup, Toolchain, Unit, UnitGraph, rustc_wrapper, toolchain,
};

#[derive(Clone)]
pub struct Invocation {
    setup: Arc<Setup>,
    pub toolchain: Toolchain,
    /// For Cargo, the package, the target and the features. For rustc, the edition and the file.
    args: Vec<String>,
    /// `None` for a file that no package includes. rustc is run on that directly, and starts nothing.
    trust: Option<Trust>,
}

impl Invocation {
    /// Of a target in `graph`. It is refused if it would run code that the options forbid.
    pub fn of_unit(
        setup: &Arc<Setup>,
        graph: &UnitGraph,
        unit: &Unit,
        selection: &Selection,
        options: &Options,
    ) -> Result<Self, LoadNotice> {
        let cargo = setup.cargo.as_ref().ok_or_else(Self::nothing_to_compile)?;
        let Some(trust) = cargo.trust else {
            let message = format!("compiling `{}` could run its code, and it is not trusted", cargo.root.display());
            return Err(LoadNotice::error(message, crate::cargo::HOW_TO_TRUST));
        };
        let is_forbidden = |unit: &Unit| {
            unit.is_script_run() && !cargo.runs_build_scripts(options)
                || unit.is_built_proc_macro() && !cargo.runs_proc_macros(options)
        };
        if let Some(unit) = graph.units.iter().find(|unit| is_forbidden(unit)) {
            let what = if unit.is_script_run() { "build script" } else { "proc macros" };
            let message = format!("rustc cannot be asked without running the {what} of `{}`", unit.package.name);
            return Err(LoadNotice::error(message, "turn build scripts and proc macros on"));
        }
        let package =
            cargo.member_of(unit).map_or_else(|| format!("{}@{}", unit.package.name, unit.package.version), spec_of);
        let is_test = selection.is_test || matches!(unit.target.kind(), Kind::Test | Kind::Bench);
        let own =
            Selection { packages: vec![package], target_flags: unit.target.flags(), is_test, ..selection.clone() };
        let mut args = cargo.selection_flags(&own, options);
        args.extend((!is_test && options.profile.is_none()).then(|| "--profile=check".into()));
        Self::new(setup, args, Some(trust), options)
    }

    /// Of a file that no package includes.
    pub fn of_file(setup: &Arc<Setup>, root: &Path, options: &Options) -> Result<Self, LoadNotice> {
        let edition = format!("--edition={}", options.edition.unwrap_or(Edition::NEWEST).year());
        let mut args = Vec::from(["--crate-type=lib", "--crate-name=main", &edition].map(str::to_owned));
        args.extend(setup.platform.target_flag().into_iter().chain([root.display().to_string()]));
        Self::new(setup, args, None, options)
    }

    pub fn nothing_to_compile() -> LoadNotice {
        LoadNotice::error("there is nothing that rustc can be asked to compile", "run `opaque-lsp doctor`")
    }

    fn new(setup: &Arc<Setup>, args: Vec<String>, trust: Option<Trust>, options: &Options) -> Result<Self, LoadNotice> {
        let toolchain = setup.toolchain.clone().ok_or_else(Self::nothing_to_compile)?;
        setup.prepare_scratch(options)?;
        Ok(Self { setup: setup.clone(), toolchain, args, trust })
    }

    /// Checks the crate with these flags, which may be unstable, and prints the diagnostics as lines of JSON.
    pub fn command(&self, flags: &[&str]) -> io::Result<Command> {
        let Setup { cargo, platform, tool_folder, scratch, .. } = &*self.setup;
        if let Some((cargo, trust)) = cargo.as_ref().zip(self.trust) {
            let mut command = cargo.launcher.build("rustc", platform, trust);
            rustc_wrapper::pass_flags(command.args(&self.args), flags)?;
            return Ok(command);
        }
        let mut command = toolchain::rustc(tool_folder);
        command.env("RUSTC_BOOTSTRAP", "1").args(&self.args).args(flags);
        command.args(["--emit=metadata", "--error-format=json", "--out-dir"]).arg(scratch.join("verify"));
        Ok(command)
    }

    /// What the paths in the diagnostics are relative to.
    pub fn base(&self) -> PathBuf {
        self.setup
            .cargo
            .as_ref()
            .filter(|_| self.trust.is_some())
            .map_or(&self.setup.tool_folder, |it| &it.root)
            .clone()
    }
}

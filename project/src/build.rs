//! Runs build scripts and builds proc macros, in our own target folder, and nothing more of the project.

use std::io;
use std::path::{Path, PathBuf};

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use rustc_hash::FxHashMap;

use crate::package_id::PackageId;
use crate::stamp::Stamp;
use crate::trust::Trust;
use crate::units::{ScriptOutput, Unit, UnitGraph};
use crate::{
    Behaviour, Cancelled, Cargo, Context, LoadNotice, Options, Selection, Setup, complaint, dep_info, process,
};

pub(crate) struct Build<'a> {
    pub setup: &'a Setup,
    pub cargo: &'a Cargo,
    pub context: &'a Context,
}

#[derive(Default)]
struct Products {
    /// By package, and by whether it ran for the host.
    scripts: FxHashMap<(PackageId, bool), ScriptOutput>,
    dylibs: FxHashMap<PackageId, PathBuf>,
    sources: Vec<PathBuf>,
    first_error: Option<String>,
}

impl Build<'_> {
    /// Gives each unit what its build script printed and each proc-macro crate its library, or else a gap.
    pub(crate) fn complete(&self, graph: &mut UnitGraph, selection: &Selection) -> Result<(), Cancelled> {
        let options = &self.context.options;
        let is_wanted = |unit: &Unit| unit.is_script_run() || options.proc_macros && unit.is_built_proc_macro();
        let (mut products, mut failure) = (Products::default(), None);
        if let Some(trust) = self.cargo.trust.filter(|_| options.build_scripts)
            && self.setup.platform.triple.is_some()
            && graph.units.iter().any(is_wanted)
        {
            failure = match self.setup.prepare_scratch(options) {
                Ok(()) => self.run(selection, trust, &mut products)?,
                Err(notice) => Some(notice),
            };
        }
        for at in 0..graph.units.len() {
            let has_script = graph.script_run_of(&graph.units[at]).is_some();
            products.give_to(&mut graph.units[at], has_script, self.cargo, options);
        }
        // An older Cargo checks the project on the way, and that it does not compile is no trouble with loading it.
        let is_lacking = |unit: &Unit| unit.lacks_script_output || is_wanted(unit) && unit.gap.is_some();
        graph.notices.extend(failure.filter(|_| graph.units.iter().any(is_lacking)));
        graph.sources_of_tools = products.sources;
        Ok(())
    }

    fn run(
        &self,
        selection: &Selection,
        trust: Trust,
        products: &mut Products,
    ) -> Result<Option<LoadNotice>, Cancelled> {
        let Context { options, cancel, progress } = self.context;
        let mut command = self.cargo.launcher.build("check", &self.setup.platform, trust);
        command.arg("--keep-going").args(self.cargo.selection_flags(selection, options));
        if self.setup.toolchain.as_ref().is_some_and(|toolchain| toolchain.has(Behaviour::CompileTimeDeps)) {
            command.arg("--compile-time-deps");
        }
        let mut building = None;
        let output = process::run_watching(command, cancel, Some(options.build_script_timeout), &mut |line| {
            if let Some(package) = line.strip_prefix("Compiling ").and_then(|rest| rest.split(' ').next()) {
                progress(&format!("building {package}"));
                building = Some(package.to_owned());
            }
        })?;
        let help = "fix it until `cargo check` passes, then reload; or turn build scripts off";
        let why = match output {
            Ok(output) => {
                products.read(&output.stdout, self.cargo);
                if output.status.success() {
                    return Ok(None);
                }
                products.first_error.take().unwrap_or_else(|| complaint::of(&output))
            }
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                let seconds = options.build_script_timeout.as_secs();
                let limit = format!("{seconds} second{}", if seconds == 1 { "" } else { "s" });
                let last = building.map(|package| format!(", while building `{package}`")).unwrap_or_default();
                let message = format!("build scripts were stopped at the limit of {limit}{last}");
                let help = "raise the build script timeout and reload, or turn build scripts off";
                return Ok(Some(LoadNotice::warning(message, help)));
            }
            Err(error) => error.to_string(),
        };
        Ok(Some(LoadNotice::warning(format!("a build script or proc macro failed to build or run: {why}"), help)))
    }
}

impl Products {
    fn read(&mut self, messages: &[u8], cargo: &Cargo) {
        let is_for_host = |product: &Path| product.starts_with(cargo.launcher.target_folder.join("debug"));
        for message in Message::parse_stream(messages).flatten() {
            match message {
                Message::BuildScriptExecuted(script) => {
                    let out_dir = PathBuf::from(script.out_dir);
                    let key = (PackageId::parse(&script.package_id.repr), is_for_host(&out_dir));
                    let env = script.env.into_iter().collect();
                    self.scripts.insert(key, ScriptOutput { cfg: script.cfgs, env, out_dir });
                }
                Message::CompilerArtifact(artifact) => {
                    let package = PackageId::parse(&artifact.package_id.repr);
                    let files: Vec<PathBuf> = artifact.filenames.into_iter().map(PathBuf::from).collect();
                    // What is only checked leaves nothing but metadata.
                    let built =
                        files.iter().find(|it| is_for_host(it) && it.extension().is_none_or(|it| it != "rmeta"));
                    if let Some(built) = built.filter(|_| package.is_local()) {
                        self.sources.extend(dep_info::sources_of(built, &artifact.target.name, &cargo.root));
                    }
                    let is_dylib =
                        |it: &PathBuf| it.extension().is_some_and(|it| it == std::env::consts::DLL_EXTENSION);
                    if artifact.target.is_proc_macro() {
                        self.dylibs.extend(files.into_iter().find(is_dylib).map(|dylib| (package, dylib)));
                    }
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    if said.target.is_custom_build() {
                        self.sources.extend(said.message.spans.iter().map(|span| cargo.root.join(&span.file_name)));
                    }
                    let describe = || format!("`{}`: {}", said.target.src_path, said.message.message);
                    self.first_error.get_or_insert_with(describe);
                }
                _ => {}
            }
        }
    }

    fn give_to(&self, unit: &mut Unit, has_script: bool, cargo: &Cargo, options: &Options) {
        let name = unit.package.name.clone();
        if has_script && !unit.is_script_run() {
            unit.script = self.scripts.get(&(unit.package.clone(), unit.is_for_host)).cloned();
            if unit.script.is_none() {
                let why = if cargo.runs_build_scripts(options) { "did not run to its end" } else { "is turned off" };
                unit.gap = Some(format!("the build script of `{name}` {why}"));
                unit.lacks_script_output = true;
            }
        }
        if unit.is_built_proc_macro() {
            let dylib = self.dylibs.get(&unit.package).filter(|_| options.proc_macros);
            unit.dylib = dylib.map(|dylib| (dylib.clone(), Stamp::of_metadata(dylib)));
            let why = if cargo.runs_proc_macros(options) { "did not build" } else { "are turned off" };
            unit.gap = unit.dylib.is_none().then(|| format!("the proc macros of `{name}` {why}"));
        }
    }
}

//! Makes the unit graph of a selection: asks Cargo, applies the profiles, and builds what has to run.

use cargo_metadata::Package;
use rustc_hash::FxHashMap;

use crate::build::Build;
use crate::package_id::spec_of;
use crate::profile::Profile;
use crate::units::Target;
use crate::{
    Cancelled, Cargo, Compiler, Context, LoadNotice, Platform, Selection, Setup, UnitGraph, complaint, process,
    rustflags,
};

impl Setup {
    /// What Cargo would compile for a selection, with its build scripts run and its proc macros built.
    pub fn unit_graph(&self, selection: &Selection, context: &Context) -> Result<UnitGraph, Cancelled> {
        let Some(cargo) = &self.cargo else { return Ok(UnitGraph::default()) };
        let mut graph = cargo.unit_graph(selection, &self.platform, context)?;
        self.apply_profiles(&mut graph, context)?;
        Build { setup: self, cargo, context }.complete(&mut graph, selection)?;
        Ok(graph)
    }

    /// Gives each unit the cfg and the compiler of its profile.
    fn apply_profiles(&self, graph: &mut UnitGraph, context: &Context) -> Result<(), Cancelled> {
        let mut known = FxHashMap::default();
        for unit in &mut graph.units {
            let key = (unit.profile.clone(), unit.is_for_host);
            if !known.contains_key(&key) {
                known.insert(key.clone(), self.under_profile(&key.0, key.1, context, &mut graph.notices)?);
            }
            (unit.cfg, unit.compiler) = known[&key].clone();
        }
        Ok(())
    }

    fn under_profile(
        &self,
        profile: &Profile,
        is_for_host: bool,
        context: &Context,
        notices: &mut Vec<LoadNotice>,
    ) -> Result<(Vec<String>, Compiler), Cancelled> {
        let platform = &self.platform;
        let (Some(toolchain), Some(triple)) = (&self.toolchain, &platform.triple) else {
            return Ok((platform.cfg.clone(), platform.compiler));
        };
        let (triple, configured) =
            if is_for_host { (&toolchain.host, platform.host_rustflags()) } else { (triple, &platform.rustflags[..]) };
        let rustc = platform.rustc(&self.tool_folder, toolchain, triple, context);
        let mut own = rustflags::that_change_the_program(&profile.rustflags);
        // Other flags can name a library for rustc to load.
        let is_trusted = self.cargo.as_ref().is_some_and(|cargo| cargo.trust.is_some());
        own.retain(|flag| is_trusted || flag.starts_with("--cfg"));

        let cfg = rustc.with_flags(&[&profile.codegen_flags(), &own, configured].concat()).cfg()?;
        let cfg = cfg.unwrap_or_else(|why| {
            let message = format!("rustc refused the flags of a profile: {why}");
            notices.push(LoadNotice::error(message, "correct the profile until `cargo check` passes"));
            platform.cfg.clone()
        });
        if own.is_empty() && configured == platform.rustflags {
            return Ok((cfg, platform.compiler));
        }
        let (compiler, notice) = rustc.with_flags(&[&own, configured].concat()).behaviour()?;
        notices.extend(notice);
        Ok((cfg, compiler))
    }
}

impl Cargo {
    /// What Cargo would compile or, if it cannot tell, the best that the manifests give, with a notice.
    fn unit_graph(
        &self,
        selection: &Selection,
        platform: &Platform,
        context: &Context,
    ) -> Result<UnitGraph, Cancelled> {
        if let Err(notice) = &self.members {
            let graph = UnitGraph::by_convention(self.folder(), "Cargo could not read the manifest");
            return Ok(UnitGraph { notices: vec![notice.clone()], ..graph });
        }
        if selection.packages.is_empty() {
            return Ok(UnitGraph::default());
        }
        let mut command = self.launcher.unstable("check");
        command.arg("--unit-graph").args(self.selection_flags(selection, &context.options));
        command.args(platform.target_flag());
        let output = process::run_watching(command, &context.cancel, None, &mut |line| {
            if line.starts_with("Downloading") || line.starts_with("Updating") {
                (context.progress)("downloading dependencies");
            }
        })?;
        let graph = process::success("cargo", output)
            .and_then(|json| serde_json::from_str(&json).map_err(|error| format!("unexpected output: {error}")));
        Ok(graph.map_or_else(|why| self.without_dependencies(selection, &why), UnitGraph::completed))
    }

    fn without_dependencies(&self, selection: &Selection, why: &str) -> UnitGraph {
        let is_root = |member: &Package, target: &Target| {
            selection.packages.contains(&spec_of(member)) && selection.covers(target)
        };
        let members: Vec<_> = self.members().iter().collect();
        let notice = LoadNotice::error(
            format!("Cargo could not resolve the packages, features and dependencies: {}", complaint::on_one_line(why)),
            "fix `Cargo.toml` or the selection until `cargo check` gets as far as compiling; offline, run \
             `cargo fetch` once there is a network",
        );
        let place = complaint::place(why, self.launcher.folder()).or(Some((self.manifest.clone(), 0)));
        let graph = UnitGraph::of_members(&members, is_root, "Cargo could not resolve the dependencies");
        UnitGraph { notices: vec![LoadNotice { place, ..notice }], ..graph }
    }
}

//! What a unit's profile changes: its cfg, and through its `rustflags` how the compiler behaves.

use opaque_solver::Compiler;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::{Cancelled, Context, LoadNotice, Setup, UnitGraph, rustflags};

/// As Cargo's unit graph has it, with inheritance and overrides applied.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    opt_level: String,
    debug_assertions: bool,
    overflow_checks: bool,
    panic: String,
    rustflags: Vec<String>,
}

/// What rustc does with no flags.
impl Default for Profile {
    fn default() -> Self {
        let (opt_level, panic) = ("0".into(), "unwind".into());
        Self { opt_level, debug_assertions: true, overflow_checks: true, panic, rustflags: Vec::new() }
    }
}

impl Profile {
    /// Cargo leaves out a flag that rustc's default makes needless. That shows once `RUSTFLAGS` changes the default.
    fn codegen_flags(&self) -> Vec<String> {
        let is_optimized = self.opt_level != "0";
        let switch = |name: &str, is_on: bool| format!("-C{name}={}", if is_on { "on" } else { "off" });
        let flags = [
            is_optimized.then(|| format!("-Copt-level={}", self.opt_level)),
            (self.debug_assertions == is_optimized).then(|| switch("debug-assertions", self.debug_assertions)),
            (self.overflow_checks != self.debug_assertions).then(|| switch("overflow-checks", self.overflow_checks)),
            (self.panic != "unwind").then(|| format!("-Cpanic={}", self.panic)),
            (self.panic == "immediate-abort").then(|| "-Zunstable-options".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}

impl Setup {
    /// Gives each unit the cfg and the compiler of its profile.
    pub(crate) fn apply_profiles(&self, graph: &mut UnitGraph, context: &Context) -> Result<(), Cancelled> {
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

//! The target that a project is compiled for, by our options, the environment and Cargo's configuration.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use toml::{Table, Value};

use crate::query::Rustc;
use crate::toolchain::{self, Toolchain};
use crate::{Cancelled, Compiler, Context, LoadNotice, Options, rustflags};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Platform {
    /// A triple, or the path of a `.json` file. `None` when there is no rustc to name the host.
    pub triple: Option<String>,
    /// The user named it, so Cargo keeps their flags from what runs on the host.
    pub is_named: bool,
    /// From the environment and Cargo's configuration.
    pub(crate) rustflags: Vec<String>,
    /// A line of `rustc --print cfg` each. This and `compiler` are those under the flags, before any profile.
    pub cfg: Vec<String>,
    pub compiler: Compiler,
    /// What the `[env]` table of Cargo's configuration sets.
    pub env: BTreeMap<String, String>,
}

impl Platform {
    pub fn without_rustc() -> Self {
        let (rustflags, compiler, env) = Default::default();
        Self { triple: None, is_named: false, rustflags, cfg: toolchain::own_cfg(), compiler, env }
    }

    /// `config` is Cargo's merged configuration, which is empty outside a package.
    pub(crate) fn find(
        folder: &Path,
        toolchain: &Toolchain,
        config: &Table,
        context: &Context,
    ) -> Result<(Self, Option<LoadNotice>), Cancelled> {
        let named = named_target(config, &context.options);
        let mut platform = Self { is_named: named.is_some(), env: variables(config), ..Self::without_rustc() };
        let triple = named.filter(|name| name != "host-tuple").unwrap_or_else(|| toolchain.host.clone());
        let rustc = platform.rustc(folder, toolchain, &triple, context);
        // The flags decide the cfg, and the cfg which tables give flags. Cargo settles that in two turns, and no more.
        let mut flags = rustflags::configured(config, &triple, None);
        let mut cfg = rustc.with_flags(&flags).cfg()?;
        if let Ok(first) = &cfg {
            flags = rustflags::configured(config, &triple, Some(first));
            cfg = rustc.with_flags(&flags).cfg()?;
        }
        platform.cfg = match cfg {
            Ok(cfg) => cfg,
            Err(why) => {
                let message = format!("rustc refused the target `{triple}` or the flags for it: {why}");
                let help = "choose a target from `rustc --print target-list`, and check `RUSTFLAGS`";
                return Ok((Self::without_rustc(), Some(LoadNotice::error(message, help))));
            }
        };
        let (compiler, notice) = rustc.with_flags(&flags).behaviour()?;
        Ok((Self { triple: Some(triple), rustflags: flags, compiler, ..platform }, notice))
    }

    pub(crate) fn rustc<'a>(
        &self,
        folder: &'a Path,
        toolchain: &'a Toolchain,
        triple: &'a str,
        context: &'a Context,
    ) -> Rustc<'a> {
        let is_bootstrapped = self.env.get("RUSTC_BOOTSTRAP").is_some_and(|value| value == "1");
        Rustc::new(folder, toolchain, triple, context).bootstrapped_if(is_bootstrapped)
    }

    /// Those of build scripts, proc macros and their dependencies.
    pub(crate) fn host_rustflags(&self) -> &[String] {
        if self.is_named { &[] } else { &self.rustflags }
    }

    /// The flag that the user's own `cargo check` has, or has the effect of.
    pub(crate) fn target_flag(&self) -> Option<String> {
        self.triple.as_ref().filter(|_| self.is_named).map(|triple| format!("--target={triple}"))
    }

    /// Enough of LLVM's description of the target to lay out types.
    pub fn data_layout(&self) -> String {
        let value = |key: &str| self.cfg.iter().find_map(|line| Some(line.strip_prefix(key)?.trim_matches(['=', '"'])));
        let endian = if value("target_endian") == Some("big") { 'E' } else { 'e' };
        let width = value("target_pointer_width").unwrap_or("64");
        let (arch, is_windows) = (value("target_arch").unwrap_or_default(), value("target_os") == Some("windows"));
        let wide = match arch {
            "x86" if !is_windows => 32,
            "msp430" | "m68k" => 16,
            "avr" => 8,
            _ => 64,
        };
        let has_aligned_i128 = arch != "s390x" && (width == "64" || matches!(arch, "x86" | "wasm32"));
        let widest = if has_aligned_i128 { 128 } else { wide };
        let (int, pointer) = (wide.min(32), if wide < 32 { wide.to_string() } else { width.to_owned() });
        format!(
            "{endian}-p:{width}:{pointer}-i16:{}-i32:{int}-f32:{int}-i64:{wide}-f64:{wide}-i128:{widest}",
            wide.min(16)
        )
    }
}

/// Of several targets in the configuration, the last.
fn named_target(config: &Table, options: &Options) -> Option<String> {
    let configured = || match config.get("build")?.get("target")? {
        Value::Array(targets) => targets.last()?.as_str(),
        target => target.as_str(),
    };
    let of_shell = || env::var("CARGO_BUILD_TARGET").ok().filter(|target| !target.is_empty());
    let target = options.target.clone().or_else(of_shell).or_else(|| configured().map(str::to_owned))?;
    let file = std::path::absolute(&target).ok().filter(|_| target.ends_with(".json"));
    Some(file.map_or(target, |file| file.display().to_string()))
}

/// A variable that is set already keeps its value, unless the table forces its own.
fn variables(config: &Table) -> BTreeMap<String, String> {
    let variable = |(name, setting): (&String, &Value)| {
        let inherited = env::var(name).ok().filter(|_| setting.get("force") != Some(&true.into()));
        let value = setting.get("value").unwrap_or(setting).as_str()?;
        Some((name.clone(), inherited.unwrap_or_else(|| value.to_owned())))
    };
    config.get("env").and_then(Value::as_table).into_iter().flatten().filter_map(variable).collect()
}

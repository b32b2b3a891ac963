//! The folder, the environment and the flags of every run of Cargo on the project.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use toml::{Table, Value};

use crate::config::Config;
use crate::trust::Trust;
use crate::{Options, Platform, Toolchain, toolchain};

#[derive(Clone, Debug)]
pub struct Launcher {
    /// It selects Cargo's configuration and rustup's toolchain.
    folder: PathBuf,
    /// Names the toolchain, once `folder` no longer does.
    sysroot: Option<PathBuf>,
    /// Ours alone, so that we never wait for the user's builds or rust-analyzer's, nor they for ours.
    pub target_folder: PathBuf,
    flags: Vec<String>,
    manifest: PathBuf,
}

impl Launcher {
    pub fn new(folder: &Path, manifest: &Path, scratch: &Path, options: &Options) -> Self {
        let target_folder = scratch.join("build");
        // Variables would reach a Cargo that a build script starts, which would then wait for our lock for ever.
        let folders = ["build.target-dir", "build.build-dir"];
        let mut flags = Vec::from(folders.map(|key| setting(key, target_folder.display().to_string())));
        flags.extend(options.locked.then(|| "--locked".into()));
        flags.extend(options.offline.then(|| "--offline".into()));
        Self { folder: folder.to_owned(), sysroot: None, target_folder, flags, manifest: manifest.to_owned() }
    }

    /// A stable Cargo ignores the `[unstable]` table, until [`Self::unstable`] has it take `-Z` flags. A list in that
    /// table cannot be unset, so Cargo is run in another folder, on a copy of the configuration without it.
    pub fn hide_unstable_table(&mut self, config: &Config, toolchain: &Toolchain, scratch: &Path) -> io::Result<()> {
        let of_user = config.of_user.get("unstable").and_then(Value::as_table).into_iter().flatten();
        let turned_on = of_user.filter(|(_, value)| value.as_bool() == Some(true));
        self.flags.extend(turned_on.map(|(key, _)| setting(&format!("unstable.{key}"), false)));
        let mut copy: Table = config.of_folder.clone();
        if copy.remove("unstable").is_some() {
            let folder = scratch.join("stable");
            std::fs::create_dir_all(folder.join(".cargo"))?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(copy.to_string().as_bytes())?;
            file.persist(folder.join(".cargo/config.toml"))?;
            (self.folder, self.sysroot) = (folder, Some(toolchain.sysroot.clone()));
        }
        Ok(())
    }

    /// What the paths in Cargo's complaints are relative to.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn stable(&self, subcommand: &str) -> Command {
        let mut command = toolchain::cargo(&self.folder);
        command.env_remove("CARGO_TARGET_DIR").env_remove("CARGO_BUILD_TARGET_DIR").env_remove("CARGO_BUILD_BUILD_DIR");
        command.envs(self.sysroot.iter().map(|sysroot| ("RUSTUP_TOOLCHAIN", sysroot)));
        command.arg(subcommand).arg("--manifest-path").arg(&self.manifest).args(&self.flags);
        command
    }

    /// Lets a stable Cargo take `-Z` flags. Unlike `RUSTC_BOOTSTRAP`, this does not reach rustc or build scripts,
    /// which would then choose nightly code.
    pub fn unstable(&self, subcommand: &str) -> Command {
        let mut command = self.stable(subcommand);
        command.env("__CARGO_TEST_CHANNEL_OVERRIDE_DO_NOT_USE_THIS", "nightly").arg("-Zunstable-options");
        command
    }

    /// For a subcommand that compiles, and so runs build scripts and procedural macros.
    pub fn build(&self, subcommand: &str, platform: &Platform, _: Trust) -> Command {
        let mut command = self.unstable(subcommand);
        command.args(["--message-format=json", &setting("profile.dev.build-override.opt-level", 0)]);
        // Only a named target tells a script's run for the target from its run for the host.
        command.args(platform.triple.iter().map(|triple| format!("--target={triple}")));
        // Naming it keeps the flags from build scripts and proc macros, which get them in the user's own build.
        if !platform.host_rustflags().is_empty() {
            command.args(["-Zhost-config", "-Ztarget-applies-to-host", &setting("target-applies-to-host", true)]);
            command.arg(setting("host.rustflags", platform.host_rustflags().to_vec()));
        }
        command
    }
}

fn setting(key: &str, value: impl Into<Value>) -> String {
    format!("--config={key}={}", value.into())
}

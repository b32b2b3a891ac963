//! Asks a rustc about itself under some flags. Each answer is kept in the cache folder, so a start asks nothing twice.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::toolchain::{self, Toolchain};
use crate::{Cancel, Cancelled, Context, Stamp, hash, paths, process, rustflags};

#[derive(Clone)]
pub(crate) struct Rustc<'a> {
    pub toolchain: &'a Toolchain,
    pub triple: &'a str,
    pub cancel: &'a Cancel,
    /// It selects the toolchain.
    folder: &'a Path,
    flags: Vec<String>,
    is_bootstrapped: bool,
    cache: PathBuf,
}

impl<'a> Rustc<'a> {
    pub(crate) fn new(folder: &'a Path, toolchain: &'a Toolchain, triple: &'a str, context: &'a Context) -> Self {
        let (cancel, cache) = (&context.cancel, context.options.cache_folder().join("rustc"));
        Self { toolchain, triple, cancel, folder, flags: Vec::new(), is_bootstrapped: false, cache }
    }

    /// As under `RUSTC_BOOTSTRAP`, which Cargo's configuration can set.
    pub(crate) fn bootstrapped_if(self, is_bootstrapped: bool) -> Self {
        Self { is_bootstrapped: self.is_bootstrapped || is_bootstrapped, ..self }
    }

    /// A project that has an unstable flag has some way to make its rustc take it.
    pub(crate) fn with_flags(&self, flags: &[String]) -> Self {
        let flags = rustflags::that_change_the_program(flags);
        let has_unstable = flags.iter().any(|flag| flag.starts_with("-Z"));
        Self { flags, ..self.clone() }.bootstrapped_if(has_unstable)
    }

    pub(crate) fn takes_unstable_flags(&self) -> bool {
        self.is_bootstrapped || self.toolchain.takes_unstable_flags()
    }

    /// A line of `--print cfg` each.
    pub(crate) fn cfg(&self) -> Result<Result<Vec<String>, String>, Cancelled> {
        if self.triple == self.toolchain.host && self.flags.is_empty() {
            return Ok(Ok(self.toolchain.cfg.clone()));
        }
        self.cached("cfg", || {
            let mut command = self.command(true);
            command.arg("--print=cfg");
            Ok(process::stdout(command, self.cancel)?.map(|printed| printed.lines().map(str::to_owned).collect()))
        })
    }

    /// Unless `for_target`, it compiles for the host.
    pub(crate) fn command(&self, for_target: bool) -> Command {
        let mut command = toolchain::rustc(self.folder);
        command.envs(self.is_bootstrapped.then_some(("RUSTC_BOOTSTRAP", "1"))).args(&self.flags);
        if for_target {
            command.arg(format!("--target={}", self.triple));
            command
                .args((self.triple.ends_with(".json") && self.takes_unstable_flags()).then_some("-Zunstable-options"));
        }
        command
    }

    /// A failure is not kept.
    pub(crate) fn cached(
        &self,
        question: impl Hash,
        ask: impl FnOnce() -> Result<Result<Vec<String>, String>, Cancelled>,
    ) -> Result<Result<Vec<String>, String>, Cancelled> {
        let target = (self.triple, self.triple.ends_with(".json").then(|| Stamp::of_contents(Path::new(self.triple))));
        let flags = (&self.flags, self.is_bootstrapped, env::var_os("RUSTC_BOOTSTRAP"));
        let file = self.cache.join(format!("{:016x}", hash((self.toolchain.identity, target, flags, question))));
        let saved = fs::read(&file).ok().and_then(|json| serde_json::from_slice::<(u64, Vec<String>)>(&json).ok());
        if let Some((_, lines)) = saved.filter(|(digest, lines)| *digest == hash(lines)) {
            return Ok(Ok(lines));
        }
        Ok(ask()?.inspect(|lines| {
            // Without a cache folder, the next start asks again.
            _ = paths::write_atomically(&file, serde_json::json!([hash(lines), lines]).to_string().as_bytes());
        }))
    }
}

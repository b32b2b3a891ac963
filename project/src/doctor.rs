//! Whether the tools we rely on are there, and how to fix each.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::releases::SUPPORTED;
use crate::toolchain::{self, Toolchain};
use crate::{Cancel, Cancelled, LoadNotice, Options, cache, process, std_sources};

pub const MISSING_SERVER_HELP: &str = "use a toolchain from rustup, which has one, or turn proc macros off";

/// Starts a proc-macro server, and says why it cannot be used.
type Probe = fn(Option<PathBuf>) -> Result<(), String>;

/// Examines the toolchain that `folder` selects, std's sources and the proc-macro server. Installs nothing.
pub fn doctor(folder: &Path, options: &Options, probe: Probe) -> Vec<Checkup> {
    let cancel = Cancel::default();
    let toolchain = Toolchain::find(folder, &cancel).unwrap_or_else(|Cancelled| unreachable!("nothing can cancel it"));
    let rustc = match &toolchain {
        Ok(found) => rustc(found),
        Err(notice) => Checkup::of_notice("rustc", Health::Error, notice.clone()),
    };
    let toolchain = toolchain.ok();
    vec![
        rustc,
        cargo(folder, &cancel),
        std_sources(toolchain.as_ref(), options),
        server(toolchain.as_ref(), options, probe),
        cache_folder(&options.cache_folder()),
    ]
}

fn cache_folder(folder: &Path) -> Checkup {
    let (size, limit) = (cache::size(folder).div_ceil(1 << 20), cache::limit() >> 20);
    Checkup::ok("cache", format!("{size} MiB of at most {limit}, in {}", folder.display()))
}

fn rustc(found: &Toolchain) -> Checkup {
    let finding = format!("{} for {}, in {}", found.release, found.host, found.sysroot.display());
    let (oldest, newest) = (SUPPORTED.start(), SUPPORTED.end());
    let help = match found.minor_version() {
        minor if minor < *oldest => "use a newer toolchain",
        minor if minor > *newest => "update opaque-lsp, and use `opaque-lsp verify` if an answer seems wrong",
        _ => return Checkup::ok("rustc", finding),
    };
    let message = format!("{finding}; this opaque-lsp knows Rust 1.{oldest} to 1.{newest}");
    Checkup::of_notice("rustc", Health::Warning, LoadNotice::warning(message, help))
}

fn cargo(folder: &Path, cancel: &Cancel) -> Checkup {
    let mut command = toolchain::cargo(folder);
    command.arg("--version");
    match process::stdout(command, cancel).unwrap_or_else(|cancelled| Err(cancelled.to_string())) {
        Ok(version) => Checkup::ok("cargo", version.trim().trim_start_matches("cargo ").to_owned()),
        Err(why) => {
            Checkup::of_notice("cargo", Health::Error, LoadNotice::error(why, "install Rust from https://rustup.rs"))
        }
    }
}

fn std_sources(toolchain: Option<&Toolchain>, options: &Options) -> Checkup {
    let warning = |notice| Checkup::of_notice("std sources", Health::Warning, notice);
    let missing = match options.install_std_sources {
        true => "not found; they are installed on first need, by rustup or a conda client",
        false => "not found, and installing them is turned off; a small embedded std stands in",
    };
    match (std_sources::misnamed(options).next(), std_sources::find(toolchain, options)) {
        _ if options.embedded_std => Checkup::ok("std sources", "the embedded signatures, as asked".into()),
        (Some(notice), _) => warning(notice),
        (None, Some(library)) => Checkup::ok("std sources", library.display().to_string()),
        (None, None) => warning(LoadNotice::warning(missing, std_sources::HELP)),
    }
}

fn server(toolchain: Option<&Toolchain>, options: &Options, probe: Probe) -> Checkup {
    const SUBJECT: &str = "proc-macro server";
    if !options.proc_macros {
        return Checkup::ok(SUBJECT, "not needed: proc macros are turned off".into());
    }
    let program = toolchain.and_then(Toolchain::proc_macro_server);
    match probe(program.clone()) {
        Ok(()) => Checkup::ok(SUBJECT, program.unwrap_or_default().display().to_string()),
        Err(why) => Checkup::of_notice(SUBJECT, Health::Warning, LoadNotice::warning(why, MISSING_SERVER_HELP)),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkup {
    /// What was examined: "rustc", "std sources".
    pub subject: String,
    pub health: Health,
    /// What was found: a version, a path, or what is wrong.
    pub finding: String,
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Some answers will be unknown.
    Warning,
    /// Nothing can be analysed.
    Error,
}

impl Checkup {
    fn ok(subject: &str, finding: String) -> Self {
        Self { subject: subject.into(), health: Health::Ok, finding, help: None }
    }

    fn of_notice(subject: &str, health: Health, notice: LoadNotice) -> Self {
        Self { subject: subject.into(), health, finding: notice.message, help: notice.help }
    }
}

//! The rustc that a folder selects, and what it says of the target.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use ra_ap_toolchain::Tool;

use crate::{Behaviour, Cancel, Cancelled, LoadNotice, Stamp, hash, process};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    /// Such as `1.95.0` or `1.97.0-nightly`.
    pub release: String,
    /// Tells it from every other compiler.
    pub(crate) identity: u64,
    pub host: String,
    pub sysroot: PathBuf,
    /// The host's, with no flags, a line of `rustc --print cfg` each.
    pub cfg: Vec<String>,
}

impl Toolchain {
    pub fn find(folder: &Path, cancel: &Cancel) -> Result<Result<Self, LoadNotice>, Cancelled> {
        let ask = |args: &[&str]| {
            let mut command = rustc(folder);
            command.args(args);
            process::stdout(command, cancel)
        };
        let (version, printed) = std::thread::scope(|scope| {
            let version = scope.spawn(|| ask(&["-vV"]));
            let printed = ask(&["--print=sysroot", "--print=cfg"]);
            (version.join().expect("running a command does not panic"), printed)
        });
        Ok(match (version?, printed?) {
            (Ok(version), Ok(printed)) => Ok(Self::parse(&version, &printed)),
            (Err(why), _) | (_, Err(why)) => Err(LoadNotice::warning(
                format!("there is no working rustc: {why}"),
                "install Rust from https://rustup.rs, or the toolchain that the project asks for",
            )),
        })
    }

    fn parse(version: &str, printed: &str) -> Self {
        let field = |name| version.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().to_owned();
        let mut lines = printed.lines().map(str::to_owned);
        let sysroot = PathBuf::from(lines.next().unwrap_or_default());
        // The first may be rustup's proxy, or a script that adds flags.
        let programs = [Tool::Rustc.path().into(), sysroot.join(format!("bin/rustc{}", env::consts::EXE_SUFFIX))];
        Self {
            release: field("release: "),
            identity: hash((version, printed, programs.map(|program| (Stamp::of_metadata(&program), program)))),
            host: field("host: "),
            sysroot,
            cfg: lines.collect(),
        }
    }

    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.minor_version() >= behaviour.since()
    }

    pub(crate) fn takes_unstable_flags(&self) -> bool {
        self.release.ends_with("-nightly")
            || self.release.ends_with("-dev")
            || env::var_os("RUSTC_BOOTSTRAP").is_some_and(|value| value == "1")
    }

    pub(crate) fn has_std_for(&self, triple: &str) -> bool {
        self.sysroot.join("lib/rustlib").join(triple).join("lib").is_dir()
    }

    pub(crate) fn minor_version(&self) -> u32 {
        self.release.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0)
    }

    pub fn proc_macro_server(&self) -> Option<PathBuf> {
        let name = format!("rust-analyzer-proc-macro-srv{}", env::consts::EXE_SUFFIX);
        ["libexec", "lib"].iter().map(|folder| self.sysroot.join(folder).join(&name)).find(|path| path.is_file())
    }
}

/// What is known of this machine without a rustc.
pub fn own_cfg() -> Vec<String> {
    use env::consts::{ARCH, FAMILY, OS};
    let width = usize::BITS.to_string();
    let pairs = [("arch", ARCH), ("family", FAMILY), ("os", OS), ("pointer_width", &width)];
    let pairs = pairs.map(|(key, value)| format!("target_{key}=\"{value}\""));
    [FAMILY, "debug_assertions"].map(str::to_owned).into_iter().chain(pairs).collect()
}

/// Rustup picks the toolchain by the folder that a tool runs in.
pub fn rustc(folder: &Path) -> Command {
    in_folder(Tool::Rustc, folder)
}

pub fn cargo(folder: &Path) -> Command {
    in_folder(Tool::Cargo, folder)
}

pub fn rustup(folder: &Path) -> Command {
    in_folder(Tool::Rustup, folder)
}

fn in_folder(tool: Tool, folder: &Path) -> Command {
    let mut command = Command::new(tool.path());
    command.current_dir(folder).env("CARGO_TERM_COLOR", "never").env("RUSTUP_AUTO_INSTALL", "0");
    command
}

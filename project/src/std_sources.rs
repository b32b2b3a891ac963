//! Finds the sources of the standard library, and installs them if there are none.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::paths::canonical;
use crate::toolchain::{self, Toolchain};
use crate::{Cancelled, Context, LoadNotice, Options, process};

/// Where a toolchain, or a conda environment, keeps them.
const IN_SYSROOT: &str = "lib/rustlib/src/rust/library";
const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
const INSTALL_TIME_LIMIT: Duration = Duration::from_secs(180);

pub const HELP: &str = "run `rustup component add rust-src`, or point `RUST_SRC_PATH` at their `library` folder";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StdSources {
    /// The folder that holds `core`, `alloc` and `std`. `None` if the embedded std stands in.
    pub library: Option<PathBuf>,
    pub notices: Vec<LoadNotice>,
}

impl StdSources {
    pub fn obtain(folder: &Path, toolchain: Option<&Toolchain>, context: &Context) -> Result<Self, Cancelled> {
        let options = &context.options;
        let embedded = |notices| Self { library: None, notices };
        if options.embedded_std {
            return Ok(embedded(Vec::new()));
        }
        let mut notices: Vec<_> = misnamed(options).collect();
        let mut found = find(toolchain, options);
        let mut failure = String::new();
        if let (None, Some(toolchain), true) = (&found, toolchain, options.install_std_sources && !options.offline) {
            (context.progress)("installing the sources of std");
            failure = install(folder, toolchain, context)?.err().map(|why| format!(" ({why})")).unwrap_or_default();
            found = find(Some(toolchain), options);
        }
        if let Some(library) = found {
            return Ok(Self { library: Some(library), notices });
        }
        let message = format!(
            "the sources of std are missing{failure}; a small embedded std stands in, so some answers will be unknown"
        );
        notices.push(LoadNotice::warning(message, HELP));
        Ok(embedded(notices))
    }
}

/// The first of [`candidates`] that is there. Installs nothing.
pub fn find(toolchain: Option<&Toolchain>, options: &Options) -> Option<PathBuf> {
    candidates(toolchain, options).iter().find(|folder| is_library(folder)).map(|folder| canonical(folder))
}

/// The places to look, best first.
pub fn candidates(toolchain: Option<&Toolchain>, options: &Options) -> Vec<PathBuf> {
    let of_toolchain = |it: &Toolchain| [it.sysroot.join(IN_SYSROOT), conda_prefix(it, options).join(IN_SYSROOT)];
    named(options).map(|(_, folder)| folder).chain(toolchain.into_iter().flat_map(of_toolchain)).collect()
}

/// A notice for each folder that the user named and that is not what it should be.
pub fn misnamed(options: &Options) -> impl Iterator<Item = LoadNotice> {
    named(options).take_while(|(_, folder)| !is_library(folder)).map(|(setting, folder)| {
        let message = format!("{setting} names `{}`, which has no `core/src/lib.rs`", folder.display());
        LoadNotice::warning(message, "point it at the `library` folder of std's sources, or unset it")
    })
}

/// A file that every copy of the sources has.
pub fn landmark(library: &Path) -> PathBuf {
    library.join("core/src/lib.rs")
}

fn named(options: &Options) -> impl Iterator<Item = (&'static str, PathBuf)> {
    let variable = env::var_os("RUST_SRC_PATH").filter(|value| !value.is_empty()).map(PathBuf::from);
    let settings = [("the setting for std's sources", options.std_sources.clone()), ("`RUST_SRC_PATH`", variable)];
    settings.into_iter().filter_map(|(name, folder)| Some((name, folder?)))
}

fn is_library(folder: &Path) -> bool {
    landmark(folder).is_file()
}

pub(crate) fn conda_prefix(toolchain: &Toolchain, options: &Options) -> PathBuf {
    options.cache_folder().join("rust-src").join(&toolchain.release)
}

/// The error tells why each way failed.
fn install(folder: &Path, toolchain: &Toolchain, context: &Context) -> Result<Result<(), String>, Cancelled> {
    let mut rustup = toolchain::rustup(folder);
    rustup.args(["component", "add", "rust-src"]);
    let by_rustup = match run_installer("rustup", rustup, context)? {
        Ok(()) if is_library(&toolchain.sysroot.join(IN_SYSROOT)) => return Ok(Ok(())),
        Ok(()) => "this rustc is not rustup's".to_owned(),
        Err(why) => why,
    };
    Ok(install_by_conda(toolchain, context)?.map_err(|by_conda| format!("rustup: {by_rustup}; conda: {by_conda}")))
}

fn install_by_conda(toolchain: &Toolchain, context: &Context) -> Result<Result<(), String>, Cancelled> {
    let Some(client) = conda_client() else { return Ok(Err("no client is on `PATH`".into())) };
    // Installed aside and then moved, so that neither a second server nor an interruption leaves half a copy.
    let prefix = conda_prefix(toolchain, &context.options);
    let parent = prefix.parent().unwrap_or(&prefix);
    let aside = match fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)) {
        Ok(aside) => aside,
        Err(error) => return Ok(Err(format!("cannot write to `{}`: {error}", parent.display()))),
    };
    let environment = aside.path().join("environment");
    let mut command = Command::new(client);
    command.args(["create", "--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]);
    command.arg("--prefix").arg(&environment).arg(format!("rust-src={}", toolchain.release));
    Ok(run_installer("conda", command, context)?
        .and_then(|()| fs::rename(environment, prefix).map_err(|it| it.to_string())))
}

fn conda_client() -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    let names = CONDA_CLIENTS.map(|client| format!("{client}{}", env::consts::EXE_SUFFIX));
    names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find(|path| path.is_file())
}

fn run_installer(name: &str, command: Command, context: &Context) -> Result<Result<(), String>, Cancelled> {
    let output = process::run_watching(command, &context.cancel, Some(INSTALL_TIME_LIMIT), &mut |_| {})?;
    Ok(process::success(name, output).map(drop).map_err(|why| why.lines().next().unwrap_or_default().to_owned()))
}

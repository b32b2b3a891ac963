//! A project as it was at a git revision, set up to be built as the working tree is.
//!
//! Only what git tracks comes from the revision. The toolchain, Cargo's configuration, our settings, ignored files and
//! all that lies outside the repository are today's, so that a difference between the two is one of their code. The
//! working tree and the index are never touched.

mod mirror;
mod repository;
mod selection;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use toml::{Table, Value};

use self::mirror::Mirror;
use self::repository::{Fault, Repository};
use crate::cargo::folder_of;
use crate::paths::canonical;
use crate::{Context, LoadError, LoadNotice, Options, Setup, Trusted, manifest};

pub struct Revision {
    /// What to open.
    pub path: PathBuf,
    /// They select what today's select, as far as the revision has it. `None` if it has none of that.
    pub options: Option<Options>,
    /// The selected features that the revision does not have.
    pub new_features: Vec<String>,
    _files: Mirror,
}

impl Revision {
    /// `path` should have been loaded already, so that it has a lock file. `name` may be `A...B` or `A...`, for the
    /// merge base.
    pub fn of(path: &Path, name: &str, context: &Context) -> Result<Revision, LoadError> {
        let today = Context { options: context.options.with_project_settings(path).0, ..context.clone() };
        let setup = Setup::find(path, &today).map_err(|_| LoadError::Cancelled)?;
        (context.progress)("reading the revision");
        let files = write_files(path, name, &setup, context).map_err(|fault| match fault {
            Fault::Cancelled => LoadError::Cancelled,
            Fault::Failed(why) => LoadError::Refused(LoadNotice::error(
                format!("cannot read the revision `{name}`: {why}"),
                "name a commit, branch or tag that this clone has; in CI, fetch it first, with its submodules",
            )),
        })?;
        let Some(old_path) = counterpart(path, &setup, &files) else {
            let message = format!("`{}` is not in the revision `{name}`", path.display());
            return Err(LoadError::Refused(LoadNotice::error(message, "name a revision that has its workspace")));
        };
        let Options { solver, rules, all_features, no_default_features, target, trusted, .. } = today.options.clone();
        let is_trusted = trusted.covers(setup.cargo.as_ref().map_or(&setup.folder, |cargo| &cargo.root));
        let trusted = if is_trusted { Trusted::Folders(vec![old_path.clone()]) } else { Trusted::Nothing };
        // The lock file may be today's, which need not fit.
        let chosen = crate::ProjectSetting::ALL.into();
        let given = Options { locked: false, chosen, ..context.options.clone() };
        let options = Options { solver, rules, all_features, no_default_features, target, trusted, ..given };
        let Some(cargo) = &setup.cargo else {
            return Ok(Revision { path: old_path, options: Some(options), new_features: Vec::new(), _files: files });
        };
        let then = Context { options, ..context.clone() };
        let old = Setup::find(&old_path, &then).map_err(|_| LoadError::Cancelled)?;
        let (options, new_features) = match old.cargo.as_ref().filter(|old| old.members.is_ok()) {
            Some(old) => {
                let is_same_place = old_path == files.of(path);
                selection::translated(
                    (cargo, path, &today.options),
                    (old, is_same_place.then_some(&old_path)),
                    then.options,
                )
            }
            // Opening it says what is wrong.
            None => (Some(then.options), Vec::new()),
        };
        Ok(Revision { path: old_path, options, new_features, _files: files })
    }
}

/// The same path in the revision or, for a package that was elsewhere or is new, its workspace.
fn counterpart(path: &Path, setup: &Setup, files: &Mirror) -> Option<PathBuf> {
    let same = Some(files.of(path)).filter(|same| same.exists());
    let Some(cargo) = &setup.cargo else { return same };
    let root = Some(files.of(&cargo.root)).filter(|root| root.join(manifest::NAME).is_file());
    same.filter(|_| files.of(&cargo.manifest).is_file()).or(root)
}

fn write_files(path: &Path, name: &str, setup: &Setup, context: &Context) -> Result<Mirror, Fault> {
    let repository =
        Repository::around(if path.is_dir() { path } else { path.parent().unwrap_or(path) }, &context.cancel)?;
    let commit = repository.resolve(name)?;
    let files = Mirror::around(&repository.root, &context.options.cache_folder())?;
    repository.write(&commit, &files)?;
    use_todays_tools(setup, &files)?;
    if let Some(cargo) = &setup.cargo {
        let lock = cargo.root.join("Cargo.lock");
        if lock.is_file() && !files.of(&lock).exists() {
            files.replace(&lock, |copy| fs::copy(&lock, copy).map(drop))?;
        }
        for folder in cargo.members().iter().map(folder_of).chain([cargo.root.as_path()]) {
            remove_settings(&folder.join(manifest::NAME), &files)?;
        }
    }
    Ok(files)
}

/// Cargo and rustup look for their files in the folder that they run in, and in those above it.
fn use_todays_tools(setup: &Setup, files: &Mirror) -> io::Result<()> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let home = home.map(|home| canonical(&home));
    for folder in setup.folder.ancestors() {
        let config = folder.join(".cargo");
        // Read twice, its lists would be doubled.
        let applies_anyway = files.top().starts_with(folder) || Some(canonical(&config)) == home;
        files.replace(&config, |_| Ok(()))?;
        if config.is_dir() && !applies_anyway {
            files.add(&config)?;
        }
        // By its path, since a rustup override of the real folder would not reach the copy.
        files.replace(&folder.join("rust-toolchain"), |_| Ok(()))?;
        files.replace(&folder.join("rust-toolchain.toml"), |copy| match &setup.toolchain {
            Some(toolchain) => fs::write(
                copy,
                format!("[toolchain]\npath = {}\n", Value::from(toolchain.sysroot.display().to_string())),
            ),
            None => Ok(()),
        })?;
    }
    Ok(())
}

/// Today's settings come with the options, and the revision's own would add to them.
fn remove_settings(manifest: &Path, files: &Mirror) -> io::Result<()> {
    let mut table: Table = manifest::read(&files.of(manifest)).unwrap_or_default();
    let mut remove = |section: &str| table.get_mut(section)?.get_mut("metadata")?.as_table_mut()?.remove("opaque-lsp");
    match ["workspace", "package"].map(&mut remove) {
        [None, None] => Ok(()),
        _ => files.replace(manifest, |copy| fs::write(copy, table.to_string())),
    }
}

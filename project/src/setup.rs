//! What is found out before any crate is loaded: the toolchain, the target, std's sources and the workspace.

use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use crate::cargo::{HOW_TO_TRUST, folder_of};
use crate::config::Config;
use crate::launcher::Launcher;
use crate::std_sources::{self, StdSources};
use crate::{Cancelled, Cargo, Context, LoadNotice, Options, Platform, Toolchain, cache, hash, manifest, settings};

pub struct Setup {
    /// That of the manifest, or of what was opened.
    pub folder: PathBuf,
    /// Where the tools are run.
    pub(crate) tool_folder: PathBuf,
    /// Ours, in the cache folder.
    pub(crate) scratch: PathBuf,
    pub(crate) config: Config,
    pub toolchain: Option<Toolchain>,
    pub platform: Platform,
    pub std: StdSources,
    pub cargo: Option<Cargo>,
    pub notices: Vec<LoadNotice>,
    /// They keep what it uses of the cache folder from being pruned.
    _leases: Vec<fs::File>,
}

impl Setup {
    pub fn find(path: &Path, context: &Context) -> Result<Self, Cancelled> {
        let Context { options, cancel, progress } = context;
        let manifest = manifest::governing(path);
        let around = manifest.as_deref().unwrap_or(path).ancestors().find(|folder| folder.is_dir());
        let folder = around.unwrap_or(path).to_owned();
        let root = manifest.as_deref().map_or(folder.clone(), manifest::workspace_root);
        let (scratch, trust) = (scratch_for(&root, options), options.trusted.proof_for(&root));
        // A project's configuration and `rust-toolchain.toml` can name programs to run.
        let tool_folder = if trust.is_some() { &folder } else { folder.ancestors().last().unwrap_or(&folder) };
        let config = manifest.as_ref().map(|_| Config::read(tool_folder)).unwrap_or_default();

        progress(if manifest.is_some() { "reading Cargo metadata" } else { "finding the toolchain" });
        let read =
            |manifest| Cargo::read(manifest, Launcher::new(tool_folder, manifest, &scratch, options), trust, context);
        let find_tools = || match Toolchain::find(tool_folder, cancel)? {
            Ok(toolchain) => {
                let (platform, notice) = Platform::find(tool_folder, &toolchain, &config.merged(), context)?;
                Ok((Some(toolchain), platform, notice))
            }
            Err(notice) => Ok((None, Platform::without_rustc(), Some(notice))),
        };
        let (tools, cargo): (Result<_, Cancelled>, _) = thread::scope(|scope| {
            let cargo = scope.spawn(|| manifest.as_deref().map(read).transpose());
            (find_tools(), cargo.join().expect("running a command does not panic"))
        });
        let ((toolchain, platform, notice), mut cargo) = (tools?, cargo?);
        let mut notices = Vec::from_iter(notice);
        if let (Some(cargo), Some(stable)) = (&mut cargo, toolchain.as_ref().filter(|it| !it.takes_unstable_flags())) {
            let hidden = cargo.launcher.hide_unstable_table(&config, stable, &scratch);
            notices.extend(hidden.err().map(|error| unwritable(&error, options)));
        }
        let std = StdSources::obtain(tool_folder, toolchain.as_ref(), context)?;
        notices
            .extend(std.notices.iter().cloned().chain(cargo.iter().flat_map(|cargo| notices_of(cargo, path, options))));
        let of_std = toolchain.as_ref().map(|it| std_sources::conda_prefix(it, options)).filter(|it| it.is_dir());
        let used = cargo.as_ref().map(|_| &scratch).into_iter().chain(&of_std);
        Ok(Self {
            _leases: used.flat_map(|entry| cache::lease(entry)).collect(),
            tool_folder: tool_folder.to_owned(),
            folder,
            scratch,
            config,
            toolchain,
            platform,
            std,
            cargo,
            notices,
        })
    }

    /// Makes our folder, so that a cache which cannot be written is not taken for a fault of the project.
    pub(crate) fn prepare_scratch(&self, options: &Options) -> Result<(), LoadNotice> {
        let written = fs::create_dir_all(&self.scratch).and_then(|()| tempfile::tempfile_in(&self.scratch));
        written.map(drop).map_err(|error| unwritable(&error, options))
    }
}

fn notices_of(cargo: &Cargo, path: &Path, options: &Options) -> Vec<LoadNotice> {
    let untrusted = cargo.trust.is_none().then(|| {
        let message = format!(
            "`{}` is outside the workspace folders or was not allowed, so its build scripts and proc macros are \
                 not run and its Cargo configuration is not read; what needs them is unknown",
            cargo.root.display()
        );
        LoadNotice::warning(message, HOW_TO_TRUST)
    });
    let of_members = match &cargo.members {
        Ok(members) => {
            let misplaced = members.iter().filter(|it| folder_of(it) != cargo.root).flat_map(settings::faults_of);
            let of_selection = [cargo.faults_of_selection(path, options), cargo.unknown_features(path, options)];
            of_selection.into_iter().flatten().chain(misplaced).collect()
        }
        Err(notice) => vec![notice.clone()],
    };
    untrusted.into_iter().chain(of_members).collect()
}

fn unwritable(error: &io::Error, options: &Options) -> LoadNotice {
    let cache = options.cache_folder();
    LoadNotice::warning(
        format!("nothing can be built, since the cache folder `{}` cannot be written: {error}", cache.display()),
        "make it writable, or name another in `OPAQUE_LSP_CACHE_DIR`",
    )
}

/// A folder in the cache for the project at `root`.
fn scratch_for(root: &Path, options: &Options) -> PathBuf {
    // Cargo reads braces in the path of its build folder as a template.
    let name = root.file_name().unwrap_or_default().to_string_lossy().replace(['{', '}'], "");
    options.cache_folder().join("targets").join(format!("{name}-{:016x}", hash(root)))
}

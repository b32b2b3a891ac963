//! Keeps interfaces in the cache folder, where all projects share them.
//!
//! An interface is filed under all that its crate is compiled with, and is used only if its sources are unchanged. A
//! file appears whole or not at all, and a damaged one is a miss, so servers need no lock and may be killed.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opaque_project::{Options, hash, paths, this_build};
use ra_ap_base_db::CrateOrigin;

use super::description::Description;
use super::embedded;
use super::interface::Interface;

const OUT_DIR: &str = "OUT_DIR";

#[derive(Clone)]
pub(super) struct Store {
    folder: PathBuf,
}

/// What an interface is filed under.
#[derive(Clone)]
pub(super) struct Key {
    name: u64,
    /// Where this project has what the build script wrote.
    generated: PathBuf,
}

/// Stands for a crate's key and sources, and so for those of all that it depends on.
pub(super) type Fingerprint = u64;

impl Key {
    /// `None` for a crate that may change, or that is not wholly known.
    pub(super) fn new(description: &Description, root: &Path, dependencies: &[Fingerprint]) -> Option<Key> {
        let Description { name, edition, origin, cfg, env, is_proc_macro, gap, lacks_script_output, .. } = description;
        let is_settled = !matches!(origin, CrateOrigin::Local { .. }) && gap.is_none() && !lacks_script_output;
        let generated = PathBuf::from(env.get(OUT_DIR).map_or("", String::as_str));
        let env = Vec::from_iter(env.iter().filter(|(variable, _)| *variable != OUT_DIR));
        let names = Vec::from_iter(description.dependencies.iter().map(|it| (&it.name, it.is_in_prelude)));
        let name = hash((this_build()?, name, root, edition, cfg, env, is_proc_macro, names, dependencies));
        is_settled.then_some(Key { name, generated })
    }

    fn fingerprint(&self, interface: &Interface) -> Fingerprint {
        hash((self.name, Vec::from_iter(interface.sources.iter().map(|source| source.digest))))
    }
}

impl Store {
    pub(super) fn new(options: &Options) -> Option<Store> {
        options.uses_cache.then(|| Store { folder: options.cache_folder().join("interfaces") })
    }

    pub(super) fn read(&self, key: &Key) -> Option<(Arc<Interface>, Fingerprint)> {
        let contents = fs::read(self.file(key)).ok()?;
        let (_, encoded) = contents.split_first_chunk().filter(|(seal, rest)| **seal == hash(rest).to_le_bytes())?;
        let mut interface: Interface = postcard::from_bytes(encoded).ok()?;
        for source in &mut interface.sources {
            source.path = key.generated.join(&source.path);
            digest_of(&source.path).filter(|&digest| digest == source.digest)?;
        }
        let fingerprint = key.fingerprint(&interface);
        Some((Arc::new(interface), fingerprint))
    }

    pub(super) fn write(&self, key: &Key, mut interface: Interface) -> io::Result<Fingerprint> {
        for source in &mut interface.sources {
            source.path = source.path.strip_prefix(&key.generated).unwrap_or(&source.path).to_owned();
        }
        let encoded = postcard::to_allocvec(&interface).map_err(io::Error::other)?;
        paths::write_atomically(&self.file(key), &[&hash(&encoded[..]).to_le_bytes(), &encoded[..]].concat())?;
        Ok(key.fingerprint(&interface))
    }

    fn file(&self, key: &Key) -> PathBuf {
        self.folder.join(format!("{:016x}", key.name))
    }
}

pub(crate) fn digest_of(path: &Path) -> Option<u64> {
    embedded::text(path).map(hash).or_else(|| fs::read(path).ok().map(hash))
}

//! The targets of a workspace's members, as their manifests have them.

use std::path::PathBuf;

use cargo_metadata::{DependencyKind, Package};

use crate::cargo::folder_of;
use crate::paths::canonical;
use crate::units::Target;
use crate::{Cargo, Kind};

#[derive(Clone, Debug)]
pub struct MemberTarget {
    /// As Cargo spells it. A crate's name has `_` for each `-`.
    pub name: String,
    pub kind: Kind,
    pub root: PathBuf,
    /// The roots of the members' libraries that it may name, dev-dependencies aside.
    pub libraries: Vec<PathBuf>,
}

impl Cargo {
    pub fn member_targets(&self) -> Vec<MemberTarget> {
        let mut targets = Vec::new();
        for member in self.members() {
            let normal = member.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal);
            let used = normal.filter_map(|it| {
                self.members().iter().find(|other| it.path.as_ref().is_some_and(|path| path == folder_of(other)))
            });
            let libraries = Vec::from_iter(used.chain([member]).filter_map(library_root));
            targets.extend(member.targets.iter().map(|target| {
                let root = canonical(target.src_path.as_ref());
                let libraries = libraries.iter().filter(|library| **library != root).cloned().collect();
                MemberTarget { name: target.name.clone(), kind: Target::of(target).kind(), root, libraries }
            }));
        }
        targets
    }
}

fn library_root(member: &Package) -> Option<PathBuf> {
    let library = member.targets.iter().find(|target| Target::of(target).kind().is_library())?;
    Some(canonical(library.src_path.as_ref()))
}

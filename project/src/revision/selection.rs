//! Today's packages and features, in the terms of an earlier workspace.

use std::path::{Path, PathBuf};

use cargo_metadata::Package;

use crate::package_id::spec_of;
use crate::units::Target;
use crate::{Cargo, Options};

/// `options` with the selection for `old`, unless no library is left in it, and the features that `old` lacks.
/// `old_path` is the same place as `path`, if there was one.
pub(super) fn translated(
    (new, path, today): (&Cargo, &Path, &Options),
    (old, old_path): (&Cargo, Option<&PathBuf>),
    options: Options,
) -> (Option<Options>, Vec<String>) {
    let (selected, selected_then) = (selected(new, path, today), old_path.map(|path| selected(old, path, today)));
    let is_selected_today = |member: &Package| {
        selected
            .iter()
            .any(|it| it.name == member.name || library(it).is_some_and(|name| library(member) == Some(name)))
    };
    let is_gone = |member: &Package| {
        selected_then.iter().flatten().any(|it| it.id == member.id)
            && new.members().iter().all(|it| it.name != member.name)
    };
    let members = Vec::from_iter(old.members().iter().filter(|it| is_selected_today(it) || is_gone(it)));

    let flags = new.opened_selections(path, today).into_iter().take(1).flat_map(|it| new.feature_flags(&it, today));
    let features = flags.filter_map(|flag| Some(flag.strip_prefix("--features=")?.to_owned()));
    let (features, new_features) = features.partition(|feature| has_feature(old, &members, feature));
    let options = Options {
        packages: members.iter().map(|member| member.name.to_string()).collect(),
        whole_workspace: false,
        excluded_packages: Vec::new(),
        features,
        // They have no API, and may be new.
        named_bins: Vec::new(),
        named_examples: Vec::new(),
        named_tests: Vec::new(),
        named_benches: Vec::new(),
        ..options
    };
    (members.iter().any(|member| library(member).is_some()).then_some(options), new_features)
}

fn selected<'c>(cargo: &'c Cargo, path: &Path, options: &Options) -> Vec<&'c Package> {
    let specs = Vec::from_iter(cargo.opened_selections(path, options).into_iter().flat_map(|it| it.packages));
    cargo.members().iter().filter(|member| specs.contains(&spec_of(member))).collect()
}

fn library(member: &Package) -> Option<String> {
    member.targets.iter().find(|target| Target::of(target).kind().is_library()).map(|it| it.name.replace('-', "_"))
}

fn has_feature(cargo: &Cargo, selected: &[&Package], feature: &str) -> bool {
    let Some((owner, feature)) = feature.split_once('/') else {
        return selected.iter().any(|member| member.features.contains_key(feature));
    };
    let owner = owner.trim_end_matches('?');
    let mut dependencies = selected.iter().flat_map(|member| &member.dependencies);
    let package = dependencies.find(|it| it.rename.as_ref().unwrap_or(&it.name) == owner).map(|it| it.name.as_str());
    let package = package.or(selected.iter().any(|member| member.name == owner).then_some(owner));
    // The features of a package that is no member are for Cargo to judge.
    package.is_some_and(|name| {
        cargo.members().iter().filter(|it| it.name == name).all(|it| it.features.contains_key(feature))
    })
}

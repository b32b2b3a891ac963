//! The user's features, which are meant for the whole workspace, as flags for some of its members.

use std::path::Path;

use cargo_metadata::{DependencyKind, Package};

use crate::package_id::spec_of;
use crate::{Cargo, LoadNotice, Options, Selection, settings};

impl Cargo {
    /// The flags for a selection's packages, targets and features.
    pub(crate) fn selection_flags(&self, selection: &Selection, options: &Options) -> Vec<String> {
        [selection.args(options), self.feature_flags(selection, options)].concat()
    }

    pub(crate) fn feature_flags(&self, selection: &Selection, options: &Options) -> Vec<String> {
        let selected: Vec<_> = self.members().iter().filter(|it| selection.packages.contains(&spec_of(it))).collect();
        let mut features = Vec::new();
        for feature in options.features.iter().chain(&options.workspace_features) {
            // Cargo judges the features of packages that are no members.
            if selected.is_empty() || selected.iter().any(|member| takes(member, feature)) {
                features.push(feature.clone());
            } else {
                features.extend(selected.iter().flat_map(|member| self.through_dependencies(member, feature)));
            }
        }
        for member in selected.iter().filter(|it| it.manifest_path != self.root.join(crate::manifest::NAME)) {
            let owner = if member.manifest_path == self.manifest { String::new() } else { format!("{}/", member.name) };
            features.extend(settings::features_of(member).map(|feature| format!("{owner}{feature}")));
        }
        let mut flags: Vec<_> = features.iter().map(|feature| format!("--features={feature}")).collect();
        flags.extend(options.all_features.then(|| "--all-features".into()));
        flags.extend(options.no_default_features.then(|| "--no-default-features".into()));
        flags
    }

    /// A member that is only depended on has the feature, as it has when all members are built.
    fn through_dependencies(&self, member: &Package, feature: &str) -> Vec<String> {
        let has_it = |name: &str| self.members().iter().any(|it| it.name == name && it.features.contains_key(feature));
        let always = member.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal && !it.optional);
        let owners = always.filter(|it| it.path.is_some() && has_it(&it.name));
        owners.map(|it| format!("{}/{feature}", it.rename.as_ref().unwrap_or(&it.name))).collect()
    }

    /// A notice for each feature that would change nothing.
    pub(crate) fn unknown_features(&self, path: &Path, options: &Options) -> Vec<LoadNotice> {
        let selected = self.selected_members(path, options).concat();
        let is_named = !options.packages.is_empty() && !options.whole_workspace;
        let reaches = |member: &Package, feature: &str| {
            takes(member, feature) || !is_named && !self.through_dependencies(member, feature).is_empty()
        };
        // With no member selected, it is for Cargo to judge.
        let is_known = |feature: &str| selected.is_empty() || selected.iter().any(|member| reaches(member, feature));
        let is_of_a_member = |feature: &str| self.members().iter().any(|member| takes(member, feature));
        let unknown = options.features.iter().filter(|feature| !is_known(feature));
        let unknown = unknown.chain(options.workspace_features.iter().filter(|feature| !is_of_a_member(feature)));
        let notice = |feature: &String| {
            let message = format!("none of the selected packages has the feature `{feature}`");
            let help = match is_of_a_member(feature) {
                true => "select the member that has it, with `--package` or `--workspace`",
                false => "fix its name, or leave it out",
            };
            LoadNotice::error(message, help)
        };
        unknown.map(notice).collect()
    }
}

/// Whether `--features` may name `feature` when this member is selected.
fn takes(member: &Package, feature: &str) -> bool {
    let Some((owner, _)) = feature.split_once('/') else { return member.features.contains_key(feature) };
    let owner = owner.trim_end_matches('?');
    member.name == owner || member.dependencies.iter().any(|it| it.rename.as_ref().unwrap_or(&it.name) == owner)
}

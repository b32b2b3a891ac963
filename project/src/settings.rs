//! The settings that a project keeps in its manifests, under `workspace.metadata` or `package.metadata`.

use std::path::Path;

use cargo_metadata::Package;
use toml::Value;

use crate::metadata::{TABLE, entries, parse};
use crate::{LoadNotice, Options, PackageSettings, ProjectSetting, manifest};

const KEYS: &str = "`solver`, `rules`, `max-future-size`, `lints`, `api-auto-traits`, `api-allow`, `locks`, \
     `blocking-guards`, `async-guards`, `features`, `all-features`, `no-default-features` and `target`";

impl Options {
    /// With the settings of the workspace around `path`, wherever the user has not chosen. A bad setting costs only itself,
    /// and gives a notice.
    pub fn with_project_settings(&self, path: &Path) -> (Options, Vec<LoadNotice>) {
        let (mut own, mut notices) = (Options::default(), Vec::new());
        let Some(root) = manifest::governing(path).map(|manifest| manifest::workspace_root(&manifest)) else {
            return (self.clone(), notices);
        };
        let file = root.join(manifest::NAME);
        for section in ["workspace", "package"] {
            for (key, value) in entries(&file, section) {
                notices.extend(own.set(&key, &value, &root).err().map(|why| ignored(&file, section, &key, &why)));
            }
        }
        let winner = |setting| if self.chosen.contains(&setting) { self } else { &own };
        let has_features = self.chosen.contains(&ProjectSetting::Features);
        let options = Options {
            solver: winner(ProjectSetting::Solver).solver,
            rules: winner(ProjectSetting::Rules).rules,
            max_future_size: winner(ProjectSetting::MaxFutureSize).max_future_size,
            lock_types: own.lock_types.clone(),
            workspace_features: if has_features { Vec::new() } else { own.features.clone() },
            all_features: winner(ProjectSetting::AllFeatures).all_features,
            no_default_features: winner(ProjectSetting::NoDefaultFeatures).no_default_features,
            target: winner(ProjectSetting::Target).target.clone(),
            ..self.clone()
        };
        (options, notices)
    }

    fn set(&mut self, key: &str, value: &Value, root: &Path) -> Result<(), String> {
        match key {
            "solver" if value.as_str() == Some("auto") => self.solver = None,
            "solver" => self.solver = Some(parse(value)?),
            "rules" if value.is_integer() => self.rules = parse(&value.to_string().into())?,
            "rules" => self.rules = parse(value)?,
            "max-future-size" => self.max_future_size = parse(value)?,
            "locks" => self.lock_types.locks = parse(value)?,
            "blocking-guards" => self.lock_types.blocking_guards = parse(value)?,
            "async-guards" => self.lock_types.async_guards = parse(value)?,
            "features" => self.features = parse(value)?,
            "all-features" => self.all_features = parse(value)?,
            "no-default-features" => self.no_default_features = parse(value)?,
            "target" => {
                let target: String = parse(value)?;
                let is_file = target.ends_with(".json");
                self.target = Some(if is_file { root.join(target).display().to_string() } else { target });
            }
            _ if PackageSettings::KEYS.contains(&key) => PackageSettings::default().set(key, value, root)?,
            _ => return Err(format!("the settings are {KEYS}")),
        }
        Ok(())
    }
}

/// The features that a member asks for itself.
pub(crate) fn features_of(member: &Package) -> impl Iterator<Item = &str> {
    member.metadata[TABLE]["features"].as_array().into_iter().flatten().filter_map(|feature| feature.as_str())
}

/// For a member that is not the root: what is wrong, and what holds for a whole workspace.
pub(crate) fn faults_of(member: &Package) -> Vec<LoadNotice> {
    let file = member.manifest_path.as_std_path();
    let fault = |(key, value): (String, Value)| match key.as_str() {
        "features" => None,
        _ if PackageSettings::KEYS.contains(&key.as_str()) => {
            Some(ignored(file, "package", &key, &PackageSettings::default().set(&key, &value, file).err()?))
        }
        _ => Some(LoadNotice::warning(
            format!(
                "`package.metadata.{TABLE}.{key}` of `{}` is ignored: a member sets only `features`, `{}`",
                member.name,
                PackageSettings::KEYS.join("`, `")
            ),
            format!("move it to `[workspace.metadata.{TABLE}]`"),
        )),
    };
    let own = member.metadata[TABLE].is_object().then(|| entries(file, "package"));
    own.into_iter().flatten().filter_map(fault).collect()
}

fn ignored(file: &Path, section: &str, key: &str, why: &str) -> LoadNotice {
    let message = format!("`{section}.metadata.{TABLE}.{key}` is ignored: {why}");
    LoadNotice::warning(message, format!("fix it in `{}`", file.display()))
}

//! The settings that a project keeps in its manifests, under `workspace.metadata` or `package.metadata`.

use std::path::Path;

use cargo_metadata::Package;
use serde::de::DeserializeOwned;
use toml::Value;

use crate::{LoadNotice, Options, manifest};

const TABLE: &str = "opaque-lsp";
const KEYS: &str = "`solver`, `rules`, `max-future-size`, `locks`, `blocking-guards`, `async-guards`, `features`, \
     `all-features`, `no-default-features` and `target`";

impl Options {
    /// With the settings of the workspace around `path`, wherever these options are at their default. A bad setting
    /// costs only itself, and gives a notice.
    pub fn with_project_settings(&self, path: &Path) -> (Options, Vec<LoadNotice>) {
        let (mut own, mut notices) = (Options::default(), Vec::new());
        let Some(root) = manifest::governing(path).map(|manifest| manifest::workspace_root(&manifest)) else {
            return (self.clone(), notices);
        };
        let file = root.join(manifest::NAME);
        let manifest = manifest::read(&file).unwrap_or_default();
        for section in ["workspace", "package"] {
            let table = manifest.get(section).and_then(|section| section.get("metadata")?.get(TABLE)?.as_table());
            for (key, value) in table.into_iter().flatten() {
                if let Err(why) = own.set(key, value, &root) {
                    let message = format!("`{section}.metadata.{TABLE}.{key}` is ignored: {why}");
                    notices.push(LoadNotice::warning(message, format!("fix it in `{}`", file.display())));
                }
            }
        }
        let options = Options {
            solver: self.solver.or(own.solver),
            rules: if self.rules == Default::default() { own.rules } else { self.rules },
            max_future_size: match self.denies_large_futures
                || self.max_future_size != Options::default().max_future_size
            {
                true => self.max_future_size,
                false => own.max_future_size,
            },
            lock_types: own.lock_types,
            workspace_features: if self.features.is_empty() { own.features } else { Vec::new() },
            all_features: self.all_features || own.all_features,
            no_default_features: self.no_default_features || own.no_default_features,
            target: self.target.clone().or(own.target),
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
            _ => return Err(format!("the settings are {KEYS}")),
        }
        Ok(())
    }
}

/// The features that a member asks for itself.
pub(crate) fn features_of(member: &Package) -> impl Iterator<Item = &str> {
    member.metadata[TABLE]["features"].as_array().into_iter().flatten().filter_map(|feature| feature.as_str())
}

/// A notice if a member that is not the root sets what holds for a whole workspace.
pub(crate) fn misplaced(member: &Package) -> Option<LoadNotice> {
    let key = member.metadata[TABLE].as_object()?.keys().find(|key| *key != "features")?;
    Some(LoadNotice::warning(
        format!("`package.metadata.{TABLE}.{key}` of `{}` is ignored: a member sets only `features`", member.name),
        format!("move it to `[workspace.metadata.{TABLE}]`"),
    ))
}

fn parse<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    value.clone().try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}

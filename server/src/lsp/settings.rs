//! The user's settings, as docs/protocol.md lists them.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use opaque_insight::{Options, ProjectSetting, lints};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::names::NAME;
use crate::paths;

/// A later layer replaces this table whole.
const LINTS: &str = "lints";

/// Those that win over a manifest's.
const OF_PROJECTS: [(&str, ProjectSetting); 7] = [
    ("solver", ProjectSetting::Solver),
    ("rules", ProjectSetting::Rules),
    ("maxFutureSize", ProjectSetting::MaxFutureSize),
    ("cargo.features", ProjectSetting::Features),
    ("cargo.allFeatures", ProjectSetting::AllFeatures),
    ("cargo.noDefaultFeatures", ProjectSetting::NoDefaultFeatures),
    ("cargo.target", ProjectSetting::Target),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub options: Options,
    pub diagnostics: bool,
    /// Whether closed files get diagnostics too.
    pub workspace_diagnostics: bool,
    pub lenses: bool,
    pub size_lenses: bool,
    pub inlay_hints: bool,
    pub await_hints: bool,
    pub longest_hint: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            options: Options { cache_dir: Some(paths::cache_dir()), ..Options::default() },
            diagnostics: true,
            workspace_diagnostics: true,
            lenses: true,
            size_lenses: false,
            inlay_hints: false,
            await_hints: false,
            longest_hint: 60,
        }
    }
}

impl Settings {
    /// Lays each of `layers` over the one before. A bad value costs only its own setting, and gives a complaint.
    pub fn read(layers: &[&Value]) -> (Self, Vec<String>) {
        let mut values = BTreeMap::new();
        for layer in layers {
            flatten("", layer.get(NAME).unwrap_or(layer), &mut values);
        }
        let mut settings = Self::default();
        let mut complaints = Vec::new();
        for (key, value) in values.into_iter().filter(|(_, value)| !value.is_null() && *value != "") {
            match settings.set(&key, value) {
                Ok(()) => settings.options.chosen.extend(OF_PROJECTS.iter().filter(|it| it.0 == key).map(|it| it.1)),
                Err(error) => complaints.push(format!("the setting `{NAME}.{key}` is ignored: {error}")),
            }
        }
        let unknown = settings.options.lints.unknown_names().map(lints::unknown);
        complaints.extend(unknown.map(|why| format!("{} in the setting `{NAME}.lints`: {why}", lints::UNKNOWN_LINT)));
        (settings, complaints)
    }

    fn set(&mut self, key: &str, value: &Value) -> serde_json::Result<()> {
        let options = &mut self.options;
        match key {
            "solver" if value == "auto" => options.solver = None,
            "solver" => options.solver = name(value)?,
            "compareSolvers" => options.compare_solvers = parse(value)?,
            "rules" => options.rules = name(value)?,
            "maxFutureSize" => options.max_future_size = parse(value)?,
            "edition" => options.edition = name(value)?,
            "cargo.features" => options.features = parse(value)?,
            "cargo.allFeatures" => options.all_features = parse(value)?,
            "cargo.noDefaultFeatures" => options.no_default_features = parse(value)?,
            "cargo.target" => options.target = parse(value)?,

            "buildScripts.enable" => options.build_scripts = parse(value)?,
            "buildScripts.timeout" => options.build_script_timeout = Duration::from_secs(parse::<u32>(value)?.into()),
            "procMacros.enable" => options.proc_macros = parse(value)?,
            "std.path" => options.std_sources = Some(paths::resolve(Path::new(&parse::<String>(value)?))),
            "std.install" => options.install_std_sources = parse(value)?,
            "std.embedded" => options.embedded_std = parse(value)?,
            "diagnostics.enable" => self.diagnostics = parse(value)?,
            "diagnostics.workspace" => self.workspace_diagnostics = parse(value)?,
            "lens.enable" => self.lenses = parse(value)?,
            "lens.futureSize" => self.size_lenses = parse(value)?,
            "inlayHints.enable" => self.inlay_hints = parse(value)?,
            "inlayHints.awaitBytes" => self.await_hints = parse(value)?,
            "inlayHints.maxLength" => self.longest_hint = parse(value)?,
            "cache.enable" => options.uses_cache = parse(value)?,
            LINTS => {
                parse::<BTreeMap<String, _>>(value)?.iter().for_each(|(code, level)| options.lints.set(code, *level))
            }
            _ if let Some(code) = key.strip_prefix("lints.") => options.lints.set(code, parse(value)?),
            // Editors keep settings of their own in the same section.
            _ => tracing::info!("unknown setting `{key}`"),
        }
        Ok(())
    }
}

fn flatten<'a>(key: &str, value: &'a Value, values: &mut BTreeMap<String, &'a Value>) {
    match value.as_object().filter(|_| key != LINTS) {
        Some(fields) => {
            for (name, value) in fields {
                flatten(&if key.is_empty() { name.clone() } else { format!("{key}.{name}") }, value, values);
            }
        }
        None => drop(values.insert(key.to_owned(), value)),
    }
}

fn parse<T: DeserializeOwned>(value: &Value) -> serde_json::Result<T> {
    T::deserialize(value)
}

/// One of a few names. People write those that are years without quotes.
fn name<T: DeserializeOwned>(value: &Value) -> serde_json::Result<T> {
    if value.is_number() { parse(&value.to_string().into()) } else { parse(value) }
}

#[cfg(test)]
mod tests {
    use opaque_insight::{Rules, Solver};
    use serde_json::json;

    use super::*;

    #[test]
    fn later_layers_win_and_null_is_the_default() {
        let first = json!({ "solver": "old", "rules": 2023, "lens": { "enable": false } });
        let second = json!({ "opaque-lsp": { "solver": "next", "lens.enable": null } });
        let (settings, complaints) = Settings::read(&[&first, &second, &Value::Null]);
        assert_eq!((settings.options.solver, settings.options.rules), (Some(Solver::Next), Rules::Of2023));
        assert!(settings.lenses && complaints.is_empty());
    }

    #[test]
    fn a_bad_value_spoils_no_other_setting() {
        let (settings, complaints) =
            Settings::read(&[&json!({ "solver": "nxt", "buildScripts": { "enable": false } })]);
        assert!(!settings.options.build_scripts);
        let expected = "the setting `opaque-lsp.solver` is ignored: unknown variant `nxt`, expected `old` or `next`";
        assert_eq!(complaints, [expected]);
    }
}

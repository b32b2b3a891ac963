//! The settings that each package may have for itself, over those of its workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Value;

use crate::lints::{self, Level, Levels};
use crate::manifest;
use crate::metadata::{entries, parse};

/// The auto traits that leak, in the order that they are listed in.
pub const AUTO_TRAITS: [&str; 5] = ["Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"];

#[derive(Clone, Debug, Default)]
pub struct PackageSettings {
    pub lints: Levels,
    /// The names among them that are no codes, each as it is written, with its manifest.
    pub unknown_lints: Vec<(PathBuf, String)>,
    /// Those that the API guard holds the package to. `None` is all.
    pub api_auto_traits: Option<Vec<String>>,
    /// The public paths that the API guard passes over.
    pub api_allowed: Vec<String>,
}

/// As in Cargo's `[lints]`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected `allow`, `warn` or `deny`")]
enum LintSetting {
    Plain(Level),
    Detailed {
        level: Level,
        #[serde(default)]
        priority: i8,
    },
}

impl PackageSettings {
    pub(crate) const KEYS: [&str; 3] = ["lints", "api-auto-traits", "api-allow"];

    /// Of the package around `file`. Loading has told of any bad setting.
    pub fn around(file: &Path) -> PackageSettings {
        let mut settings = PackageSettings::default();
        let Some(own) = manifest::governing(file) else { return settings };
        for (path, section) in [(manifest::workspace_root(&own).join(manifest::NAME), "workspace"), (own, "package")] {
            for (key, value) in entries(&path, section) {
                _ = settings.set(&key, &value, &path);
            }
        }
        settings
    }

    pub(crate) fn set(&mut self, key: &str, value: &Value, manifest: &Path) -> Result<(), String> {
        match key {
            "lints" => return self.set_levels(parse(value)?, manifest),
            "api-allow" => self.api_allowed.extend(parse::<Vec<String>>(value)?),
            "api-auto-traits" => {
                let names: Vec<String> = parse(value)?;
                if let Some(other) = names.iter().find(|it| !AUTO_TRAITS.contains(&it.as_str())) {
                    return Err(format!("`{other}` is none of `{}`", AUTO_TRAITS.join("`, `")));
                }
                self.api_auto_traits = Some(names);
            }
            _ => {}
        }
        Ok(())
    }

    fn set_levels(&mut self, table: BTreeMap<String, Value>, manifest: &Path) -> Result<(), String> {
        let (mut levels, mut outcome) = (Vec::new(), Ok(()));
        for (name, value) in table {
            match parse(&value) {
                Ok(LintSetting::Plain(level)) => levels.push((0, name, level)),
                Ok(LintSetting::Detailed { level, priority }) => levels.push((priority, name, level)),
                Err(why) => outcome = Err(format!("for `{name}`, {why}")),
            }
        }
        // A code wins over a group of the same priority.
        levels.sort_by_key(|(priority, name, _)| (*priority, lints::spelled(name) != lints::NEXT_SOLVER));
        for (_, name, level) in levels {
            self.lints.set(&name, level);
            self.unknown_lints.extend((!lints::is_known(&lints::spelled(&name))).then(|| (manifest.to_owned(), name)));
        }
        outcome
    }
}

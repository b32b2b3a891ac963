//! The flags that Cargo gives rustc from the environment and its configuration.

use std::env;

use cargo_platform::{Cfg, Platform as Condition};
use toml::{Table, Value};

/// Only the first source that has any flags counts. Without a `cfg`, no `[target.'cfg(..)']` table applies.
pub(crate) fn configured(config: &Table, triple: &str, cfg: Option<&[String]>) -> Vec<String> {
    let split = |text: String| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    if let Ok(encoded) = env::var("CARGO_ENCODED_RUSTFLAGS") {
        return encoded.split('\x1f').filter(|flag| !flag.is_empty()).map(str::to_owned).collect();
    }
    if let Ok(flags) = env::var("RUSTFLAGS") {
        return split(flags);
    }
    let name = triple.strip_suffix(".json").and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or(triple);
    let targets = config.get("target").and_then(Value::as_table);
    let mut flags = words(targets.and_then(|targets| targets.get(name)?.get("rustflags")));
    let variable = format!("CARGO_TARGET_{}_RUSTFLAGS", name.to_uppercase().replace(['-', '.'], "_"));
    flags.extend(env::var(variable).map(split).unwrap_or_default());
    if let Some((targets, cfg)) = targets.zip(cfg) {
        let cfg: Vec<Cfg> = cfg.iter().filter_map(|line| line.parse().ok()).collect();
        let applies = |key: &&String| matches!(key.parse(), Ok(Condition::Cfg(condition)) if condition.matches(&cfg));
        let mut keys = Vec::from_iter(targets.keys().filter(applies));
        keys.sort();
        flags.extend(keys.into_iter().flat_map(|key| words(targets[key].get("rustflags"))));
    }
    if flags.is_empty() {
        flags = words(config.get("build").and_then(|build| build.get("rustflags")));
        flags.extend(env::var("CARGO_BUILD_RUSTFLAGS").map(split).unwrap_or_default());
    }
    flags
}

/// A setting that is a list of strings, or one string of words.
fn words(setting: Option<&Value>) -> Vec<String> {
    match setting {
        Some(Value::String(text)) => text.split_whitespace().map(str::to_owned).collect(),
        Some(Value::Array(words)) => words.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        _ => Vec::new(),
    }
}

/// Those that can set a `cfg` or change what compiles, each as one word. The others name lints, inputs and outputs.
pub(crate) fn that_change_the_program(flags: &[String]) -> Vec<String> {
    const SPELLINGS: [(&str, &str); 4] = [("--cfg", "--cfg="), ("--codegen", "-C"), ("-C", "-C"), ("-Z", "-Z")];
    let (mut flags, mut kept) = (flags.iter(), Vec::new());
    while let Some(flag) = flags.next() {
        match SPELLINGS.iter().find_map(|(name, prefix)| Some((prefix, flag.strip_prefix(name)?))) {
            Some((prefix, "")) => kept.extend(flags.next().map(|value| format!("{prefix}{value}"))),
            Some((prefix, value)) => kept.push(format!("{prefix}{}", value.trim_start_matches('='))),
            None => kept.extend((flag == "-O").then(|| flag.clone())),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_spelling_of_a_flag_is_read() {
        let given =
            "--cfg a --cfg=b -D warnings --codegen panic=abort --codegen=lto -C opt-level=1 -O -L . -Z polonius";
        let kept = super::that_change_the_program(&Vec::from_iter(given.split(' ').map(str::to_owned)));
        assert_eq!(kept.join(" "), "--cfg=a --cfg=b -Cpanic=abort -Clto -Copt-level=1 -O -Zpolonius");
    }
}

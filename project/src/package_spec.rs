//! Which members `--package` and `--exclude` name.

use cargo_metadata::Package;
use cargo_metadata::semver::Version;

use crate::package_id::PackageId;

/// `spec` is a glob pattern or a package ID specification: `a`, `a@1`, `a@1.0.0`, `file:///a#1.0.0`.
pub(crate) fn matches(spec: &str, member: &Package) -> bool {
    if spec.contains("://") {
        let (url, fragment) = spec.split_once('#').unwrap_or((spec, ""));
        let last_segment = url.rsplit('/').next().unwrap_or_default();
        let is_named = match fragment.chars().next() {
            None => member.name == last_segment,
            Some('0'..='9') => member.name == last_segment && has_version(&member.version, fragment),
            Some(_) => matches(fragment, member),
        };
        return is_named && PackageId::of(member).is_from(url);
    }
    match spec.split_once(['@', ':']) {
        Some((name, version)) => member.name == name && has_version(&member.version, version),
        None => glob::Pattern::new(spec).is_ok_and(|pattern| pattern.matches(&member.name)),
    }
}

/// `1` and `1.2` stand for each release that begins so, but for no pre-release.
fn has_version(version: &Version, partial: &str) -> bool {
    match Version::parse(partial) {
        Ok(whole) if whole.build.is_empty() => whole.cmp_precedence(version).is_eq(),
        Ok(whole) => whole == *version,
        Err(_) => version.pre.is_empty() && version.to_string().starts_with(&format!("{partial}.")),
    }
}

//! A package's identity. One Cargo may spell it two ways: from 1.77 to 1.87 its unit graph differs from its messages.

use percent_encoding::percent_decode_str;
use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct PackageId {
    pub name: String,
    pub version: String,
    /// Such as `registry+URL` or `path+URL`, without escapes or a git commit.
    source: String,
}

impl PackageId {
    /// From `SOURCE#name@1.0.0`, `SOURCE/name#1.0.0` or `name 1.0.0 (SOURCE)`.
    pub(crate) fn parse(id: &str) -> Self {
        let (source, name, version) = spelled(id).unwrap_or(("", id, "0.0.0"));
        let source = percent_decode_str(source).decode_utf8_lossy().into_owned();
        Self { name: name.to_owned(), version: version.to_owned(), source }
    }

    pub(crate) fn of(package: &cargo_metadata::Package) -> Self {
        Self::parse(&package.id.repr)
    }

    /// Of a package whose manifest cannot be read.
    pub(crate) fn unreadable(name: &str) -> Self {
        Self { name: name.to_owned(), version: "0.0.0".into(), source: "path+".into() }
    }

    /// `url` may lack the kind of source, such as `path+`.
    pub(crate) fn is_from(&self, url: &str) -> bool {
        let url = percent_decode_str(url).decode_utf8_lossy();
        self.source == url || self.source.split_once('+').is_some_and(|(_, own)| own == url)
    }

    pub fn is_local(&self) -> bool {
        self.source.starts_with("path+")
    }
}

impl From<String> for PackageId {
    fn from(id: String) -> Self {
        Self::parse(&id)
    }
}

/// What selects exactly this member in `--package`, though the graph has other packages of its name.
pub(crate) fn spec_of(member: &cargo_metadata::Package) -> String {
    match spelled(&member.id.repr) {
        Some((source, name, version)) => format!("{}#{name}@{version}", source.trim_start_matches("path+")),
        None => member.name.to_string(),
    }
}

/// The source, the name and the version.
fn spelled(id: &str) -> Option<(&str, &str, &str)> {
    if let Some((name, rest)) = id.split_once(' ') {
        let (version, source) = rest.split_once(" (")?;
        return Some((source.strip_suffix(')')?.split('#').next()?, name, version));
    }
    let (source, last) = id.rsplit_once('#')?;
    let last_segment = source.split('?').next()?.rsplit('/').next()?;
    let (name, version) = last.split_once('@').unwrap_or((last_segment, last));
    Some((source, name, version))
}

#[cfg(test)]
mod tests {
    use super::PackageId;

    #[test]
    fn both_spellings_are_one_package() {
        let pairs = [
            ("pear 1.0.0+x (registry+https://a.example/index)", "registry+https://a.example/index#pear@1.0.0+x"),
            ("pear 1.0.0+x (path+file:///my%20(old)/pear)", "path+file:///my%20(old)/pear#1.0.0+x"),
            (
                "pear 1.0.0+x (git+https://a.example/pear?branch=a/b#0123abc)",
                "git+https://a.example/pear?branch=a%2Fb#1.0.0+x",
            ),
        ];
        for (old, new) in pairs {
            let id = PackageId::parse(new);
            assert_eq!((id.name.as_str(), id.version.as_str()), ("pear", "1.0.0+x"));
            assert_eq!(PackageId::parse(old), id);
        }
    }
}

//! What Cargo would tell rustc of a unit: its cfg and its environment.

use std::collections::BTreeMap;
use std::path::Path;

use cargo_metadata::Package;

use crate::{Kind, Setup, Unit, manifest};

impl Setup {
    pub fn cfg_of(&self, unit: &Unit, is_test: bool) -> Vec<String> {
        let mut cfg = unit.cfg.clone();
        cfg.extend(unit.features.iter().map(|feature| format!("feature=\"{feature}\"")));
        cfg.extend(unit.script.iter().flat_map(|script| script.cfg.clone()));
        cfg.extend(is_test.then(|| "test".into()));
        cfg.extend((unit.target.kind() == Kind::ProcMacro).then(|| "proc_macro".into()));
        cfg
    }

    pub fn env_of(&self, unit: &Unit, folder: &Path) -> BTreeMap<String, String> {
        // A published crate cannot count on the variables of the user's shell.
        let inherited = std::env::vars_os().filter(|_| unit.is_local());
        let inherited = inherited.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut env: BTreeMap<_, _> = inherited.chain(self.platform.env.clone()).collect();
        let mut set = |name: &str, value: &dyn std::fmt::Display| env.insert(name.to_owned(), value.to_string());
        let (name, version) = (&unit.package.name, &unit.package.version);
        let release = version.split('+').next().unwrap_or(version);
        let (numbers, pre) = release.split_once('-').unwrap_or((release, ""));
        for (part, value) in ["MAJOR", "MINOR", "PATCH"].into_iter().zip(numbers.split('.')).chain([("PRE", pre)]) {
            set(&format!("CARGO_PKG_VERSION_{part}"), &value);
        }
        set("CARGO", &ra_ap_toolchain::Tool::Cargo.path());
        set("CARGO_PKG_NAME", &name);
        set("CARGO_PKG_VERSION", &version);
        set("CARGO_CRATE_NAME", &unit.target.name.replace('-', "_"));
        set("CARGO_MANIFEST_DIR", &folder.display());
        set("CARGO_MANIFEST_PATH", &folder.join(manifest::NAME).display());
        let member = self.cargo.as_ref().and_then(|cargo| cargo.member_of(unit));
        for (field, value) in described(member) {
            set(&format!("CARGO_PKG_{field}"), &value.unwrap_or_default());
        }
        if matches!(unit.target.kind(), Kind::Bin | Kind::Example) {
            set("CARGO_BIN_NAME", &unit.target.name);
        }
        if matches!(unit.target.kind(), Kind::Test | Kind::Bench) {
            set("CARGO_TARGET_TMPDIR", &self.scratch.join("tmp").display());
            for binary in member.iter().flat_map(|member| &member.targets).filter(|target| target.is_bin()) {
                set(&format!("CARGO_BIN_EXE_{}", binary.name), &self.scratch.join(&binary.name).display());
            }
        }
        if let Some(script) = &unit.script {
            set("OUT_DIR", &script.out_dir.display());
            env.extend(script.env.clone());
        }
        env
    }
}

/// Cargo sets each of these, to nothing if the manifest lacks it.
fn described(member: Option<&Package>) -> [(&str, Option<String>); 8] {
    let field = |read: fn(&Package) -> Option<String>| member.and_then(read);
    [
        ("AUTHORS", field(|it| Some(it.authors.join(":")))),
        ("DESCRIPTION", field(|it| it.description.clone())),
        ("HOMEPAGE", field(|it| it.homepage.clone())),
        ("REPOSITORY", field(|it| it.repository.clone())),
        ("LICENSE", field(|it| it.license.clone())),
        ("LICENSE_FILE", field(|it| Some(it.license_file.as_ref()?.to_string()))),
        ("README", field(|it| Some(it.readme.as_ref()?.to_string()))),
        ("RUST_VERSION", field(|it| Some(it.rust_version.as_ref()?.to_string()))),
    ]
}

//! Works out what rustc would be told of each crate: its cfg, its environment and the crates it can name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ra_ap_base_db::{CrateBuilderId, CrateOrigin};
use ra_ap_intern::Symbol;
use rustc_hash::FxHashMap;
use rustc_lexer::TokenKind;

use super::build::is_built_proc_macro;
use super::cargo::folder_of;
use super::crates::{Dependency, Description};
use super::files::Origin;
use super::std_crates::std_crates;
use super::text::{Token, tokens};
use super::units::{Kind, Unit, UnitGraph};
use super::{Cancelled, Edition, LoadOptions, Loaded, embedded, manifest};

impl Loaded {
    pub(super) fn add_std(&mut self, options: &LoadOptions) {
        let sources = &self.setup.std;
        let is_2024 = self.setup.toolchain.as_ref().is_none_or(|toolchain| toolchain.minor_version() >= 87);
        for krate in std_crates(sources, &embedded::unpack(options)) {
            let dependency = |name: &&str| {
                Some(Dependency { name: (*name).into(), id: *self.std.get(name)?, is_in_prelude: true, is_std: true })
            };
            let description = Description {
                name: krate.name.into(),
                root: self.db.files.root(&krate.root, Origin::Std),
                edition: if is_2024 { Edition::E2024 } else { Edition::E2021 }.into(),
                origin: CrateOrigin::Lang(krate.origin),
                cfg: std_cfg(&self.setup.platform.cfg),
                env: BTreeMap::new(),
                dependencies: krate.dependencies.iter().filter_map(dependency).collect(),
                is_proc_macro: false,
                folder: sources.library.clone(),
                gap: None,
            };
            self.std.insert(krate.name, self.crates.add(description, None));
        }
    }

    /// Makes a file a crate of its own.
    pub(super) fn add_single_file(&mut self, path: &Path, options: &LoadOptions) -> CrateBuilderId {
        let stem = path.file_stem().unwrap_or_default().display().to_string();
        let description = Description {
            name: stem.replace(|it: char| !it.is_alphanumeric(), "_"),
            root: self.db.files.root(path, Origin::Local),
            edition: options.edition.unwrap_or(Edition::NEWEST).into(),
            origin: CrateOrigin::Local { repo: None, name: None },
            cfg: self.setup.platform.cfg.iter().cloned().chain(options.targets.tests.then(|| "test".into())).collect(),
            env: BTreeMap::new(),
            dependencies: self.std_dependencies("", false),
            is_proc_macro: false,
            folder: path.parent().unwrap_or(path).to_owned(),
            gap: None,
        };
        self.crates.add(description, None)
    }

    /// Adds a unit with all that it depends on. `is_test` compiles it, but not those, with `cfg(test)`.
    pub(super) fn add_unit(
        &mut self,
        graph: &UnitGraph,
        unit: usize,
        is_test: bool,
    ) -> Result<CrateBuilderId, Cancelled> {
        self.add_unit_once(graph, unit, is_test, &mut FxHashMap::default())
    }

    fn add_unit_once(
        &mut self,
        graph: &UnitGraph,
        index: usize,
        is_test: bool,
        added: &mut FxHashMap<usize, Option<CrateBuilderId>>,
    ) -> Result<CrateBuilderId, Cancelled> {
        added.insert(index, None);
        let unit = &graph.units[index];
        let (package, _) = unit.package_name_and_version();
        let root =
            self.db.files.root(&unit.target.src_path, if unit.is_local() { Origin::Local } else { Origin::Dependency });
        let root_text = self.db.files.given_text(&self.db.path(root)).unwrap_or_default();
        let is_proc_macro = unit.target.kind() == Kind::ProcMacro;

        // Only the names of its macros are wanted of a built proc-macro crate, which spares resolving `syn`.
        let needs_dependencies = !is_built_proc_macro(unit) || has_item_macro_call(&root_text);
        let mut dependencies = self.std_dependencies(&root_text, is_proc_macro && needs_dependencies);
        for edge in unit.dependencies.iter().filter(|_| needs_dependencies) {
            let other = &graph.units[edge.index];
            if other.target.kind().is_library() && !other.is_script_run() {
                // Manifests that Cargo has refused may have a cycle, which is cut here.
                let id = match added.get(&edge.index) {
                    Some(&id) => id,
                    None => Some(self.add_unit_once(graph, edge.index, false, added)?),
                };
                let name = edge.extern_crate_name.clone();
                dependencies.extend(id.map(|id| Dependency { name, id, is_in_prelude: true, is_std: false }));
            }
        }

        let macros = unit.dylib.as_ref().map(|(dylib, _)| self.macro_server.load(dylib)).transpose()?;
        let unloaded = matches!(macros, Some(Err(_))).then(|| format!("the proc macros of `{package}` did not load"));
        let folder = self.package_folder(unit);
        let name = Symbol::intern(package);
        let description = Description {
            name: unit.target.name.replace('-', "_"),
            root,
            edition: unit.target.edition().into(),
            origin: match unit.is_local() {
                true => CrateOrigin::Local { repo: None, name: Some(name) },
                false => CrateOrigin::Library { repo: None, name },
            },
            cfg: self.cfg_of(unit, is_test),
            env: self.env_of(unit, &folder),
            dependencies,
            is_proc_macro,
            folder: self.setup.cargo.as_ref().filter(|_| unit.is_local()).map_or(folder, |cargo| cargo.root.clone()),
            gap: unloaded.or(unit.gap.clone()),
        };
        let id = self.crates.add(description, macros.and_then(Result::ok));
        added.insert(index, Some(id));
        Ok(id)
    }

    /// `proc_macro` and `test` are left out unless the crate's root asks for them: all that is listed gets resolved.
    fn std_dependencies(&self, root_text: &str, is_proc_macro: bool) -> Vec<Dependency> {
        let is_wanted = |name: &str| root_text.contains(&format!("extern crate {name}"));
        let wanted = [
            ("core", true, true),
            ("alloc", true, false),
            ("std", true, true),
            ("proc_macro", is_proc_macro || is_wanted("proc_macro"), is_proc_macro),
            ("test", is_wanted("test"), false),
        ];
        let dependency = |(name, is_wanted, is_in_prelude): (&str, bool, bool)| {
            let id = *self.std.get(name).filter(|_| is_wanted)?;
            Some(Dependency { name: name.into(), id, is_in_prelude, is_std: true })
        };
        wanted.into_iter().filter_map(dependency).collect()
    }

    fn cfg_of(&self, unit: &Unit, is_test: bool) -> Vec<String> {
        let is_for_host = unit.is_build_tool() || unit.target.kind() == Kind::ProcMacro;
        let host = self.setup.toolchain.as_ref().filter(|_| is_for_host).map(|toolchain| &toolchain.cfg);
        let mut cfg = host.unwrap_or(&self.setup.platform.cfg).clone();
        cfg.retain(|line| unit.profile.debug_assertions || line != "debug_assertions");
        cfg.extend(unit.features.iter().map(|feature| format!("feature=\"{feature}\"")));
        cfg.extend(unit.script.iter().flat_map(|script| script.cfg.clone()));
        cfg.extend(is_test.then(|| "test".into()));
        cfg.extend((unit.target.kind() == Kind::ProcMacro).then(|| "proc_macro".into()));
        cfg
    }

    fn env_of(&self, unit: &Unit, folder: &Path) -> BTreeMap<String, String> {
        let mut env = self.setup.platform.env.clone();
        let mut set = |name: &str, value: &dyn std::fmt::Display| env.insert(name.to_owned(), value.to_string());
        let (name, version) = unit.package_name_and_version();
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
        if let Some(member) = self.member_of(unit) {
            set("CARGO_PKG_AUTHORS", &member.authors.join(":"));
            set("CARGO_PKG_DESCRIPTION", &member.description.as_deref().unwrap_or_default());
            set("CARGO_PKG_REPOSITORY", &member.repository.as_deref().unwrap_or_default());
        }
        if let Some(script) = &unit.script {
            set("OUT_DIR", &script.out_dir.display());
            env.extend(script.env.clone());
        }
        env
    }

    pub(super) fn package_folder(&self, unit: &Unit) -> PathBuf {
        let around = || manifest::nearest(&unit.target.src_path).unwrap_or_else(|| unit.target.src_path.clone());
        self.member_of(unit)
            .map_or_else(|| around().with_file_name("").components().collect(), |it| folder_of(it).to_owned())
    }

    fn member_of(&self, unit: &Unit) -> Option<&cargo_metadata::Package> {
        self.setup.cargo.as_ref()?.members().iter().find(|member| member.id.repr == unit.package_id)
    }
}

/// std is built with unstable cfgs that a stable rustc does not print, and that follow from those it does.
fn std_cfg(printed: &[String]) -> Vec<String> {
    let mut cfg: Vec<_> = printed.iter().filter(|line| *line != "debug_assertions").cloned().collect();
    for width in printed.iter().filter_map(|line| line.strip_prefix("target_has_atomic=")) {
        cfg.extend(["", "_load_store", "_equal_alignment"].into_iter().flat_map(|ability| {
            [format!("target_has_atomic{ability}"), format!("target_has_atomic{ability}={width}")]
        }));
    }
    cfg.extend(["target_thread_local", "backtrace_in_libstd"].map(str::to_owned));
    cfg
}

/// Whether a file calls a macro outside all brackets, where it could declare a proc macro.
fn has_item_macro_call(text: &str) -> bool {
    let code: Vec<_> = tokens(text).filter(Token::is_code).collect();
    let mut depth = 0_usize;
    code.windows(2).any(|pair| {
        depth = (depth + usize::from(pair[0].opens())).saturating_sub(usize::from(pair[0].closes()));
        let is_call = pair[0].kind == TokenKind::Ident && pair[1].kind == TokenKind::Bang;
        depth == 0 && is_call && !matches!(&text[pair[0].range.clone()], "macro_rules" | "compile_error")
    })
}

//! Describes each crate as rustc would be told of it: std's, Cargo's units and single files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use opaque_project::{Behaviour, Cancelled, Edition, Kind, Options, Setup, UnitGraph};
use ra_ap_base_db::{CrateBuilderId, CrateOrigin};
use ra_ap_intern::Symbol;
use rustc_hash::FxHashMap;
use rustc_lexer::TokenKind;

use super::crates::Crates;
use super::description::{Dependency, Description};
use super::embedded;
use super::files::Files;
use super::origin::Origin;
use super::proc_macros::Server;
use super::std_crates::std_crates;
use super::tokens::{Token, tokens};

pub(super) struct Describer<'a> {
    pub(super) setup: &'a Setup,
    pub(super) files: &'a Files,
    pub(super) crates: &'a mut Crates,
    pub(super) std: &'a mut FxHashMap<&'static str, CrateBuilderId>,
    pub(super) macro_server: &'a Arc<Server>,
}

impl Describer<'_> {
    pub(super) fn add_std(&mut self, options: &Options) {
        let (library, embedded) = (self.setup.std.library.as_deref(), embedded::unpack(options));
        let is_2024 = self.setup.toolchain.as_ref().is_none_or(|toolchain| toolchain.has(Behaviour::StdInEdition2024));
        for krate in std_crates(library, &embedded) {
            let dependency = |name: &&str| {
                Some(Dependency { name: (*name).into(), id: *self.std.get(name)?, is_in_prelude: true, is_std: true })
            };
            let description = Description {
                is_library: true,
                name: krate.name.into(),
                root: self.files.root(&krate.root, Origin::Std),
                edition: syntax_edition(if is_2024 { Edition::E2024 } else { Edition::E2021 }),
                origin: CrateOrigin::Lang(krate.origin),
                cfg: std_cfg(&self.setup.platform.cfg),
                env: BTreeMap::new(),
                compiler: self.setup.platform.compiler,
                dependencies: krate.dependencies.iter().filter_map(dependency).collect(),
                is_proc_macro: false,
                folder: library.unwrap_or(&embedded).to_owned(),
                gap: None,
                lacks_script_output: false,
            };
            self.std.insert(krate.name, self.crates.add(description, None, self.files));
        }
    }

    /// Makes a file a crate of its own.
    pub(super) fn add_single_file(&mut self, path: &Path, options: &Options) -> CrateBuilderId {
        let stem = path.file_stem().unwrap_or_default().display().to_string();
        let description = Description {
            is_library: true,
            name: stem.replace(|it: char| !it.is_alphanumeric(), "_"),
            root: self.files.root(path, Origin::Local),
            edition: syntax_edition(options.edition.unwrap_or(Edition::NEWEST)),
            origin: CrateOrigin::Local { repo: None, name: None },
            cfg: self.setup.platform.cfg.iter().cloned().chain(options.targets.tests.then(|| "test".into())).collect(),
            env: BTreeMap::new(),
            compiler: self.setup.platform.compiler,
            dependencies: self.std_dependencies("", false),
            is_proc_macro: false,
            folder: path.parent().unwrap_or(path).to_owned(),
            gap: None,
            lacks_script_output: false,
        };
        self.crates.add(description, None, self.files)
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
        let package = &unit.package.name;
        let root =
            self.files.root(&unit.target.src_path, if unit.is_local() { Origin::Local } else { Origin::Dependency });
        let root_text = self.files.given_text(&self.files.path(root)).unwrap_or_default();
        let is_proc_macro = unit.target.kind() == Kind::ProcMacro;

        // Only the names of its macros are wanted of a built proc-macro crate, which spares resolving `syn`.
        let needs_dependencies = !unit.is_built_proc_macro() || has_item_macro_call(&root_text);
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
        let folder = self.setup.cargo.as_ref().map(|cargo| cargo.package_folder(unit)).unwrap_or_default();
        let name = Symbol::intern(package);
        let description = Description {
            is_library: unit.target.kind() == Kind::Lib,
            name: unit.target.name.replace('-', "_"),
            root,
            edition: syntax_edition(unit.target.edition()),
            origin: match unit.is_local() {
                true => CrateOrigin::Local { repo: None, name: Some(name) },
                false => CrateOrigin::Library { repo: None, name },
            },
            cfg: self.setup.cfg_of(unit, is_test),
            env: self.setup.env_of(unit, &folder),
            compiler: unit.compiler,
            dependencies,
            is_proc_macro,
            folder: self.setup.cargo.as_ref().filter(|_| unit.is_local()).map_or(folder, |cargo| cargo.root.clone()),
            gap: unloaded.or(unit.gap.clone()),
            lacks_script_output: unit.lacks_script_output,
        };
        let id = self.crates.add(description, macros.and_then(Result::ok), self.files);
        added.insert(index, Some(id));
        Ok(id)
    }

    /// `proc_macro` and `test` are left out unless the crate's root asks for them: all that is listed gets resolved.
    fn std_dependencies(&self, root_text: &str, is_proc_macro: bool) -> Vec<Dependency> {
        let code = root_text.contains("extern").then(|| tokens(root_text).filter(Token::is_code));
        let words = Vec::from_iter(code.into_iter().flatten().map(|token| &root_text[token.range]));
        let is_wanted = |name: &str| words.windows(3).any(|it| it == ["extern", "crate", name]);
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
}

fn syntax_edition(edition: Edition) -> ra_ap_span::Edition {
    match edition {
        Edition::E2015 => ra_ap_span::Edition::Edition2015,
        Edition::E2018 => ra_ap_span::Edition::Edition2018,
        Edition::E2021 => ra_ap_span::Edition::Edition2021,
        Edition::E2024 => ra_ap_span::Edition::Edition2024,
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

//! One database and the crates in it. They are added when a question first needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use ra_ap_base_db::{Crate, CrateBuilderId, CrateOrigin, FileId};
use ra_ap_hir_def::nameres::crate_def_map;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Build;
use super::cargo::{Cargo, Selection};
use super::crates::Crates;
use super::files::{Files, Origin, Overlays};
use super::job::Job;
use super::proc_macros::Server;
use super::resolve::{STACK_SIZE, resolve, resolve_one};
use super::setup::{Premises, Setup};
use super::units::{Kind, Target, Unit, UnitGraph};
use super::{Cancelled, Context, Database, limits, manifest};

pub(super) struct Loaded {
    pub(super) db: Database,
    pub(super) setup: Setup,
    pub(super) premises: Premises,
    pub(super) crates: Crates,
    pub(super) std: FxHashMap<&'static str, CrateBuilderId>,
    pub(super) macro_server: Arc<Server>,
    pub(super) graphs: Vec<(Selection, Arc<UnitGraph>)>,
    /// The graphs that Cargo is still working on.
    awaited_graphs: FxHashMap<Selection, Job<UnitGraph>>,
    /// By the index of a graph and of a root in it.
    roots: FxHashMap<(usize, usize), CrateBuilderId>,
    resolved: FxHashSet<Crate>,
    /// The crate roots that were emptied because macros never ended. Any edit may have mended that.
    pub(super) runaways: Vec<FileId>,
    /// The files whose text in the database has changed, until the project takes note.
    pub(super) edited: Vec<FileId>,
}

/// A crate, and the target of Cargo's that it is.
#[derive(Clone)]
pub(super) struct Home {
    pub(super) krate: Crate,
    pub(super) unit: Option<(Unit, Selection)>,
}

impl Loaded {
    pub(super) fn new(path: &Path, overlays: &Overlays, context: &Context) -> Result<Self, Cancelled> {
        let setup = Setup::find(path, context)?;
        let server = setup.toolchain.as_ref().and_then(|toolchain| toolchain.proc_macro_server());
        let mut loaded = Self {
            db: Database::new(Files::new(overlays.clone()), context.cancel.clone()),
            premises: setup.premises(&context.options),
            crates: Crates::new(&setup.platform),
            std: FxHashMap::default(),
            macro_server: Server::new(server, context.cancel.clone()),
            graphs: Vec::new(),
            awaited_graphs: FxHashMap::default(),
            roots: FxHashMap::default(),
            resolved: FxHashSet::default(),
            runaways: Vec::new(),
            edited: Vec::new(),
            setup,
        };
        loaded.add_std(&context.options);
        loaded.crates.commit(&mut loaded.db);
        Ok(loaded)
    }

    /// The crates of the targets that a selection names, and that `is_wanted`.
    pub(super) fn homes(
        &mut self,
        selection: &Selection,
        is_wanted: impl Fn(&Unit) -> bool,
        context: &Context,
    ) -> Result<Vec<Home>, Cancelled> {
        let index = self.graph_index(selection, context)?;
        let graph = self.graphs[index].1.clone();
        let scripts = (0..graph.units.len()).filter(|&at| graph.units[at].target.kind() == Kind::BuildScript);
        let mut wanted: Vec<_> = match selection.is_build_script {
            true => scripts.filter(|&at| graph.units[at].is_build_tool()).collect(),
            false => graph.roots.clone(),
        };
        wanted.retain(|&at| is_wanted(&graph.units[at]));
        wanted.sort_by_key(|&at| graph.units[at].target.kind());
        for &at in &wanted {
            if !self.roots.contains_key(&(index, at)) {
                let id = self.add_unit(&graph, at, selection.is_test)?;
                self.roots.insert((index, at), id);
            }
        }
        self.crates.commit(&mut self.db);
        let home = |at: usize| Home {
            krate: self.crates.get(self.roots[&(index, at)]),
            unit: Some((graph.units[at].clone(), selection.clone())),
        };
        Ok(wanted.into_iter().map(home).collect())
    }

    fn graph_index(&mut self, selection: &Selection, context: &Context) -> Result<usize, Cancelled> {
        let selection = Selection { is_build_script: false, ..selection.clone() };
        if let Some(index) = self.graphs.iter().position(|(known, _)| *known == selection) {
            return Ok(index);
        }
        let mut graph = UnitGraph::default();
        if let Some(cargo) = self.setup.cargo.clone() {
            if !self.awaited_graphs.contains_key(&selection) {
                self.awaited_graphs
                    .insert(selection.clone(), self.ask_cargo(cargo.clone(), selection.clone(), context));
            }
            graph = self.while_resolving_std(context, |this| this.awaited_graphs[&selection].wait(context))?;
            self.awaited_graphs.remove(&selection);
            let mut premises = std::mem::take(&mut self.premises);
            premises.add_graph(&cargo, &graph, |unit| self.package_folder(unit));
            self.premises = premises;
        }
        self.graphs.push((selection, Arc::new(graph)));
        Ok(self.graphs.len() - 1)
    }

    fn ask_cargo(&self, cargo: Cargo, selection: Selection, context: &Context) -> Job<UnitGraph> {
        let target = self.setup.toolchain.clone().zip(self.setup.platform.triple.clone());
        Job::start(context, move |context| {
            let mut graph = cargo.unit_graph(&selection, context)?;
            if let Some((toolchain, triple)) = &target {
                Build { cargo: &cargo, toolchain, triple, context }.complete(&mut graph, &selection)?;
            }
            Ok(graph)
        })
    }

    /// Every crate needs std, so its names are resolved while Cargo is waited for.
    fn while_resolving_std<T>(&self, context: &Context, work: impl FnOnce(&Self) -> T) -> T {
        let (db, std) = (self.db.clone(), self.crates.get(self.std["std"]));
        let unresolved = self.unresolved_below(&[std]);
        let quiet: super::OnProgress = Arc::new(|_| {});
        thread::scope(|scope| {
            _ = thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, move || resolve(&db, &unresolved, &quiet));
            let result = work(self);
            (context.progress)("resolving names in std");
            result
        })
    }

    fn unresolved_below(&self, crates: &[Crate]) -> Vec<Crate> {
        let mut seen = FxHashSet::default();
        let new = crates.iter().filter(|krate| !self.resolved.contains(krate));
        let below = new.flat_map(|krate| krate.transitive_deps(&self.db));
        below.filter(|krate| !self.resolved.contains(krate) && seen.insert(*krate)).collect()
    }

    /// Resolves the names of crates. One whose macros never end is emptied.
    pub(super) fn resolve(&mut self, crates: &[Crate], context: &Context) -> Result<(), Cancelled> {
        loop {
            let unresolved = self.unresolved_below(crates);
            let mut runaways = resolve(&self.db, &unresolved, &context.progress)?;
            if runaways.is_empty() {
                self.resolved.extend(unresolved);
                for &krate in crates {
                    runaways.extend((!resolve_one(&self.db, krate)?).then_some(krate));
                }
            }
            let mut emptied_any = false;
            for krate in runaways {
                let root = krate.data(&self.db).root_file_id;
                let refusal = limits::refusal(&self.db.path(root), 0, "has a macro that expands without end");
                emptied_any |= Files::refuse(&mut self.db, root, refusal);
                self.runaways.push(root);
                self.edited.push(root);
            }
            if !emptied_any {
                return Ok(());
            }
        }
    }

    /// The crates that include a file, of the first selection that has any.
    pub(super) fn homes_of(
        &mut self,
        path: &Path,
        opened: &[Selection],
        wants_tests: bool,
        context: &Context,
    ) -> Result<Vec<Home>, Cancelled> {
        let libraries = self.library_crates_around(path);
        if let Some(homes) = self.including(libraries, path, context)? {
            return Ok(homes);
        }
        for selection in self.selections_for(path, opened, wants_tests) {
            let is_root = |unit: &Unit| super::files::canonical(&unit.target.src_path) == path;
            let mut candidates = self.homes(&selection, is_root, context)?;
            if candidates.is_empty() {
                let is_around = |unit: &Unit| unit.target.src_path.parent().is_some_and(|it| path.starts_with(it));
                candidates = self.homes(&selection, is_around, context)?;
            }
            if let Some(homes) = self.including(candidates, path, context)? {
                return Ok(homes);
            }
        }
        // A `#[path]` or a link may lead to it from anywhere.
        let is_of_package =
            |krate: &&Crate| matches!(krate.data(&self.db).origin, CrateOrigin::Local { name: Some(_), .. });
        let mut anywhere: Vec<_> =
            self.resolved.iter().filter(is_of_package).map(|&krate| Home { krate, unit: None }).collect();
        anywhere.sort_by_key(|home| home.krate);
        if let Some(homes) = self.including(anywhere, path, context)? {
            return Ok(homes);
        }
        let id = self.add_single_file(path, &context.options);
        self.crates.commit(&mut self.db);
        let krate = self.crates.get(id);
        self.resolve(&[krate], context)?;
        Ok(vec![Home { krate, unit: None }])
    }

    /// The first of the candidates that includes a file.
    fn including(&mut self, homes: Vec<Home>, path: &Path, context: &Context) -> Result<Option<Vec<Home>>, Cancelled> {
        for home in homes {
            self.resolve(&[home.krate], context)?;
            let Some(file) = self.db.file_id(path) else { continue };
            let includes = |db: &Database| crate_def_map(db, home.krate).modules_for_file(db, file).next().is_some();
            if self.db.query(includes)? {
                return Ok(Some(vec![home]));
            }
        }
        Ok(None)
    }

    /// For a file of std or of a dependency, the crates that are loaded from its package.
    fn library_crates_around(&self, path: &Path) -> Vec<Home> {
        let is_library = self.db.file_id(path).is_some_and(|file| self.db.files.origin(file) != Origin::Local);
        let package = is_library.then(|| manifest::nearest(path)).flatten();
        let folder = package.as_deref().or(is_library.then_some(path)).and_then(Path::parent);
        let crates = folder.into_iter().flat_map(|folder| self.crates.in_folder(folder, &self.db));
        crates.map(|krate| Home { krate, unit: None }).collect()
    }

    /// The selections whose targets may include a file, the cheapest and likeliest first.
    fn selections_for(&self, path: &Path, opened: &[Selection], wants_tests: bool) -> Vec<Selection> {
        let Some(member) = self.setup.cargo.as_ref().and_then(|cargo| cargo.member_around(path)) else {
            let is_package = self.setup.cargo.is_some() && manifest::nearest(path).is_some();
            return opened.iter().filter(|_| is_package).cloned().collect();
        };
        let own = Selection { packages: vec![member.name.to_string()], ..Selection::default() };
        let with_flags = |target_flags: Vec<String>, is_test| Selection { target_flags, is_test, ..own.clone() };
        let of_target = |target: &cargo_metadata::Target| {
            let kind = Target::of(target).kind();
            let is_test = wants_tests || matches!(kind, Kind::Test | Kind::Bench);
            let features = target.required_features.clone();
            let is_build_script = kind == Kind::BuildScript;
            Selection {
                features,
                is_build_script,
                ..with_flags(Target::of(target).flags(), is_test && !is_build_script)
            }
        };
        let is_around = |target: &&cargo_metadata::Target| {
            let is_script = target.is_custom_build();
            target.src_path == path || !is_script && target.src_path.parent().is_some_and(|it| path.starts_with(it))
        };
        let mut targets: Vec<_> = member.targets.iter().filter(is_around).collect();
        targets.sort_by_key(|target| (target.src_path != path, Target::of(target).kind()));
        let is_plain = |target: &cargo_metadata::Target| Target::of(target).kind() <= Kind::Bin;

        let is_covered = |it: &&Selection| it.packages.contains(&own.packages[0]) && (it.is_test || !wants_tests);
        let first_is_plain = targets.first().is_none_or(|it| is_plain(it));
        let mut selections: Vec<_> = opened.iter().filter(is_covered).filter(|_| first_is_plain).cloned().collect();
        selections.extend(targets.iter().copied().map(of_target));
        // A module that is only declared under `cfg(test)`.
        let under_test = targets.into_iter().filter(|it| is_plain(it) && !wants_tests);
        selections.extend(under_test.map(|target| Selection { is_test: true, ..of_target(target) }));
        selections
    }

    /// The folders of local packages.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let members = self.setup.cargo.iter().flat_map(|cargo| {
            cargo.members().iter().map(|member| super::cargo::folder_of(member).to_owned()).chain([cargo.root.clone()])
        });
        let units = self.graphs.iter().flat_map(|(_, graph)| &graph.units).filter(|unit| unit.is_local());
        let mut folders: Vec<_> = members.chain(units.map(|unit| self.package_folder(unit))).collect();
        folders.sort();
        folders.dedup();
        folders
    }
}

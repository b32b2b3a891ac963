//! One database and the crates in it. They are added when a question first needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use opaque_project::{
    Behaviour, BuildInputs, Cancelled, Context, Job, Kind, OnProgress, Selection, Setup, Unit, UnitGraph,
};
use ra_ap_base_db::{Crate, CrateBuilderId, FileId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::crates::Crates;
use super::describe::Describer;
use super::files::{Files, Overlays};
use super::proc_macros::Server;
use super::resolve::{STACK_SIZE, resolve, resolve_ahead, resolve_one};
use super::{Database, limits};

pub(super) struct Loaded {
    pub(super) db: Database,
    pub(super) setup: Arc<Setup>,
    pub(super) build_inputs: BuildInputs,
    pub(super) crates: Crates,
    std: FxHashMap<&'static str, CrateBuilderId>,
    pub(super) macro_server: Arc<Server>,
    examined_macros: FxHashSet<PathBuf>,
    pub(super) graphs: Vec<(Selection, Arc<UnitGraph>)>,
    /// The graphs that Cargo is still working on.
    awaited_graphs: FxHashMap<Selection, Job<UnitGraph>>,
    /// By the index of a graph and of a root in it.
    roots: FxHashMap<(usize, usize), CrateBuilderId>,
    pub(super) resolved: FxHashSet<Crate>,
    /// The crate roots that were emptied because macros never ended. Any edit may have fixed that.
    pub(super) runaways: Vec<FileId>,
}

/// A crate, and the target of Cargo's that it is.
#[derive(Clone)]
pub(super) struct Home {
    pub(super) krate: Crate,
    pub(super) unit: Option<(Unit, Selection)>,
}

impl Loaded {
    pub(super) fn new(path: &Path, overlays: &Overlays, context: &Context) -> Result<Self, Cancelled> {
        let setup = Arc::new(Setup::find(path, context)?);
        let server = setup.toolchain.as_ref().and_then(|toolchain| toolchain.proc_macro_server());
        let reads_spans = setup.toolchain.as_ref().is_some_and(|it| it.has(Behaviour::MacroServerReadsSpans));
        let mut loaded = Self {
            db: Database::new(Files::new(overlays.clone()), context.cancel.clone(), setup.std.library.is_none()),
            build_inputs: BuildInputs::of(&setup, &context.options),
            crates: Crates::new(&setup.platform, &context.options),
            std: FxHashMap::default(),
            macro_server: Server::new(server, reads_spans, context.cancel.clone()),
            examined_macros: FxHashSet::default(),
            graphs: Vec::new(),
            awaited_graphs: FxHashMap::default(),
            roots: FxHashMap::default(),
            resolved: FxHashSet::default(),
            runaways: Vec::new(),
            setup,
        };
        loaded.describer().add_std(&context.options);
        loaded.crates.commit(&mut loaded.db);
        loaded.db.std = Some(loaded.crates.get(loaded.std["std"]));
        Ok(loaded)
    }

    /// Enough to ask about the crates that are resolved, and to load no more.
    pub(super) fn fork(&self) -> Self {
        Self {
            db: self.db.clone(),
            setup: self.setup.clone(),
            build_inputs: BuildInputs::default(),
            crates: self.crates.clone(),
            std: self.std.clone(),
            macro_server: self.macro_server.clone(),
            examined_macros: FxHashSet::default(),
            graphs: self.graphs.clone(),
            awaited_graphs: FxHashMap::default(),
            roots: FxHashMap::default(),
            resolved: FxHashSet::default(),
            runaways: Vec::new(),
        }
    }

    pub(super) fn describer(&mut self) -> Describer<'_> {
        let Self { db, setup, crates, std, macro_server, .. } = self;
        Describer { setup, files: &db.files, crates, std, macro_server }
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
                let id = self.describer().add_unit(&graph, at, selection.is_test)?;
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

    /// Of a selection that [`Self::homes`] was asked about.
    pub(super) fn graph(&self, selection: &Selection) -> Option<&UnitGraph> {
        let selection = selection.without_build_script();
        self.graphs.iter().find(|(known, _)| *known == selection).map(|(_, graph)| &**graph)
    }

    fn graph_index(&mut self, selection: &Selection, context: &Context) -> Result<usize, Cancelled> {
        let selection = selection.without_build_script();
        if let Some(index) = self.graphs.iter().position(|(known, _)| *known == selection) {
            return Ok(index);
        }
        let mut graph = UnitGraph::default();
        let setup = self.setup.clone();
        if let Some(cargo) = &setup.cargo {
            graph = self.built_graph(&selection, context)?;
            while self.discard_damaged_macros(&graph)? {
                graph = self.built_graph(&selection, context)?;
            }
            self.build_inputs.add_graph(cargo, &graph, &context.options);
        }
        self.graphs.push((selection, Arc::new(graph)));
        Ok(self.graphs.len() - 1)
    }

    fn built_graph(&mut self, selection: &Selection, context: &Context) -> Result<UnitGraph, Cancelled> {
        self.awaited_graphs.entry(selection.clone()).or_insert_with_key(|selection| {
            let (setup, selection) = (self.setup.clone(), selection.clone());
            Job::start(context, move |context| setup.unit_graph(&selection, context))
        });
        let graph = self.while_resolving_std(context, |this| this.awaited_graphs[selection].wait(context))?;
        self.awaited_graphs.remove(selection);
        Ok(graph)
    }

    /// Whether there was any. Each library is examined once, so one that is no better when built again stays.
    fn discard_damaged_macros(&mut self, graph: &UnitGraph) -> Result<bool, Cancelled> {
        let mut has_discarded = false;
        for (dylib, _) in graph.units.iter().filter_map(|unit| unit.dylib.as_ref()) {
            if !self.examined_macros.contains(dylib) {
                has_discarded |= self.macro_server.discard_if_damaged(dylib)?;
                self.examined_macros.insert(dylib.clone());
            }
        }
        Ok(has_discarded)
    }

    /// Every crate needs std, so its names are resolved while Cargo is waited for.
    fn while_resolving_std<T>(&self, context: &Context, work: impl FnOnce(&Self) -> T) -> T {
        let (db, std) = (self.db.clone(), self.db.std_crate());
        let unresolved = self.unresolved_below(&[std]);
        let quiet: OnProgress = Arc::new(|_| {});
        thread::scope(|scope| {
            _ = thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, move || resolve_ahead(&db, &unresolved, &quiet));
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
            let mut runaways = resolve(&mut self.db, &unresolved, &context.progress)?;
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
                emptied_any |= self.db.files.clone().refuse(&mut self.db, root, refusal);
                self.runaways.push(root);
            }
            if self.db.files.clone().admit_intrinsics(&mut self.db) {
                self.db.note_new_environment();
                self.resolved.clear();
            } else if !emptied_any {
                return Ok(());
            }
        }
    }
}

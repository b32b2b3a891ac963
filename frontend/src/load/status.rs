//! What was loaded, from which inputs, and what went wrong.

use std::path::{Path, PathBuf};

use opaque_project::{Input, Inputs, LoadNotice, Solver, Stamp, Toolchain};

use super::loaded::Loaded;
use super::{Project, Refusal};

impl Project {
    /// What has gone wrong, as of now: a proc-macro server can die at any time.
    pub fn notices(&self) -> Vec<LoadNotice> {
        let Loaded { setup, graphs, macro_server, .. } = &self.loaded;
        let of_graphs = graphs.iter().flat_map(|(_, graph)| graph.notices.iter().cloned());
        let refused = |Refusal { message, .. }| LoadNotice { is_error: false, message, help: None, place: None };
        let of_files = self.db().files.refusals().into_iter().map(refused);
        let mut notices = Vec::new();
        for notice in setup.notices.iter().cloned().chain(of_graphs).chain(macro_server.notices()).chain(of_files) {
            if !notices.contains(&notice) {
                notices.push(notice);
            }
        }
        notices
    }

    /// The folders of local packages, path dependencies included.
    pub fn folders(&self) -> Vec<PathBuf> {
        let graphs = self.loaded.graphs.iter().map(|(_, graph)| &**graph);
        self.loaded.setup.cargo.as_ref().map(|cargo| cargo.local_folders(graphs)).unwrap_or_default()
    }

    /// The solver that the project's toolchain and flags select. A profile's flags count once a target is loaded.
    pub fn solver(&self) -> Solver {
        let first = self.loaded.graphs.iter().find_map(|(_, graph)| Some(&graph.units[*graph.roots.first()?]));
        first.map_or(self.loaded.setup.platform.compiler, |unit| unit.compiler).solver
    }

    /// `None` when there is no working rustc.
    pub fn toolchain(&self) -> Option<&Toolchain> {
        self.loaded.setup.toolchain.as_ref()
    }

    /// The local files and folders that were read or looked for so far.
    pub fn local_inputs(&self) -> Vec<Input> {
        let sources = self.db().files.stamps(self.db()).into_iter().map(|(path, _)| Input { path, is_tree: false });
        self.loaded.build_inputs.inputs().chain(sources).collect()
    }

    /// `None` if answers must not be saved: a text differs from its file, or loading or a macro failed.
    pub fn inputs(&self) -> Option<Inputs> {
        let is_saved = |path: &Path, text: &str| Stamp::of_bytes(text.as_bytes()).holds(path);
        let is_settled = !self.is_outdated
            && self.touched.is_empty()
            && self.notices().is_empty()
            && !self.loaded.macro_server.has_panicked();
        (is_settled && self.overlays.iter().all(|overlay| is_saved(overlay.key(), overlay.value()))).then(|| {
            let build_inputs = &self.loaded.build_inputs;
            let stamps = build_inputs.stamps().chain(self.db().files.stamps(self.db())).collect();
            Inputs::new(&self.path, &self.context.options, build_inputs.variables.clone(), stamps)
        })
    }
}

//! The read-only view of the program that every feature works on, for the length of one question.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use opaque_frontend::{Directive, Location, Project, Snapshot};
use opaque_project::{Behaviour, PackageSettings};
use opaque_solver::{CrateId, DefId, ItemKind, Lang, OpaqueOrigin, RuleSet, Site, Ty};
use opaque_typeck::{Engine, OwnTypes, SourceProgram};
use rustc_hash::FxHashMap;

use crate::lines::Lines;
use crate::{Options, Rules, Solver, Span};

pub struct Analysis<'a> {
    pub program: &'a dyn SourceProgram,
    pub source: &'a Snapshot<'a>,
    pub(crate) project: &'a Project,
    pub options: &'a Options,
    /// What was opened, or the folder of the file that was.
    pub(crate) folder: &'a Path,
    /// The active solver.
    pub solver: Solver,
    rule_sets: RefCell<FxHashMap<CrateId, RuleSet>>,
    pub(crate) own_types: RefCell<FxHashMap<CrateId, OwnTypes>>,
    pub(crate) directives: RefCell<FxHashMap<PathBuf, Rc<[Directive]>>>,
    pub(crate) settings: RefCell<FxHashMap<PathBuf, Rc<PackageSettings>>>,
    lines: RefCell<FxHashMap<PathBuf, Rc<Lines>>>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(source: &'a Snapshot<'a>, project: &'a Project, options: &'a Options, folder: &'a Path) -> Self {
        let (program, solver) = (source.program(), active_solver(options, project));
        let (rule_sets, own_types, directives, settings, lines) = Default::default();
        Analysis {
            program,
            source,
            project,
            options,
            folder,
            solver,
            rule_sets,
            own_types,
            directives,
            settings,
            lines,
        }
    }

    /// The same workspace, through another snapshot of it.
    pub(crate) fn with_source<'s>(&'s self, source: &'s Snapshot<'s>) -> Analysis<'s> {
        Analysis::new(source, self.project, self.options, self.folder)
    }

    pub(crate) fn solvers(&self) -> Vec<Solver> {
        solvers_to_run(self.options, self.project)
    }

    /// The active solver, under the rules of the crate that holds `item`.
    pub fn engine(&self, item: DefId) -> Engine<'a> {
        self.engine_of(self.solver, item)
    }

    pub fn engine_of(&self, solver: Solver, item: DefId) -> Engine<'a> {
        Engine::new(self.program, self.rules(solver, item)).beside(self.solver)
    }

    pub fn rules(&self, solver: Solver, item: DefId) -> opaque_solver::Rules {
        opaque_solver::Rules { solver, set: self.rule_set(item) }
    }

    pub(crate) fn rule_set(&self, item: DefId) -> RuleSet {
        let krate = self.program.item(item).krate;
        *self.rule_sets.borrow_mut().entry(krate).or_insert_with(|| match self.options.rules {
            Rules::Current => RuleSet::Current,
            Rules::Of2023 => RuleSet::Notes2023,
            Rules::Auto if self.source.crate_info(krate).is_std => RuleSet::Current,
            Rules::Auto => {
                let usage = self.source.alias_usage(krate);
                let predates_attribute = usage.first_alias_opaque.is_some() && !usage.has_define_opaque;
                if predates_attribute { RuleSet::Notes2023 } else { RuleSet::Current }
            }
        })
    }

    /// `None` if `work` panics, so that one item cannot take the answers for the others with it.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let answer = catch_unwind(AssertUnwindSafe(work));
        self.program.unwind_if_cancelled();
        answer.ok()
    }

    /// One for each solver and rule set.
    pub(crate) fn engines(&self) -> impl Iterator<Item = (opaque_solver::Rules, Engine<'a>)> {
        let of_set = |set| [Solver::Old, Solver::Next].map(|solver| opaque_solver::Rules { solver, set });
        let all = [RuleSet::Current, RuleSet::Notes2023].into_iter().flat_map(of_set);
        all.map(|rules| (rules, Engine::new(self.program, rules)))
    }

    pub(crate) fn log_workloads(&self) {
        let workloads = self.engines().map(|(rules, engine)| (rules, engine.cache().workload()));
        for (rules, work) in workloads.filter(|(_, work)| work.goals > 0) {
            tracing::debug!("{rules:?}: {} goals so far, {} keyed by a defining scope", work.goals, work.scoped_goals);
        }
    }

    /// Whether the project's rustc has it, or is not known.
    pub fn has_rust(&self, behaviour: Behaviour) -> bool {
        self.project.toolchain().is_none_or(|toolchain| toolchain.has(behaviour))
    }

    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.project.text(path)
    }

    pub fn text_at(&self, place: &Location) -> Option<String> {
        Some(self.text(&place.path)?.get(place.range.clone())?.to_owned())
    }

    pub fn is_local(&self, def: DefId) -> bool {
        self.source.crate_info(self.program.item(def).krate).is_local
    }

    pub fn edition(&self, def: DefId) -> u16 {
        self.program.edition(self.program.item(def).krate)
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        self.source.locate(site).map(Span::from)
    }

    /// An item's name, or the whole of an opaque.
    pub fn item_span(&self, def: DefId) -> Option<Span> {
        if self.is_opaque(def) {
            Some(self.source.opaque_syntax(def)?.whole.into())
        } else {
            self.span(Site::item(def))
        }
    }

    pub fn lines(&self, path: &Path) -> Rc<Lines> {
        let index = || Rc::new(Lines::new(self.project.text(path).unwrap_or_default()));
        self.lines.borrow_mut().entry(path.to_owned()).or_insert_with(index).clone()
    }

    pub fn name(&self, def: DefId) -> String {
        self.program.item(def).name.to_string()
    }

    pub fn is_opaque(&self, def: DefId) -> bool {
        self.program.item(def).kind == ItemKind::Opaque
    }

    /// The opaque at the head of `ty`. That of a trait's method stands there as a projection.
    pub fn as_opaque(&self, ty: Ty) -> Option<DefId> {
        ty.def().filter(|&def| ty.is_alias() && self.is_opaque(def))
    }

    /// The function or alias that an opaque is written in. Any other item is its own owner.
    pub fn owner(&self, opaque: DefId) -> DefId {
        self.program.item(opaque).parent.filter(|_| self.is_opaque(opaque)).unwrap_or(opaque)
    }

    pub fn origin(&self, opaque: DefId) -> OpaqueOrigin {
        self.program.opaque(opaque).origin
    }

    pub fn identity(&self, opaque: DefId) -> Ty {
        self.program.opaque(opaque).identity
    }

    pub fn is_lang(&self, def: DefId, items: &[Lang]) -> bool {
        items.iter().any(|&item| self.program.lang_item(item) == Some(def))
    }
}

pub(crate) fn active_solver(options: &Options, project: &Project) -> Solver {
    options.solver.unwrap_or(project.solver())
}

/// Old first.
pub(crate) fn solvers_to_run(options: &Options, project: &Project) -> Vec<Solver> {
    if options.compare_solvers { vec![Solver::Old, Solver::Next] } else { vec![active_solver(options, project)] }
}

impl From<Location> for Span {
    fn from(Location { path, range, .. }: Location) -> Span {
        Span { path, range }
    }
}

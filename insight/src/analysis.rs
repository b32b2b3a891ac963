//! The program as it stands during one question: its engines, and the way from terms back to source.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use opaque_frontend::{Location, Snapshot};
use opaque_project::Behaviour;
use opaque_solver::{CrateId, DefId, Gap, RuleSet, Site};
use opaque_typeck::{Engine, SourceProgram};
use rustc_hash::FxHashMap;

use crate::lines::Lines;
use crate::session::Session;
use crate::{Link, Options, Remark, Rules, Solver, Span};

pub struct Analysis<'a> {
    pub program: &'a dyn SourceProgram,
    pub source: &'a Snapshot<'a>,
    pub(crate) session: &'a Session,
    /// The active solver.
    pub solver: Solver,
    rule_sets: RefCell<FxHashMap<CrateId, RuleSet>>,
    lines: RefCell<FxHashMap<PathBuf, Rc<Lines>>>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(session: &'a Session, source: &'a Snapshot<'a>) -> Self {
        let (rule_sets, lines) = Default::default();
        Analysis { program: source.program(), source, session, solver: session.solver(), rule_sets, lines }
    }

    /// The active solver, under the rules of the crate that holds `item`.
    pub fn engine(&self, item: DefId) -> Engine<'a> {
        self.engine_of(self.solver, item)
    }

    pub fn engine_of(&self, solver: Solver, item: DefId) -> Engine<'a> {
        Engine::new(self.program, &self.session.memory, self.rules(solver, item))
    }

    pub fn rules(&self, solver: Solver, item: DefId) -> opaque_solver::Rules {
        opaque_solver::Rules { solver, set: self.rule_set(item) }
    }

    pub(crate) fn rule_set(&self, item: DefId) -> RuleSet {
        let krate = self.program.item(item).krate;
        *self.rule_sets.borrow_mut().entry(krate).or_insert_with(|| match self.session.options.rules {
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

    pub fn options(&self) -> &Options {
        &self.session.options
    }

    /// Whether the project's rustc has it, or is not known.
    pub fn has_rust(&self, behaviour: Behaviour) -> bool {
        self.session.project.toolchain().is_none_or(|toolchain| toolchain.has(behaviour))
    }

    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.session.project.text(path)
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

    /// The opaques in the signatures of a file's items.
    pub(crate) fn opaques_of_file(&self, path: &Path) -> Vec<DefId> {
        let declared = |item| self.guarded(|| self.program.declared_opaques(item).to_vec()).unwrap_or_default();
        self.source.items_of_file(path).into_iter().flat_map(declared).collect()
    }

    /// The crate, the modules and the name.
    pub(crate) fn path(&self, def: DefId) -> Vec<String> {
        self.source.module_path(def).iter().map(ToString::to_string).chain([self.name(def)]).collect()
    }

    /// As [`Self::path`], with the type or trait of a member.
    pub fn item_path(&self, def: DefId) -> String {
        let modules = self.source.module_path(def);
        Vec::from_iter(modules.iter().map(ToString::to_string).chain([self.member_name(def)])).join("::")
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

    /// `None` for the embedded standard library, which is in no file that an editor could open.
    pub(crate) fn openable_span(&self, def: DefId) -> Option<Span> {
        self.item_span(def).filter(|span| self.is_local(def) || span.path.is_file())
    }

    /// The function or alias that an opaque is written in, leading to the opaque.
    pub(crate) fn owner_link(&self, opaque: DefId) -> Option<Link> {
        Some(Link { name: self.member_name(self.owner(opaque)), span: self.item_span(opaque)? })
    }

    pub(crate) fn reason(&self, gap: Gap) -> Remark {
        Remark::new(gap.reason.as_str(), gap.site.and_then(|site| self.source.focus(site)).map(Span::from))
    }

    pub fn lines(&self, path: &Path) -> Rc<Lines> {
        let index = || Rc::new(Lines::new(self.session.project.text(path).unwrap_or_default()));
        self.lines.borrow_mut().entry(path.to_owned()).or_insert_with(index).clone()
    }

    pub(crate) fn line_of(&self, span: &Span) -> usize {
        self.lines(&span.path).position(span.range.start).0
    }

    /// Of a closure or async block: `src/a.rs:8:25`, or without the folder `a.rs:8:25`.
    pub(crate) fn position(&self, site: Site, with_folder: bool) -> String {
        let Some(Location { path, range, .. }) = self.source.closure_head(site) else {
            return self.member_name(site.owner);
        };
        let (line, column) = self.lines(&path).position(range.start);
        let components: Vec<_> = path.iter().map(|component| component.to_string_lossy()).collect();
        let shown = match path.strip_prefix(&self.session.folder) {
            _ if !with_folder => 1,
            Ok(relative) => relative.iter().count(),
            // A dependency's file is shown from its package's folder on.
            Err(_) => components.iter().rev().position(|name| name == "src").map_or(1, |inside| inside + 2),
        };
        format!("{}:{line}:{column}", components[components.len().saturating_sub(shown)..].join("/"))
    }
}

impl From<Location> for Span {
    fn from(Location { path, range, .. }: Location) -> Span {
        Span { path, range }
    }
}

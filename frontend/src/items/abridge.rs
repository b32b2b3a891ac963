//! Makes the interface of a crate whose names were resolved from its whole files.

use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};

use opaque_solver::{CrateId, DefId, Head};
use ra_ap_base_db::{Crate, EditionedFileId, SourceDatabase};
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::nameres::diagnostics::DefDiagnosticKind;
use ra_ap_hir_def::nameres::{ModuleSource, crate_def_map};
use ra_ap_hir_def::{AttrDefId, ImplId, ModuleId, include_macro_invoc};
use ra_ap_hir_expand::{ErasedAstId, InFile};
use ra_ap_syntax::ast::{self, HasModuleItem};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::defining::ATTRIBUTE;
use crate::def::Def;
use crate::load::{self, Abridged, Interface, ListedImpl, Route, Source};
use crate::{Cancelled, Project, Snapshot, Tables};

impl Project {
    pub fn has_unsaved_interfaces(&self) -> bool {
        self.next_unsaved().is_some()
    }

    /// Saves the interfaces of the libraries that were resolved without one. What is done stays done if it is cancelled.
    pub fn save_interfaces(&mut self) -> Result<(), Cancelled> {
        self.catch_up()?;
        let tables = Tables { library_user: Some(self.std_crate()), ..Tables::default() };
        while let Some(krate) = self.next_unsaved() {
            let make = || self.can_save(krate).then(|| tables.query(self, |it| it.interface_of(krate))).transpose();
            // After a panic the crate goes without.
            let made = catch_unwind(AssertUnwindSafe(make)).unwrap_or(Ok(None))?;
            self.save(krate, made.flatten());
        }
        Ok(())
    }
}

/// What name resolution made of a crate's items.
struct Collected {
    impls: FxHashMap<ErasedAstId, ImplId>,
    unconfigured: FxHashSet<ErasedAstId>,
    /// Those with an attribute or a macro that does not resolve, which must go on counting as gaps.
    unresolved: FxHashSet<ErasedAstId>,
}

/// The impls that an item yields, each with the way to it through macros.
type Yield = Vec<(ImplId, Vec<usize>)>;

impl Snapshot<'_> {
    /// `None` while one of its files is open in the editor.
    fn interface_of(&self, krate: Crate) -> Option<Interface> {
        let (id, mut interface) = (self.crate_id(krate), Interface::default());
        let included = include_macro_invoc(self.db, krate).iter().map(|&(_, file)| file);
        let files: Vec<EditionedFileId> = self.module_files(id).into_iter().chain(included).collect();
        let (collected, mut routes) = (self.collected(krate), FxHashMap::default());
        // Under the rules of 2023 any item may define an alias, so the search for its definers must see them all.
        let may_abridge = self.is_std(id) || self.alias_usage(id).first_alias_opaque.is_none();
        for &file in &files {
            let (plain, text) = (file.file_id(self.db), self.db.file_text(file.file_id(self.db)).text(self.db));
            let path = Some(self.project.path(plain)).filter(|path| !self.project.is_overridden(path))?;
            let is_used_once = files.iter().filter(|&&other| other == file).count() == 1;
            let is_abridged = may_abridge && is_used_once && !self.db.is_held_back(plain) && !text.contains(ATTRIBUTE);
            let abridged = is_abridged.then(|| {
                let modules = self.modules_in_file(krate, plain).into_iter();
                let left_out =
                    modules.flat_map(|module| self.leave_out(module, &collected, &mut interface, &mut routes));
                Abridged::new(text, &Vec::from_iter(left_out))
            });
            interface.sources.push(Source { digest: load::digest_of(&path)?, path, abridged });
        }
        self.list_impls(id, &routes, &mut interface);
        Some(interface)
    }

    fn collected(&self, krate: Crate) -> Collected {
        let def_map = crate_def_map(self.db, krate);
        let impls = def_map.modules().flat_map(|(_, module)| module.scope.impls());
        let impls = impls.map(|id| (Def::Impl(id).ast_id(self.db), id)).collect();
        let (mut unconfigured, mut unresolved) = (FxHashSet::default(), FxHashSet::default());
        for diagnostic in def_map.diagnostics() {
            match &diagnostic.kind {
                DefDiagnosticKind::UnconfiguredCode { ast_id, .. } => _ = unconfigured.insert(*ast_id),
                DefDiagnosticKind::MacroError { ast, .. } => _ = unresolved.insert(ast.erase()),
                DefDiagnosticKind::UnresolvedMacroCall { ast, .. } => {
                    unresolved.insert(InFile::new(ast.file_id(), ast.erased_ast_id()));
                }
                _ => {}
            }
        }
        Collected { impls, unconfigured, unresolved }
    }

    /// The ranges of the items that a module of the next source can do without. Their impls get routes.
    fn leave_out(
        &self,
        module: ModuleId,
        collected: &Collected,
        interface: &mut Interface,
        routes: &mut FxHashMap<ImplId, Route>,
    ) -> Vec<std::ops::Range<usize>> {
        let def_map = module.def_map(self.db);
        let around = iter::successors(Some(module), |&inner| def_map[inner].parent);
        let mut names: Vec<String> = around.filter_map(|it| Some(it.name(self.db)?.as_str().to_owned())).collect();
        names.reverse();
        let source = def_map[module].definition_source(self.db);
        let items: Vec<ast::Item> = match &source.value {
            _ if source.file_id.is_macro() || self.module_at(def_map.krate(), &names) != Some(module) => Vec::new(),
            ModuleSource::SourceFile(file) => file.items().collect(),
            ModuleSource::Module(inline) => inline.item_list().into_iter().flat_map(|list| list.items()).collect(),
            ModuleSource::BlockExpr(_) => Vec::new(),
        };
        let mut left_out = Vec::new();
        for item in items {
            let Some(impls) = self.only_impls(module, source.with_value(&item), 1, collected) else { continue };
            let range = item.syntax().text_range();
            for (id, through_macros) in impls {
                let (source, module) = (interface.sources.len(), interface.modules.len());
                routes.insert(id, Route { source, module, offset: range.start().into(), through_macros });
            }
            left_out.push(range.into());
        }
        interface.modules.push(names);
        left_out
    }

    /// `None` if the item yields anything else, or if a route would not lead to the same impls.
    fn only_impls(
        &self,
        module: ModuleId,
        item: InFile<&ast::Item>,
        depth: u32,
        collected: &Collected,
    ) -> Option<Yield> {
        let id = self.ast_id_of(item).erase();
        match item.value {
            _ if collected.unresolved.contains(&id) => None,
            _ if collected.unconfigured.contains(&id) => Some(Vec::new()),
            ast::Item::Impl(written) => {
                let found = *collected.impls.get(&id)?;
                let stands_alone = !written.syntax().descendants().skip(1).any(|node| matters_elsewhere(&node));
                (stands_alone && !self.has_lang_item(found)).then(|| vec![(found, Vec::new())])
            }
            ast::Item::MacroCall(written) => {
                let written = item.with_value(written);
                let call = module.def_map(self.db)[module].scope.macro_invoc(self.ast_id_of(written))?;
                self.declarative_call(module, written, depth).filter(|&again| again == call)?;
                let mut all = Yield::new();
                for (nth, inner) in self.expanded_items(call)?.enumerate() {
                    let impls = self.only_impls(module, InFile::new(call.into(), &inner), depth + 1, collected)?;
                    all.extend(impls.into_iter().map(|(id, rest)| (id, iter::once(nth).chain(rest).collect())));
                }
                Some(all)
            }
            _ => None,
        }
    }

    /// rust-analyzer looks for those among the inherent impls that name resolution saw.
    fn has_lang_item(&self, id: ImplId) -> bool {
        let is_marked = |item: AttrDefId| AttrFlags::query(self.db, item).contains(AttrFlags::LANG_ITEM);
        self.is_std(self.crate_of(self.id(id)))
            && load::trait_of_impl(self.db, id) == Some(None)
            && (is_marked(id.into())
                || id.impl_items(self.db).items.iter().any(|&(_, member)| is_marked(member.into())))
    }

    fn list_impls(&self, krate: CrateId, routes: &FxHashMap<ImplId, Route>, interface: &mut Interface) {
        let listed = |head: Option<Head>, id: DefId| ListedImpl {
            head: head.and_then(|head| self.head_name(head)),
            route: if let Def::Impl(id) = self.def(id) { routes.get(&id).cloned() } else { None },
        };
        for &trait_def in self.impls_by_trait(krate).keys() {
            let of_trait = interface.impls.entry(self.trait_name(trait_def).to_owned()).or_default();
            for (&head, impls) in &self.impls_by_head(krate, trait_def).by_head {
                of_trait.extend(impls.iter().map(|&id| listed(head, id)));
            }
        }
    }
}

/// An impl inside a body, or an alias of an opaque type. Both are found by walking what name resolution saw.
fn matters_elsewhere(node: &SyntaxNode) -> bool {
    let is_in_alias = || node.ancestors().any(|it| it.kind() == SyntaxKind::TYPE_ALIAS);
    node.kind() == SyntaxKind::IMPL || node.kind() == SyntaxKind::IMPL_TRAIT_TYPE && is_in_alias()
}

//! Decides what of a library's text name resolution can do without: what is configured out, and the impls, `const _`s,
//! macro calls and derives that declare no name. Each is left out only if the same impls can be found again.

use std::iter;

use ra_ap_base_db::Crate;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::nameres::diagnostics::DefDiagnosticKind;
use ra_ap_hir_def::nameres::{ModuleSource, crate_def_map};
use ra_ap_hir_def::{AttrDefId, ModuleId};
use ra_ap_hir_expand::{AstId, ErasedAstId, InFile, MacroCallId, MacroCallKind};
use ra_ap_syntax::algo::skip_trivia_token;
use ra_ap_syntax::ast::{self, HasAttrs, HasModuleItem};
use ra_ap_syntax::{AstNode, Direction, SyntaxKind, SyntaxNode, T, TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::Db;
use crate::def::{Def, ast_id_of};
use crate::interfaces::lookup::{declarative_call, derive_call, expanded_items, impls_in_item};
use crate::items::escaping::bodies_with_impls;
use crate::items::impl_traits::trait_of_impl;
use crate::load::{self, Expansion};

/// What can go of one item.
pub(super) struct Omission {
    /// Where the item starts.
    pub item: TextSize,
    pub ranges: Vec<TextRange>,
    pub impls: Vec<(Def, Expansion)>,
}

/// Knows what name resolution made of each item of a crate.
pub(super) struct Omitter<'a> {
    db: &'a dyn Db,
    /// The impls and `const _`s that it took as they are written.
    nameless: FxHashMap<ErasedAstId, Def>,
    unconfigured: FxHashSet<ErasedAstId>,
    /// Those that an attribute macro replaces, and those with a macro that does not resolve, which is a gap.
    untouchable: FxHashSet<ErasedAstId>,
    /// Only the procedural ones.
    derives: FxHashMap<ErasedAstId, Vec<MacroCallId>>,
}

impl<'a> Omitter<'a> {
    pub(super) fn new(db: &'a dyn Db, krate: Crate) -> Self {
        let (nameless, unconfigured, untouchable, derives) = Default::default();
        let (mut this, def_map) =
            (Omitter { db, nameless, unconfigured, untouchable, derives }, crate_def_map(db, krate));
        for scope in def_map.modules().map(|(_, module)| &module.scope) {
            let nameless = scope.impls().map(Def::Impl).chain(scope.unnamed_consts().map(Def::Const));
            this.nameless.extend(nameless.map(|def| (def.ast_id(db), def)));
            this.untouchable.extend(scope.attr_macro_invocs().map(|(item, _)| item.erase()));
            for (adt, attributes) in scope.derive_macro_invocs() {
                let calls =
                    attributes.flat_map(|(_, _, calls)| calls).filter_map(|call| call.as_ref()?.as_ref().left());
                this.derives
                    .insert(adt.erase(), calls.copied().filter(|call| call.loc(db).def.is_proc_macro()).collect());
            }
        }
        for diagnostic in def_map.diagnostics() {
            _ = match &diagnostic.kind {
                DefDiagnosticKind::UnconfiguredCode { ast_id, .. } => this.unconfigured.insert(*ast_id),
                DefDiagnosticKind::MacroError { ast, .. } => this.untouchable.insert(ast.erase()),
                DefDiagnosticKind::UnresolvedMacroCall { ast, .. } => {
                    this.untouchable.insert(InFile::new(ast.file_id(), ast.erased_ast_id()))
                }
                _ => false,
            };
        }
        this
    }

    pub(super) fn omissions(&self, module: ModuleId) -> Vec<Omission> {
        let source = module.def_map(self.db)[module].definition_source(self.db);
        let items = match &source.value {
            ModuleSource::SourceFile(file) => Some(file.items()),
            ModuleSource::Module(inline) => inline.item_list().map(|list| list.items()),
            ModuleSource::BlockExpr(_) => None,
        };
        let omission = |item: ast::Item| {
            let (whole, written) = (item.syntax().text_range(), source.with_value(&item));
            let Some(impls) = self.only_impls(module, written, 1) else { return self.of_derives(module, written) };
            let impls = impls.into_iter().map(|(def, choices)| (def, Expansion::ThroughMacros(choices))).collect();
            Some(Omission { item: whole.start(), ranges: vec![whole], impls })
        };
        items.filter(|_| !source.file_id.is_macro()).into_iter().flatten().filter_map(omission).collect()
    }

    /// Each with the item to take from each macro call. `None` if the item yields anything else.
    fn only_impls(&self, module: ModuleId, item: InFile<&ast::Item>, depth: u32) -> Option<Vec<(Def, Vec<usize>)>> {
        let (db, id) = (self.db, ast_id_of(self.db, item).erase());
        if self.unconfigured.contains(&id) {
            return Some(Vec::new());
        }
        let ast::Item::MacroCall(written) = item.value else {
            let has_opaque_alias = item.value.syntax().descendants().any(|node| is_opaque_in_alias(&node));
            let impls = self.taken_as_written(module, item).filter(|_| !has_opaque_alias)?;
            return Some(impls.into_iter().map(|def| (def, Vec::new())).collect());
        };
        let written = Some(item.with_value(written)).filter(|_| !self.untouchable.contains(&id))?;
        let call = module.def_map(db)[module].scope.macro_invoc(ast_id_of(db, written))?;
        declarative_call(db, module, written, depth).filter(|&again| again == call)?;
        let mut all = Vec::new();
        for (nth, inner) in expanded_items(db, call)?.enumerate() {
            let impls = self.only_impls(module, InFile::new(call.into(), &inner), depth + 1)?;
            all.extend(impls.into_iter().map(|(def, rest)| (def, iter::once(nth).chain(rest).collect())));
        }
        Some(all)
    }

    fn taken_as_written(&self, module: ModuleId, item: InFile<&ast::Item>) -> Option<Vec<Def>> {
        let id = ast_id_of(self.db, item).erase();
        let &def = self.nameless.get(&id).filter(|_| !self.untouchable.contains(&id))?;
        let impls = impls_in_item(self.db, module, item)?;
        let must_stay = impls.iter().any(|&def| self.has_lang_item(def)) || self.has_impls_in_bodies(def);
        (!must_stay).then_some(impls)
    }

    /// No index leads to those.
    fn has_impls_in_bodies(&self, def: Def) -> bool {
        let db = self.db;
        !load::is_std(db, def.module(db).krate(db)) && !bodies_with_impls(self.db, def).is_empty()
    }

    /// rust-analyzer looks for those among the inherent impls that name resolution saw.
    fn has_lang_item(&self, def: Def) -> bool {
        let (db, Def::Impl(id)) = (self.db, def) else { return false };
        let is_marked = |item: AttrDefId| AttrFlags::query(db, item).contains(AttrFlags::LANG_ITEM);
        load::is_std(db, def.module(db).krate(db))
            && trait_of_impl(db, id) == Some(None)
            && (is_marked(id.into()) || id.impl_items(db).items.iter().any(|&(_, member)| is_marked(member.into())))
    }

    /// All of a type's procedural derives, with their helper attributes, which would no longer resolve.
    fn of_derives(&self, module: ModuleId, item: InFile<&ast::Item>) -> Option<Omission> {
        let (db, written) = (self.db, ast::Adt::cast(item.value.syntax().clone())?);
        let adt: AstId<ast::Adt> = ast_id_of(db, item.with_value(&written));
        let calls = self.derives.get(&adt.erase()).filter(|_| !self.untouchable.contains(&adt.erase()))?;
        let mut omission =
            Omission { item: written.syntax().text_range().start(), ranges: Vec::new(), impls: Vec::new() };
        for &call in calls {
            let loc = call.loc(db);
            let MacroCallKind::Derive { derive_attr_index, derive_index: index, derive_macro_id, .. } = loc.kind else {
                return None;
            };
            let MacroCallKind::Attr { censored_attr_ids, .. } = &derive_macro_id.loc(db).kind else { return None };
            let attributes = Vec::from_iter(censored_attr_ids.iter().map(|id| id.item_tree_index()));
            derive_call(db, module, adt, &attributes, index).filter(|again| again.loc(db).def == loc.def)?;
            for inner in expanded_items(db, call)? {
                let impls = self.taken_as_written(module, InFile::new(call.into(), &inner))?;
                omission.impls.extend(
                    impls.into_iter().map(|def| (def, Expansion::Derive { attributes: attributes.clone(), index })),
                );
            }
            let name = derive_attr_index.find_derive_range(db, module.krate(db), adt, index);
            omission.ranges.push(with_comma(written.syntax(), name));
        }
        let helpers = module.def_map(db).derive_helpers_in_scope(adt).unwrap_or_default();
        let is_helper =
            |meta: &ast::Meta| meta.simple_name().is_some_and(|name| helpers.iter().any(|it| it.0.as_str() == name));
        let metas = written.attrs().flat_map(|attribute| attribute.syntax().descendants().filter_map(ast::Meta::cast));
        omission.ranges.extend(metas.filter(is_helper).map(
            |meta| match meta.syntax().parent().and_then(ast::Attr::cast) {
                Some(attribute) => attribute.syntax().text_range(),
                None => with_comma(written.syntax(), meta.syntax().text_range()),
            },
        ));
        (!calls.is_empty()).then_some(omission)
    }
}

/// An entry of a list in `node`, with the comma that follows it.
fn with_comma(node: &SyntaxNode, entry: TextRange) -> TextRange {
    let next = node.token_at_offset(entry.end()).right_biased().and_then(|it| skip_trivia_token(it, Direction::Next));
    next.filter(|token| token.kind() == T![,]).map_or(entry, |comma| entry.cover(comma.text_range()))
}

fn is_opaque_in_alias(node: &SyntaxNode) -> bool {
    node.kind() == SyntaxKind::IMPL_TRAIT_TYPE && node.ancestors().any(|it| it.kind() == SyntaxKind::TYPE_ALIAS)
}

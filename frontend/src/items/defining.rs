//! Which bodies may define the opaques of a free type alias.

use std::iter;
use std::ops::ControlFlow;
use std::sync::Arc;

use opaque_solver::{CrateId, DefId, Flags, Kind, OpaqueOrigin, RuleSet, Symbol, Ty};
use opaque_typeck::memoized;
use ra_ap_base_db::{Crate, EditionedFileId, FileId};
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_expand::attrs::expand_cfg_attr;
use ra_ap_hir_expand::mod_path::ModPath;
use ra_ap_hir_expand::{InFile, MacroCallKind};
use ra_ap_syntax::ast::{self, HasAttrs, HasTypeBounds};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken};

use crate::AliasUsage;
use crate::body::has_body;
use crate::db::Db;
use crate::def::Def;
use crate::items::adt::field_types;
use crate::items::escaping::escaping_items;
use crate::items::nested::{enclosing_body, nested_items, outermost_body};
use crate::items::walk::{declarations, items_of_modules, module_files, modules_in_file};
use crate::source::ranges::{syntax_of, written_range};

const ATTRIBUTE: &str = "define_opaque";

#[salsa::tracked(returns(copy))]
pub(crate) fn alias_usage(db: &dyn Db, krate: Crate) -> AliasUsage {
    let items = crate_def_map(db, krate).modules().flat_map(|(module, _)| declarations(db, module));
    let items = items.chain(escaping_items(db, krate).iter().map(|&item| db.def(item)));
    AliasUsage {
        first_alias_opaque: alias_opaques(db, items).first().copied(),
        has_define_opaque: !files_with_attribute(db, db.crate_id(krate)).is_empty(),
    }
}

pub(crate) fn files_with_attribute(db: &dyn Db, krate: CrateId) -> Vec<FileId> {
    module_files(db, krate).into_iter().filter(|&file| has_attribute(db, file)).map(|file| file.file_id(db)).collect()
}

#[salsa::tracked(returns(copy))]
fn has_attribute(db: &dyn Db, file: EditionedFileId) -> bool {
    db.file_text(file.file_id(db)).text(db).match_indices(ATTRIBUTE).any(|(start, _)| {
        let token = file.parse(db).syntax_node().token_at_offset((start as u32).into()).right_biased();
        token.is_some_and(|token| token.text() == ATTRIBUTE)
    })
}

fn alias_opaques(db: &dyn Db, items: impl IntoIterator<Item = Def>) -> Vec<DefId> {
    let aliases = items.into_iter().filter(|def| matches!(def, Def::Alias(_)) && def.container(db).is_none());
    aliases.flat_map(|alias| db.declared_opaques(db.id(alias)).to_vec()).collect()
}

pub(crate) fn definable_aliases(db: &dyn Db, owner: DefId, rules: RuleSet) -> Arc<[DefId]> {
    memoized!(definable_aliases, [returns(clone)], |db: &dyn Db, owner: DefId, rules: RuleSet| -> Arc<[DefId]> {
        let def = db.def(owner);
        if def.as_body_owner().is_none() {
            return Arc::default();
        }
        let mut opaques = Vec::new();
        if rules == RuleSet::Current {
            let mut visited = Vec::new();
            for named in named_by_attribute(db, def) {
                let ty = db.declared_type(named).unwrap_or_else(|| Kind::Adt(named).into());
                collect_alias_opaques(db, ty, db.crate_of(owner), &mut visited, &mut opaques);
            }
        } else {
            for module in modules_around(db, def.module(db)) {
                opaques.extend(alias_opaques(db, declarations(db, module)));
            }
        }
        let nested = nested_items(db, owner);
        let in_own_blocks = nested.iter().filter(|&&item| enclosing_body(db, item) == Some(owner));
        let in_own_blocks = in_own_blocks.map(|&item| db.def(item));
        opaques.extend(alias_opaques(db, in_own_blocks.filter(|def| def.module(db).is_block_module(db))));
        opaques.into()
    })
}

/// rust-analyzer keeps no trace of such a clause.
pub(crate) fn names_without_bounds(db: &dyn Db, item: DefId) -> Vec<Symbol> {
    let clause = syntax_of(db, db.def(item).ast_id(db)).value.children().find_map(ast::WhereClause::cast);
    let is_bare = |it: &ast::WherePred| it.type_bound_list().is_none_or(|list| list.bounds().next().is_none());
    let bare = clause.iter().flat_map(ast::WhereClause::predicates).filter(is_bare);
    let names = bare.flat_map(|it| it.syntax().descendants().filter_map(ast::NameRef::cast));
    names.map(|name| Symbol::new(name.text())).collect()
}

fn modules_around(db: &dyn Db, module: ModuleId) -> impl Iterator<Item = ModuleId> {
    iter::successors(Some(module), |&inner| inner.def_map(db).containing_module(inner))
}

/// Looks through the bounds of opaques and the fields of the crate's own types.
fn collect_alias_opaques(db: &dyn Db, ty: Ty, krate: CrateId, visited: &mut Vec<DefId>, opaques: &mut Vec<DefId>) {
    if let Kind::Opaque(def) | Kind::Adt(def) = ty.kind()
        && db.crate_of(def) == krate
        && !visited.contains(&def)
    {
        visited.push(def);
        let inner: Vec<Ty> = match db.def(def) {
            Def::Adt(_) => field_types(db, def),
            Def::Opaque(..) if db.opaque(def).origin == OpaqueOrigin::Alias => {
                opaques.push(def);
                let bounds = db.item_bounds(def);
                bounds.iter().flat_map(|bound| bound.args).filter(|arg| arg.has(Flags::OPAQUE)).collect()
            }
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| collect_alias_opaques(db, inner, krate, visited, opaques));
    }
    ty.args().into_iter().for_each(|arg| collect_alias_opaques(db, arg, krate, visited, opaques));
}

/// The aliases and types in an item's `#[define_opaque(..)]`.
fn named_by_attribute(db: &dyn Db, def: Def) -> Vec<DefId> {
    // The attribute is a macro that removes itself, so it is found on the item that it was applied to.
    let item = syntax_of(db, def.ast_id(db));
    let versions = iter::successors(Some(item), |item| {
        let call = item.file_id.macro_file()?.loc(db);
        let MacroCallKind::Attr { ast_id, .. } = call.kind else { return None };
        item.value.parent().filter(|parent| parent.parent().is_none())?;
        Some(syntax_of(db, ast_id.erase())).filter(|input| input.value.kind() == item.value.kind())
    });
    let cfg = def.module(db).krate(db).cfg_options(db);
    let mut lists = Vec::new();
    for version in versions {
        let Some(item) = ast::Item::cast(version.value.clone()) else { continue };
        expand_cfg_attr::<()>(
            item.attrs(),
            || cfg,
            |meta, _| {
                lists.extend(attribute_list(&meta).map(|list| version.with_value(list)));
                ControlFlow::Continue(())
            },
        );
    }
    let resolver = def.module(db).resolver(db);
    let paths = lists.iter().flat_map(|list| paths_in(db, list));
    let named = paths.filter_map(|path| resolver.resolve_module_path_in_items(db, &path).take_types());
    named.filter_map(Def::from_declaration).map(|def| db.id(def)).collect()
}

fn paths_in(db: &dyn Db, list: &InFile<ast::TokenTree>) -> Vec<ModPath> {
    let tokens = list.value.syntax().descendants_with_tokens().filter_map(|element| element.into_token());
    let tokens: Vec<SyntaxToken> = tokens.filter(|token| !token.kind().is_trivia()).collect();
    let mut context = |range| list.file_id.span_map(db).span_for_range(range).ctx;
    let path = |tokens: &[SyntaxToken]| {
        let segments = tokens.iter().filter(|token| token.kind().is_any_identifier()).cloned();
        ModPath::from_tokens(db, &mut context, false, segments)
    };
    tokens.split(|token| token.kind() == SyntaxKind::COMMA).filter_map(path).collect()
}

pub(crate) fn alias_definers(db: &dyn Db, opaque: DefId, rules: RuleSet) -> Arc<[DefId]> {
    memoized!(alias_definers, [returns(clone)], |db: &dyn Db, opaque: DefId, rules: RuleSet| -> Arc<[DefId]> {
        let krate = db.crate_of(opaque);
        let modules = crate_def_map(db, db.krate(krate)).modules().map(|(module, _)| module);
        let home = db.def(outermost_body(db, opaque)).module(db);
        let modules: Vec<_> = match rules {
            RuleSet::Notes2023 => modules.filter(|&module| modules_around(db, module).any(|it| it == home)).collect(),
            // A macro can carry the attribute to any file. In std and other dependencies that is not worth a search.
            RuleSet::Current if db.is_local(krate) => modules.collect(),
            RuleSet::Current => {
                let files = files_with_attribute(db, krate).into_iter();
                files.flat_map(|file| modules_in_file(db, db.krate(krate), file)).collect()
            }
        };
        let mut definers = items_of_modules(db, modules);
        definers.retain(|&item| has_body(db, db.def(item)) && db.definable_aliases(item, rules).contains(&opaque));
        definers.sort_by_cached_key(|&item| {
            let written = written_range(db, db.def(item).ast_id(db));
            (db.path(written.file_id.file_id(db)), written.range.start())
        });
        definers.into()
    })
}

fn attribute_list(meta: &ast::Meta) -> Option<ast::TokenTree> {
    let ast::Meta::TokenTreeMeta(meta) = meta else { return None };
    meta.path()?.segment()?.name_ref().filter(|name| name.text() == ATTRIBUTE).and(meta.token_tree())
}

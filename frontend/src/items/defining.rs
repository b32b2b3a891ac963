//! Which bodies may define the opaques of a free type alias.

use std::iter;
use std::ops::ControlFlow;
use std::sync::Arc;

use opaque_solver::{CrateId, DefId, Flags, Kind, OpaqueOrigin, Program, RuleSet, Ty};
use opaque_typeck::SourceProgram;
use ra_ap_base_db::{EditionedFileId, FileId, SourceDatabase};
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_expand::attrs::expand_cfg_attr;
use ra_ap_hir_expand::mod_path::ModPath;
use ra_ap_hir_expand::{InFile, MacroCallKind};
use ra_ap_syntax::ast::{self, HasAttrs};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken};

use crate::def::Def;
use crate::{AliasUsage, Snapshot};

const ATTRIBUTE: &str = "define_opaque";

impl Snapshot<'_> {
    pub fn alias_usage(&self, krate: CrateId) -> AliasUsage {
        self.crate_memos(krate).alias_usage.get((), || {
            let modules = crate_def_map(self.db, self.krate(krate)).modules();
            let in_bodies = self.escaping_items(krate);
            let items = modules.flat_map(|(module, _)| self.declarations(module));
            let items = items.chain(in_bodies.items.iter().map(|&item| self.def(item)));
            AliasUsage {
                first_alias_opaque: self.alias_opaques(items).first().copied(),
                has_define_opaque: !self.files_with_attribute(krate).is_empty(),
            }
        })
    }

    pub(crate) fn files_with_attribute(&self, krate: CrateId) -> Vec<FileId> {
        let has_attribute = |file: &EditionedFileId| {
            let mut matches = self.db.file_text(file.file_id(self.db)).text(self.db).match_indices(ATTRIBUTE);
            matches.any(|(start, _)| {
                let token = file.parse(self.db).syntax_node().token_at_offset((start as u32).into()).right_biased();
                token.is_some_and(|token| token.text() == ATTRIBUTE)
            })
        };
        let files = self.module_files(krate).into_iter().filter(has_attribute);
        files.map(|file| file.file_id(self.db)).collect()
    }

    fn alias_opaques(&self, items: impl IntoIterator<Item = Def>) -> Vec<DefId> {
        let aliases = items.into_iter().filter(|def| matches!(def, Def::Alias(_)) && def.container(self.db).is_none());
        aliases.flat_map(|alias| self.declared_opaques(self.id(alias)).to_vec()).collect()
    }

    pub(crate) fn find_definable_aliases(&self, owner: DefId, rules: RuleSet) -> Arc<[DefId]> {
        let def = self.def(owner);
        if def.as_body_owner().is_none() {
            return Arc::default();
        }
        let mut opaques = Vec::new();
        if rules == RuleSet::Current {
            let mut visited = Vec::new();
            for named in self.named_by_attribute(def) {
                let ty = self.declared_type(named).unwrap_or_else(|| Kind::Adt(named).into());
                self.collect_alias_opaques(ty, self.crate_of(owner), &mut visited, &mut opaques);
            }
        } else {
            for module in self.modules_around(def.module(self.db)) {
                opaques.extend(self.alias_opaques(self.declarations(module)));
            }
        }
        let nested = self.nested_items(owner);
        let in_own_blocks = nested.items.iter().filter(|&&item| self.enclosing_body(item) == Some(owner));
        let in_own_blocks = in_own_blocks.map(|&item| self.def(item));
        opaques.extend(self.alias_opaques(in_own_blocks.filter(|def| def.module(self.db).is_block_module(self.db))));
        opaques.into()
    }

    fn modules_around(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        iter::successors(Some(module), |&inner| inner.def_map(self.db).containing_module(inner))
    }

    /// Looks through the bounds of opaques and the fields of the crate's own types.
    fn collect_alias_opaques(&self, ty: Ty, krate: CrateId, visited: &mut Vec<DefId>, opaques: &mut Vec<DefId>) {
        if let Kind::Opaque(def) | Kind::Adt(def) = ty.kind()
            && self.crate_of(def) == krate
            && !visited.contains(&def)
        {
            visited.push(def);
            let inner: Vec<Ty> = match self.def(def) {
                Def::Adt(_) => self.field_types(def),
                Def::Opaque(..) if self.opaque(def).origin == OpaqueOrigin::Alias => {
                    opaques.push(def);
                    let bounds = self.item_bounds(def);
                    bounds.iter().flat_map(|bound| bound.args).filter(|arg| arg.has(Flags::OPAQUE)).collect()
                }
                _ => Vec::new(),
            };
            inner.into_iter().for_each(|inner| self.collect_alias_opaques(inner, krate, visited, opaques));
        }
        ty.args().into_iter().for_each(|arg| self.collect_alias_opaques(arg, krate, visited, opaques));
    }

    /// The aliases and types in an item's `#[define_opaque(..)]`.
    fn named_by_attribute(&self, def: Def) -> Vec<DefId> {
        // The attribute is a macro that removes itself, so it is found on the item that it was applied to.
        let item = self.syntax_of(def.ast_id(self.db));
        let versions = iter::successors(Some(item), |item| {
            let call = item.file_id.macro_file()?.loc(self.db);
            let MacroCallKind::Attr { ast_id, .. } = call.kind else { return None };
            item.value.parent().filter(|parent| parent.parent().is_none())?;
            Some(self.syntax_of(ast_id.erase())).filter(|input| input.value.kind() == item.value.kind())
        });
        let cfg = def.module(self.db).krate(self.db).cfg_options(self.db);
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
        let resolver = def.module(self.db).resolver(self.db);
        let paths = lists.iter().flat_map(|list| self.paths_in(list));
        let named = paths.filter_map(|path| resolver.resolve_module_path_in_items(self.db, &path).take_types());
        named.filter_map(Def::from_declaration).map(|def| self.id(def)).collect()
    }

    fn paths_in(&self, list: &InFile<ast::TokenTree>) -> Vec<ModPath> {
        let tokens = list.value.syntax().descendants_with_tokens().filter_map(|element| element.into_token());
        let tokens: Vec<SyntaxToken> = tokens.filter(|token| !token.kind().is_trivia()).collect();
        let mut context = |range| list.file_id.span_map(self.db).span_for_range(range).ctx;
        let path = |tokens: &[SyntaxToken]| {
            let segments = tokens.iter().filter(|token| token.kind().is_any_identifier()).cloned();
            ModPath::from_tokens(self.db, &mut context, false, segments)
        };
        tokens.split(|token| token.kind() == SyntaxKind::COMMA).filter_map(path).collect()
    }

    pub(crate) fn find_alias_definers(&self, opaque: DefId, rules: RuleSet) -> Arc<[DefId]> {
        let krate = self.crate_of(opaque);
        let modules = crate_def_map(self.db, self.krate(krate)).modules().map(|(module, _)| module);
        let home = self.def(self.outermost_body(opaque)).module(self.db);
        let modules: Vec<_> = match rules {
            RuleSet::Notes2023 => modules.filter(|&module| self.modules_around(module).any(|it| it == home)).collect(),
            // A macro can carry the attribute to any file. In std and other dependencies that is not worth a search.
            RuleSet::Current if self.is_local(krate) => modules.collect(),
            RuleSet::Current => {
                let files = self.files_with_attribute(krate).into_iter();
                files.flat_map(|file| self.modules_in_file(self.krate(krate), file)).collect()
            }
        };
        let mut definers = self.items_of_modules(modules);
        definers.retain(|&item| self.has_body(self.def(item)) && self.definable_aliases(item, rules).contains(&opaque));
        definers.sort_by_cached_key(|&item| {
            let written = self.written_range(self.def(item).ast_id(self.db));
            (self.project.path(written.file_id.file_id(self.db)), written.range.start())
        });
        definers.into()
    }
}

fn attribute_list(meta: &ast::Meta) -> Option<ast::TokenTree> {
    let ast::Meta::TokenTreeMeta(meta) = meta else { return None };
    meta.path()?.segment()?.name_ref().filter(|name| name.text() == ATTRIBUTE).and(meta.token_tree())
}

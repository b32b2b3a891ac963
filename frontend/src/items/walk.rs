//! Lists the items of a crate, a file or a body.

use std::hash::{Hash, Hasher};
use std::iter;
use std::path::Path;
use std::rc::Rc;

use opaque_solver::{CrateId, DefId, Program};
use ra_ap_base_db::{Crate, EditionedFileId, FileId};
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::expr_store::Body;
use ra_ap_hir_def::nameres::{ModuleData, crate_def_map};
use ra_ap_hir_expand::ErasedAstId;
use ra_ap_syntax::{AstNode, NodeOrToken, SyntaxKind, SyntaxNode, TextSize, WalkEvent, ast};
use rustc_hash::FxHasher;

use crate::Snapshot;
use crate::def::Def;
use crate::load::bounded;
use crate::lowered::NestedItems;

impl Snapshot<'_> {
    /// Every type, trait, impl, function, constant, static and alias: members, those in bodies and those made by
    /// macros too. Built-in derives, variants, fields and opaques are left out.
    pub fn items_of_crate(&self, krate: CrateId) -> Vec<DefId> {
        self.items_of_modules(crate_def_map(self.db, self.krate(krate)).modules().map(|(module, _)| module))
    }

    /// As `items_of_crate`, for one file and in source order, as the first selected crate that includes it sees it.
    pub fn items_of_file(&self, path: &Path) -> Vec<DefId> {
        let Some((krate, file)) = self.home_of(path) else { return Vec::new() };
        let mut items = self.items_of_modules(self.modules_in_file(krate, file));
        items.sort_by_cached_key(|&item| self.written_range(self.def(item).ast_id(self.db)).range.start());
        items
    }

    pub(crate) fn items_of_modules(&self, modules: impl IntoIterator<Item = ModuleId>) -> Vec<DefId> {
        let declared = modules.into_iter().flat_map(|module| self.declarations(module));
        let outer = declared.flat_map(|def| self.with_members(def)).map(|def| self.id(def));
        let all = outer.flat_map(|item| iter::once(item).chain(self.nested_items(item).items.clone()));
        all.filter(|&item| !matches!(self.def(item), Def::Derive(_))).collect()
    }

    pub(crate) fn declarations(&self, module: ModuleId) -> Vec<Def> {
        let scope = &module.def_map(self.db)[module].scope;
        let named = scope.declarations().filter_map(Def::from_declaration);
        named.chain(scope.unnamed_consts().map(Def::Const)).chain(scope.impls().map(Def::Impl)).collect()
    }

    pub(super) fn with_members(&self, def: Def) -> impl Iterator<Item = Def> {
        iter::once(def).chain(self.declared_members(def).iter().map(|&(_, member)| member.into()))
    }

    /// The module of a file, and those written inside it.
    pub(crate) fn modules_in_file(&self, krate: Crate, file: FileId) -> Vec<ModuleId> {
        let def_map = crate_def_map(self.db, krate);
        let mut modules: Vec<_> = def_map.modules_for_file(self.db, file).collect();
        for next in 0.. {
            let Some(&module) = modules.get(next) else { break };
            modules.extend(def_map[module].children.values().filter(|&&child| def_map[child].origin.is_inline()));
        }
        modules
    }

    pub(crate) fn module_files(&self, krate: CrateId) -> Vec<EditionedFileId> {
        crate_def_map(self.db, self.krate(krate)).modules().filter_map(|(_, module)| module.origin.file_id()).collect()
    }

    /// The items outside bodies whose text, or whose macro call, holds an offset. Members follow their container.
    pub(crate) fn outer_items_around(&self, krate: Crate, file: FileId, offset: TextSize) -> Vec<DefId> {
        let declared = self.modules_in_file(krate, file).into_iter().flat_map(|module| self.declarations(module));
        let holds = |def: &Def| self.is_written_around(*def, file, offset);
        declared.filter(holds).flat_map(|def| self.with_members(def)).filter(holds).map(|def| self.id(def)).collect()
    }

    /// As `outer_items_around`, with the items in their bodies.
    pub(crate) fn items_around(&self, krate: Crate, file: FileId, offset: TextSize) -> Vec<DefId> {
        let outer = self.outer_items_around(krate, file, offset).into_iter();
        let all = outer.flat_map(|item| iter::once(item).chain(self.nested_items(item).items.clone()));
        let is_written = |def: Def| !matches!(def, Def::Derive(_)) && self.is_written_around(def, file, offset);
        all.filter(|&item| is_written(self.def(item))).collect()
    }

    fn is_written_around(&self, def: Def, file: FileId, offset: TextSize) -> bool {
        let written = self.written_range(def.ast_id(self.db));
        written.file_id.file_id(self.db) == file && written.range.contains_inclusive(offset)
    }

    pub(crate) fn nested_items(&self, owner: DefId) -> Rc<NestedItems> {
        if self.def(owner).as_body_owner().is_none() {
            return Rc::default();
        }
        self.memos(owner).nested_items.get(owner, || {
            let mut items = Vec::new();
            let mut outline = FxHasher::default();
            for item in self.items_in_blocks(owner) {
                if self.def(item).container(self.db).is_none() {
                    self.hash_outline(self.def(item).ast_id(self.db), &mut outline);
                }
                let inner = self.nested_items(item);
                inner.outline.hash(&mut outline);
                items.extend(iter::once(item).chain(inner.items.iter().copied()));
            }
            if !items.is_empty() {
                for import in self.block_modules(owner).iter().flat_map(|(_, data)| data.scope.use_decls()) {
                    self.hash_outline(import.loc(self.db).id.erase(), &mut outline);
                }
            }
            Rc::new(NestedItems { items, outline: outline.finish() })
        })
    }

    /// The items that a body itself declares, without those in their bodies in turn.
    pub(super) fn items_in_blocks(&self, owner: DefId) -> Vec<DefId> {
        self.unwind_if_cancelled();
        let mut items = Vec::new();
        for (module, data) in self.block_modules(owner) {
            let declared = self.declarations(module).into_iter().flat_map(|def| self.with_members(def));
            items.extend(declared.chain(data.scope.builtin_derive_impls().map(Def::Derive)).map(|def| self.id(def)));
        }
        self.tables.enclosing_bodies.borrow_mut().extend(items.iter().map(|&item| (item, owner)));
        items
    }

    /// Whether the macros in a body come to an end, so that it can be lowered.
    pub(crate) fn macros_end(&self, owner: DefId) -> bool {
        let lower = |body| bounded(self.db, || _ = Body::of(self.db, body)).is_some();
        self.memos(owner).macros_end.get(owner, || self.def(owner).as_body_owner().is_none_or(lower))
    }

    fn block_modules(&self, owner: DefId) -> Vec<(ModuleId, &ModuleData)> {
        let body = self.def(owner).as_body_owner().filter(|_| self.macros_end(owner)).map(|it| Body::of(self.db, it));
        body.into_iter().flat_map(|body| body.blocks(self.db)).flat_map(|(_, def_map)| def_map.modules()).collect()
    }

    /// Hashes an item's tokens, less the bodies of functions and statics, on which no type depends.
    fn hash_outline(&self, item: ErasedAstId, hasher: &mut FxHasher) {
        let mut walk = self.syntax_of(item).value.preorder_with_tokens();
        while let Some(event) = walk.next() {
            match event {
                WalkEvent::Enter(NodeOrToken::Node(node)) if is_runtime_body(&node) => walk.skip_subtree(),
                WalkEvent::Enter(NodeOrToken::Token(token)) if !token.kind().is_trivia() => token.text().hash(hasher),
                _ => {}
            }
        }
    }

    /// The owner of the body that an item, or its parent, is declared in.
    pub(crate) fn enclosing_body(&self, item: DefId) -> Option<DefId> {
        let declared = self.id(self.def(item).generic_owner(self.db));
        self.tables.enclosing_bodies.borrow().get(&declared).copied()
    }

    /// The item itself, when it is in no body.
    pub(crate) fn outermost_body(&self, item: DefId) -> DefId {
        let declared = self.id(self.def(item).generic_owner(self.db));
        iter::successors(Some(declared), |&inner| self.enclosing_body(inner)).last().unwrap_or(declared)
    }
}

fn is_runtime_body(node: &SyntaxNode) -> bool {
    let Some(parent) = node.parent().filter(|_| ast::Expr::can_cast(node.kind())) else { return false };
    parent.kind() == SyntaxKind::STATIC || ast::Fn::cast(parent).is_some_and(|it| it.const_token().is_none())
}

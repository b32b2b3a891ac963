//! What stands at an offset in a file.

use std::path::Path;

use opaque_solver::{DefId, Node, Site};
use opaque_typeck::body::{Body, Expr, ExprId};
use ra_ap_hir_def::expr_store::{self, ExpressionStore, ExpressionStoreSourceMap};
use ra_ap_hir_def::hir::generics::GenericParams;
use ra_ap_hir_def::resolver::TypeNs;
use ra_ap_hir_def::type_ref::TypeRef;
use ra_ap_hir_expand::InFile;
use ra_ap_syntax::{AstNode, SyntaxNodePtr, TextSize, ast};

use super::locate::focus_of;
use crate::body::Origin;
use crate::body::{lowered_body, owner_of_body};
use crate::db::Db;
use crate::def::Def;
use crate::items::adt::variants_of;
use crate::items::walk::items_around;
use crate::source::locate::{locate, opaque_syntax, origin_syntax};
use crate::source::ranges::{location, node_location};
use crate::types::imports::resolve_type;
use crate::types::{Elision, Lowering, TypePosition};
use crate::{Location, Pointed, Snapshot, Target};

/// A place in a file. It also touches what ends there, as a cursor does.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    path: &'a Path,
    offset: usize,
}

impl Cursor<'_> {
    fn touches(self, location: &Location) -> bool {
        let range = location.range.start..=location.range.end;
        !location.is_generated && range.contains(&self.offset) && location.path == self.path
    }

    /// Rules out most syntax without building its node.
    fn may_touch(self, syntax: InFile<SyntaxNodePtr>) -> bool {
        syntax.file_id.is_macro() || syntax.value.text_range().contains_inclusive(TextSize::new(self.offset as u32))
    }
}

impl Snapshot<'_> {
    /// The innermost item around an offset.
    pub fn item_at(&self, path: &Path, offset: usize) -> Option<DefId> {
        let cursor = Cursor { path, offset };
        self.innermost(&self.items_at(cursor), cursor)
    }

    fn innermost(&self, items: &[DefId], cursor: Cursor<'_>) -> Option<DefId> {
        // An attribute macro may begin or end an item with tokens of its own, and keeps at least its name and its block.
        let is_exact = |&&item: &&DefId| {
            let block = || {
                self.header(item)
                    .and_then(|header| Some(Location { path: header.path, range: header.block?, is_generated: false }))
            };
            let places = [self.item_range_with_attributes(item), self.locate(Site::item(item))];
            places
                .into_iter()
                .flatten()
                .chain(self.db.def(item).ast_id(self.db).file_id.is_macro().then(block).flatten())
                .any(|it| cursor.touches(&it))
        };
        items.iter().rfind(is_exact).or(items.last()).copied()
    }

    /// The [innermost item](Self::item_at), and then the others that a macro has made of the text there.
    pub fn items_made_at(&self, path: &Path, offset: usize) -> Vec<DefId> {
        let cursor = Cursor { path, offset };
        let items = self.items_at(cursor);
        let innermost = self.innermost(&items, cursor);
        let is_generated = |&item: &DefId| {
            let whole = || self.item_range(item).is_some_and(|it| it.is_generated);
            Some(item) != innermost && self.is_made_by_macro(item) && whole()
        };
        innermost.into_iter().chain(items.into_iter().filter(is_generated)).collect()
    }

    pub fn pointed_at(&self, path: &Path, offset: usize) -> Option<Pointed> {
        let cursor = Cursor { path, offset };
        self.items_at(cursor).into_iter().rev().find_map(|item| {
            pointed_name(self.db, item, cursor)
                .or_else(|| pointed_opaque(self.db, item, cursor))
                .or_else(|| pointed_node(self.db, item, cursor))
                .or_else(|| pointed_alias(self.db, item, cursor))
        })
    }

    fn items_at(&self, cursor: Cursor<'_>) -> Vec<DefId> {
        match (self.home_of(cursor.path), TextSize::try_from(cursor.offset)) {
            (Some((krate, file)), Ok(offset)) => items_around(self.db, krate, file, offset),
            _ => Vec::new(),
        }
    }
}

fn pointed_name(db: &dyn Db, item: DefId, cursor: Cursor<'_>) -> Option<Pointed> {
    let name_of = |def| locate(db, Site::item(def)).filter(|name| cursor.touches(name));
    match db.def(item) {
        Def::Adt(_) => db.adt(item).fields().find_map(|field| {
            Some(Pointed { location: name_of(field.def)?, target: Target::Type { owner: item, ty: field.ty } })
        }),
        Def::Alias(_) | Def::Const(_) | Def::Static(_) => {
            let location = name_of(item)?;
            let target = match &db.declared_opaques(item)[..] {
                [] => Target::Type { owner: item, ty: db.declared_type(item)? },
                opaques => Target::Opaques(opaques.to_vec()),
            };
            Some(Pointed { target, location })
        }
        _ => None,
    }
}

fn pointed_opaque(db: &dyn Db, item: DefId, cursor: Cursor<'_>) -> Option<Pointed> {
    db.declared_opaques(item).iter().rev().find_map(|&opaque| {
        let location = Some(opaque_syntax(db, opaque)?.whole).filter(|whole| cursor.touches(whole))?;
        Some(Pointed { target: Target::Opaques(vec![opaque]), location })
    })
}

fn pointed_node(db: &dyn Db, owner: DefId, cursor: Cursor<'_>) -> Option<Pointed> {
    let lowered = owner_of_body(db, owner).map(|owner| lowered_body(db, owner))?;
    let (_, source_map) = expr_store::Body::with_source_map(db, db.def(owner).as_body_owner()?);
    let may_touch = |&(node, origin): &(Node, Origin)| match origin {
        Origin::Written(id) if is_name(&lowered.body, node) => source_map
            .expr_or_pat_syntax(id)
            .is_ok_and(|syntax| cursor.may_touch(syntax.map(|pointer| pointer.syntax_node_ptr()))),
        _ => matches!(origin, Origin::SelfParam),
    };
    lowered.nodes().filter(may_touch).find_map(|(node, origin)| {
        let location = location(db, focus_of(origin_syntax(db, owner, origin)?.as_ref())?);
        cursor.touches(&location).then_some(Pointed { target: Target::Node(Site { owner, node }), location })
    })
}

/// A path that names a type alias or an associated type, since only those can stand for an opaque.
fn pointed_alias(db: &dyn Db, item: DefId, cursor: Cursor<'_>) -> Option<Pointed> {
    stores(db, db.def(item)).into_iter().find_map(|(store, source_map, place)| {
        store.types.iter().find_map(|(id, written)| {
            let TypeRef::Path(path) = written else { return None };
            let syntax = source_map.type_syntax(id).ok();
            let syntax = syntax.filter(|it| cursor.may_touch(it.map(|pointer| pointer.syntax_node_ptr())))?;
            let ast::Type::PathType(node) = syntax.to_node(db) else { return None };
            let name = node.path()?.segment()?.name_ref()?;
            let location = node_location(db, syntax.with_value(name.syntax())).filter(|it| cursor.touches(it))?;

            let mut lowering = Lowering::new(db, db.def(item).generic_owner(db), store, place);
            lowering.elision = Elision::Inferred;
            let (named, unresolved) = resolve_type(db, &lowering.resolver, path)?;
            let is_alias = matches!(named, TypeNs::TypeAliasId(_)) || unresolved.is_some();
            is_alias.then(|| Pointed { target: Target::Type { owner: item, ty: lowering.ty(id) }, location })
        })
    })
}

fn stores(db: &dyn Db, def: Def) -> Vec<(&ExpressionStore, &ExpressionStoreSourceMap, TypePosition)> {
    let (_, store, source_map) = GenericParams::with_source_map(db, def.generic_owner(db));
    let mut stores = vec![(store, source_map, TypePosition::Signature)];
    if let Some((body, source_map)) = def.as_body_owner().map(|it| expr_store::Body::with_source_map(db, it)) {
        stores.push((&body.store, &source_map.store, TypePosition::Body));
    }
    for variant in if let Def::Adt(adt) = def { variants_of(db, adt) } else { Vec::new() } {
        let (fields, source_map) = variant.fields_with_source_map(db);
        stores.push((&fields.store, source_map, TypePosition::Fields));
    }
    stores
}

fn is_name(body: &Body, node: Node) -> bool {
    let Node::Expr(index) = node else { return true };
    use Expr::{Async, Await, Call, Closure, Field, Local, MethodCall, Path};
    match &body[ExprId(index)] {
        Closure(closure) => closure.is_async,
        other => matches!(
            other,
            Local(_) | Path(_) | Call { .. } | MethodCall { .. } | Field { .. } | Await(_) | Async { .. }
        ),
    }
}

//! Where items, opaques and the nodes of bodies are.

use opaque_solver::{DefId, Node, Site};
use ra_ap_hir_def::expr_store::Body;
use ra_ap_hir_def::expr_store::path::Path;
use ra_ap_hir_def::hir;
use ra_ap_hir_def::src::HasChildSource;
use ra_ap_hir_expand::InFile;
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxNode};

use super::ranges::{Tokens, all_tokens, one_token, without_attributes};
use crate::body::Origin;
use crate::body::{lowered_body, owner_of_body};
use crate::db::Db;
use crate::def::Def;
use crate::items::impl_traits_in;
use crate::items::opaques::opaque_node;
use crate::items::walk::module_files;
use crate::source::ranges::{exact_location, location, node_location, span_location, syntax_of};
use crate::{Location, OpaqueSyntax, Snapshot};

impl Snapshot<'_> {
    /// A whole expression or pattern; an item's name, an impl's header, an opaque's `impl` or `async` keyword.
    pub fn locate(&self, site: Site) -> Option<Location> {
        locate(self.db, site)
    }

    /// What rustc points at in `{closure@..}` or `{async block@..}`. For one that a macro made, that is where its
    /// first token comes from, which may be in the macro's definition.
    pub fn closure_head(&self, site: Site) -> Option<Location> {
        let node = node_syntax(self.db, site)?;
        let mut head = without_attributes(node.as_ref())?;
        let closure = ast::ClosureExpr::cast(node.value.clone());
        let block = ast::BlockExpr::cast(node.value.clone());
        let end = closure
            .and_then(|closure| closure.body()?.syntax().prev_sibling()?.last_token())
            .or_else(|| block.and_then(|block| block.move_token().or(block.async_token())));
        head.value.1 = end.unwrap_or(head.value.1);
        let start = one_token(head.with_value(head.value.0.clone()));
        let exact =
            exact_location(self.db, &head, true).or_else(|| span_location(self.db, start.with_value(&start.value.0)));
        exact.or_else(|| Some(location(self.db, head)))
    }

    /// The name in a method call or field access, the last segment of a path or of a call's callee, the `await`
    /// or `async` keyword, a binary operator; else as `locate`.
    pub fn focus(&self, site: Site) -> Option<Location> {
        match node_syntax(self.db, site).and_then(|node| focus_of(node.as_ref())) {
            Some(tokens) => Some(location(self.db, tokens)),
            None => self.locate(site),
        }
    }

    /// Whether a node is part of what `?`, `for` or the like stands for.
    pub fn is_desugared(&self, site: Site) -> bool {
        let origin = owner_of_body(self.db, site.owner)
            .map(|owner| lowered_body(self.db, owner))
            .and_then(|body| body.origin(site.node));
        let Some(Origin::Written(id)) = origin else { return true };
        self.db.def(site.owner).as_body_owner().is_some_and(|owner| {
            let path = id.as_expr().map(|id| &Body::of(self.db, owner)[id]);
            matches!(path, Some(hir::Expr::Path(Path::LangItem(..))))
        })
    }

    /// A whole item, from after its attributes and doc comments.
    pub fn item_range(&self, def: DefId) -> Option<Location> {
        Some(location(self.db, without_attributes(item_syntax(self.db, def).as_ref())?))
    }

    pub fn item_range_with_attributes(&self, def: DefId) -> Option<Location> {
        // Doc comments become attributes inside a macro, and an attribute macro takes itself off.
        let mut item = item_syntax(self.db, def);
        while let Some(call) = item.file_id.macro_file().map(|call| call.loc(self.db))
            && call.def.is_attribute()
            && call.to_node_item(self.db).value.syntax().kind() == item.value.kind()
        {
            item = call.to_node_item(self.db).syntax().cloned();
        }
        node_location(self.db, item.as_ref())
    }

    pub fn opaque_syntax(&self, opaque: DefId) -> Option<OpaqueSyntax> {
        opaque_syntax(self.db, opaque)
    }

    /// The first token of a node that a `macro_rules!` of its own crate wrote, in those rules.
    pub fn locate_in_rules(&self, site: Site) -> Option<Location> {
        let node = node_syntax(self.db, site).filter(|node| node.file_id.is_macro())?;
        let tokens = node.value.descendants_with_tokens().filter_map(|part| part.into_token());
        let mut generated = tokens
            .map(|token| one_token(node.with_value(token)))
            .filter(|token| exact_location(self.db, token, false).is_none());
        spelled_in_crate_of(self.db, site.owner, &generated.next()?)
    }

    /// The last expression of a function's block, or else its closing brace.
    pub fn body_tail(&self, owner: DefId) -> Option<Location> {
        let item = item_syntax(self.db, owner);
        let statements = ast::Fn::cast(item.value.clone())?.body()?.stmt_list()?;
        match statements.tail_expr() {
            Some(tail) => node_location(self.db, item.with_value(tail.syntax())),
            None => Some(location(self.db, one_token(item.with_value(statements.r_curly_token()?)))),
        }
    }
}

pub(super) fn locate(db: &dyn Db, site: Site) -> Option<Location> {
    let tokens = match node_syntax(db, site) {
        Some(node) => without_attributes(node.as_ref()),
        None => item_head(db, site.owner),
    };
    Some(location(db, tokens?))
}

pub(super) fn opaque_syntax(db: &dyn Db, opaque: DefId) -> Option<OpaqueSyntax> {
    let Some(node) = opaque_node(db, opaque) else {
        let whole = in_own_rules(db, opaque, locate(db, Site::item(opaque))?);
        return Some(OpaqueSyntax { whole, precise_captures: None });
    };
    let mut bounds = node.value.type_bound_list().into_iter().flat_map(|list| list.bounds());
    let captures = bounds.find(|bound| bound.use_token().is_some());
    Some(OpaqueSyntax {
        whole: in_own_rules(db, opaque, node_location(db, node.syntax())?),
        precise_captures: captures.and_then(|bound| node_location(db, node.with_value(bound.syntax()))),
    })
}

/// As in rustc, an opaque that a `macro_rules!` of its own crate writes stands at its keyword in those rules.
fn in_own_rules(db: &dyn Db, opaque: DefId, found: Location) -> Location {
    found.is_generated.then(|| keyword_in_rules(db, opaque)).flatten().unwrap_or(found)
}

fn keyword_in_rules(db: &dyn Db, opaque: DefId) -> Option<Location> {
    spelled_in_crate_of(db, opaque, &item_head(db, opaque).filter(|keyword| keyword.file_id.is_macro())?)
}

fn spelled_in_crate_of(db: &dyn Db, def: DefId, tokens: &Tokens) -> Option<Location> {
    let written = exact_location(db, tokens, true)?;
    let is_own = module_files(db, db.crate_of(def)).iter().any(|file| db.path(file.file_id(db)) == written.path);
    is_own.then_some(Location { is_generated: true, ..written })
}

/// `None` for [`Node::Item`], and for a node that has no syntax of its own or around it.
pub(super) fn node_syntax(db: &dyn Db, site: Site) -> Option<InFile<SyntaxNode>> {
    match site.node {
        Node::Item => None,
        Node::ImplTrait(nth) => {
            let item = item_syntax(db, site.owner);
            Some(item.with_value(impl_traits_in(&item.value).get(nth as usize)?.syntax().clone()))
        }
        node => origin_syntax(
            db,
            site.owner,
            owner_of_body(db, site.owner).map(|owner| lowered_body(db, owner))?.origin(node)?,
        ),
    }
}

pub(super) fn origin_syntax(db: &dyn Db, owner: DefId, origin: Origin) -> Option<InFile<SyntaxNode>> {
    let (_, source_map) = Body::with_source_map(db, db.def(owner).as_body_owner()?);
    let pointer = match origin {
        Origin::Written(id) | Origin::Within(id) => {
            source_map.expr_or_pat_syntax(id).ok()?.map(|pointer| pointer.syntax_node_ptr())
        }
        Origin::SelfParam => source_map.self_param_syntax()?.map(|pointer| pointer.syntax_node_ptr()),
        Origin::Owner => return None,
    };
    Some(pointer.with_value(pointer.value.to_node(&pointer.file_syntax(db))))
}

pub(crate) fn item_syntax(db: &dyn Db, id: DefId) -> InFile<SyntaxNode> {
    match db.def(id) {
        Def::Field(field) => field.parent.child_source(db).map(|all| all[field.local_id].syntax().clone()),
        def => syntax_of(db, def.ast_id(db)),
    }
}

fn item_head(db: &dyn Db, id: DefId) -> Option<Tokens> {
    let item = item_syntax(db, id);
    if let Def::Opaque(..) = db.def(id) {
        return Some(one_token(match opaque_node(db, id) {
            Some(node) => node.with_value(node.value.impl_token()?),
            None => item.with_value(ast::Fn::cast(item.value.clone())?.async_token()?),
        }));
    }
    let mut head = without_attributes(item.as_ref())?;
    if let Some(name) = ast::AnyHasName::cast(item.value.clone()).and_then(|item| item.name()) {
        return all_tokens(item.with_value(name.syntax()));
    }
    let self_ty = ast::Impl::cast(item.value.clone()).and_then(|header| header.self_ty());
    let unnamed = ast::Const::cast(item.value).and_then(|constant| constant.underscore_token());
    head.value.1 = self_ty.and_then(|ty| ty.syntax().last_token()).or(unnamed).unwrap_or(head.value.1);
    Some(head)
}

pub(super) fn focus_of(node: InFile<&SyntaxNode>) -> Option<Tokens> {
    let last_name = |path: ast::Path| path.segment()?.name_ref()?.syntax().first_token();
    let token = match ast::Expr::cast(node.value.clone()) {
        Some(ast::Expr::MethodCallExpr(call)) => call.name_ref()?.syntax().first_token(),
        Some(ast::Expr::FieldExpr(field)) => field.name_ref()?.syntax().first_token(),
        Some(ast::Expr::PathExpr(path)) => last_name(path.path()?),
        Some(ast::Expr::CallExpr(call)) => match call.expr()? {
            ast::Expr::PathExpr(callee) => last_name(callee.path()?),
            _ => None,
        },
        Some(ast::Expr::AwaitExpr(expr)) => expr.await_token(),
        Some(ast::Expr::BlockExpr(block)) => block.async_token(),
        Some(ast::Expr::ClosureExpr(closure)) => closure.async_token(),
        Some(ast::Expr::BinExpr(expr)) => expr.op_token(),
        Some(_) => None,
        None => ast::AnyHasName::cast(node.value.clone())?.name()?.syntax().first_token(),
    };
    Some(one_token(node.with_value(token?)))
}

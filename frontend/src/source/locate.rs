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
use crate::def::Def;
use crate::items::impl_traits_in;
use crate::{Location, OpaqueSyntax, Snapshot};

impl Snapshot<'_> {
    /// A whole expression or pattern; an item's name, an impl's header, an opaque's `impl` or `async` keyword.
    pub fn locate(&self, site: Site) -> Option<Location> {
        let tokens = match self.node_syntax(site) {
            Some(node) => without_attributes(node.as_ref()),
            None => self.item_head(site.owner),
        };
        Some(self.location(tokens?))
    }

    /// What rustc points at in `{closure@..}` or `{async block@..}`. For one that a macro made, that is where its
    /// first token comes from, which may be in the macro's definition.
    pub fn closure_head(&self, site: Site) -> Option<Location> {
        let node = self.node_syntax(site)?;
        let mut head = without_attributes(node.as_ref())?;
        let closure = ast::ClosureExpr::cast(node.value.clone());
        let block = ast::BlockExpr::cast(node.value.clone());
        let end = closure
            .and_then(|closure| closure.body()?.syntax().prev_sibling()?.last_token())
            .or_else(|| block.and_then(|block| block.move_token().or(block.async_token())));
        head.value.1 = end.unwrap_or(head.value.1);
        let start = one_token(head.with_value(head.value.0.clone()));
        let exact = self.exact_location(&head, true).or_else(|| self.span_location(start.with_value(&start.value.0)));
        exact.or_else(|| Some(self.location(head)))
    }

    /// The name in a method call or field access, the last segment of a path or of a call's callee, the `await`
    /// or `async` keyword, a binary operator; else as `locate`.
    pub fn focus(&self, site: Site) -> Option<Location> {
        match self.node_syntax(site).and_then(|node| focus_of(node.as_ref())) {
            Some(tokens) => Some(self.location(tokens)),
            None => self.locate(site),
        }
    }

    /// Whether a node is part of what `?`, `for` or the like stands for.
    pub fn is_desugared(&self, site: Site) -> bool {
        let origin = self.lowered_body(site.owner).and_then(|body| body.origin(site.node));
        let Some(Origin::Written(id)) = origin else { return true };
        self.def(site.owner).as_body_owner().is_some_and(|owner| {
            let path = id.as_expr().map(|id| &Body::of(self.db, owner)[id]);
            matches!(path, Some(hir::Expr::Path(Path::LangItem(..))))
        })
    }

    /// A whole item, from after its attributes and doc comments.
    pub fn item_range(&self, def: DefId) -> Option<Location> {
        Some(self.location(without_attributes(self.item_syntax(def).as_ref())?))
    }

    pub fn item_range_with_attributes(&self, def: DefId) -> Option<Location> {
        // Doc comments become attributes inside a macro, and an attribute macro takes itself off.
        let mut item = self.item_syntax(def);
        while let Some(call) = item.file_id.macro_file().map(|call| call.loc(self.db))
            && call.def.is_attribute()
            && call.to_node_item(self.db).value.syntax().kind() == item.value.kind()
        {
            item = call.to_node_item(self.db).syntax().cloned();
        }
        self.node_location(item.as_ref())
    }

    pub fn opaque_syntax(&self, opaque: DefId) -> Option<OpaqueSyntax> {
        let Some(node) = self.opaque_node(opaque) else {
            let whole = self.in_own_rules(opaque, self.locate(Site::item(opaque))?);
            return Some(OpaqueSyntax { whole, precise_captures: None });
        };
        let mut bounds = node.value.type_bound_list().into_iter().flat_map(|list| list.bounds());
        let captures = bounds.find(|bound| bound.use_token().is_some());
        Some(OpaqueSyntax {
            whole: self.in_own_rules(opaque, self.node_location(node.syntax())?),
            precise_captures: captures.and_then(|bound| self.node_location(node.with_value(bound.syntax()))),
        })
    }

    /// As in rustc, an opaque that a `macro_rules!` of its own crate writes stands at its keyword in those rules.
    fn in_own_rules(&self, opaque: DefId, found: Location) -> Location {
        found.is_generated.then(|| self.keyword_in_rules(opaque)).flatten().unwrap_or(found)
    }

    fn keyword_in_rules(&self, opaque: DefId) -> Option<Location> {
        self.spelled_in_crate_of(opaque, &self.item_head(opaque).filter(|keyword| keyword.file_id.is_macro())?)
    }

    /// The first token of a node that a `macro_rules!` of its own crate wrote, in those rules.
    pub fn locate_in_rules(&self, site: Site) -> Option<Location> {
        let node = self.node_syntax(site).filter(|node| node.file_id.is_macro())?;
        let tokens = node.value.descendants_with_tokens().filter_map(|part| part.into_token());
        let mut generated = tokens
            .map(|token| one_token(node.with_value(token)))
            .filter(|token| self.exact_location(token, false).is_none());
        self.spelled_in_crate_of(site.owner, &generated.next()?)
    }

    fn spelled_in_crate_of(&self, def: DefId, tokens: &Tokens) -> Option<Location> {
        let written = self.exact_location(tokens, true)?;
        let is_own = self.files_of_crate(self.crate_of(def)).contains(&written.path);
        is_own.then_some(Location { is_generated: true, ..written })
    }

    /// The last expression of a function's block, or else its closing brace.
    pub fn body_tail(&self, owner: DefId) -> Option<Location> {
        let item = self.item_syntax(owner);
        let statements = ast::Fn::cast(item.value.clone())?.body()?.stmt_list()?;
        match statements.tail_expr() {
            Some(tail) => self.node_location(item.with_value(tail.syntax())),
            None => Some(self.location(one_token(item.with_value(statements.r_curly_token()?)))),
        }
    }

    /// `None` for [`Node::Item`], and for a node that has no syntax of its own or around it.
    fn node_syntax(&self, site: Site) -> Option<InFile<SyntaxNode>> {
        match site.node {
            Node::Item => None,
            Node::ImplTrait(nth) => {
                let item = self.item_syntax(site.owner);
                Some(item.with_value(impl_traits_in(&item.value).get(nth as usize)?.syntax().clone()))
            }
            node => self.origin_syntax(site.owner, self.lowered_body(site.owner)?.origin(node)?),
        }
    }

    pub(super) fn origin_syntax(&self, owner: DefId, origin: Origin) -> Option<InFile<SyntaxNode>> {
        let (_, source_map) = Body::with_source_map(self.db, self.def(owner).as_body_owner()?);
        let pointer = match origin {
            Origin::Written(id) | Origin::Within(id) => {
                source_map.expr_or_pat_syntax(id).ok()?.map(|pointer| pointer.syntax_node_ptr())
            }
            Origin::SelfParam => source_map.self_param_syntax()?.map(|pointer| pointer.syntax_node_ptr()),
            Origin::Owner => return None,
        };
        Some(pointer.with_value(pointer.value.to_node(&pointer.file_syntax(self.db))))
    }

    pub(crate) fn item_syntax(&self, id: DefId) -> InFile<SyntaxNode> {
        match self.def(id) {
            Def::Field(field) => field.parent.child_source(self.db).map(|all| all[field.local_id].syntax().clone()),
            def => self.syntax_of(def.ast_id(self.db)),
        }
    }

    fn item_head(&self, id: DefId) -> Option<Tokens> {
        let item = self.item_syntax(id);
        if let Def::Opaque(..) = self.def(id) {
            return Some(one_token(match self.opaque_node(id) {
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

//! What a kind of fix works with: the analysis, and the syntax of what it speaks of.

use std::ops::Deref;

use opaque_frontend::Location;
use opaque_insight::Analysis;
use opaque_insight::body_view::BodyView;
use opaque_solver::{DefId, Lang, Node, Ty};
use opaque_typeck::body::{Expr, ExprId};
use opaque_typeck::mir::Destructors;
use ra_ap_syntax::{AstNode, SyntaxNode, ast};

use crate::candidate::Candidate;
use crate::library::{self, Destructor};
use crate::proof::Intent;
use crate::syntax::{Edits, Sources};

pub(crate) struct Context<'a, 'db> {
    analysis: &'a Analysis<'db>,
    pub sources: Sources<'a, 'db>,
}

/// A checked body, with the syntax of its nodes.
pub(crate) struct Body<'a, 'db> {
    pub cx: &'a Context<'a, 'db>,
    view: BodyView<'a, 'db>,
}

impl<'a, 'db> Context<'a, 'db> {
    pub fn new(analysis: &'a Analysis<'db>) -> Self {
        Context { analysis, sources: Sources::new(analysis) }
    }

    pub fn body(&self, owner: DefId) -> Option<Body<'_, 'db>> {
        Some(Body { cx: self, view: BodyView::of(self.analysis, owner)? })
    }

    pub fn candidate(&self, title: impl Into<String>, edits: Edits<'_>) -> Option<Candidate> {
        let (title, edits) = (title.into(), edits.finish(&self.sources)?);
        Some(Candidate { title, edits, intent: Intent::Nothing, guess: None, is_last_resort: false })
    }

    pub fn function(&self, def: DefId) -> Option<ast::Fn> {
        ast::Fn::cast(self.sources.item(def).filter(|_| self.is_local(def))?.syntax().clone())
    }

    /// `None` for an `async fn`'s future, and for an opaque that is not the user's to edit.
    pub fn impl_trait(&self, opaque: DefId) -> Option<ast::ImplTraitType> {
        let place = self.source.opaque_syntax(opaque).filter(|it| self.is_local(opaque) && !it.whole.is_generated)?;
        self.sources.node(self.owner(opaque), &place.whole)
    }

    /// `None` where there is no heap.
    pub fn box_path(&self, from: DefId) -> Option<String> {
        self.source.path_from(self.program.lang_item(Lang::Box)?, from)
    }

    /// The crate through which code in `from` names what `core` has.
    pub fn std_root(&self, from: DefId) -> &'static str {
        if self.source.is_no_std(from) { "core" } else { "std" }
    }

    /// The template that gives `$0` a type, where no `let` can.
    pub fn typed_as(&self, ty: &str, from: DefId) -> String {
        let root = if self.edition(from) < 2018 { "::std" } else { "core" };
        format!("{root}::convert::identity::<{ty}>($0)")
    }
}

impl Body<'_, '_> {
    /// An expression that the user wrote, or a whole call of a macro.
    pub fn expr(&self, id: ExprId) -> Option<ast::Expr> {
        let place = self.cx.source.locate(self.site(id))?;
        let is_outermost = || self.parent(id).is_none_or(|parent| self.span(parent) != self.span(id));
        let expr = self.cx.sources.node(self.owner, &place)?;
        (!place.is_generated || (matches!(expr, ast::Expr::MacroExpr(_)) && is_outermost())).then_some(expr)
    }

    pub fn syntax<N: AstNode>(&self, node: impl Into<Node>) -> Option<N> {
        self.cx.sources.node(self.owner, &self.written(node)?)
    }

    /// The statement or tail expression that a node is in, as the user wrote it.
    pub fn statement_around(&self, node: impl Into<Node>) -> Option<SyntaxNode> {
        let place: Location = self.cx.source.locate(self.site(node))?;
        let is_statement = |node: &SyntaxNode| node.parent().is_some_and(|it| ast::StmtList::can_cast(it.kind()));
        self.cx.sources.around(self.owner, &place).find(is_statement)
    }

    /// The pattern of the `let` that has this value and no type.
    pub fn untyped_let(&self, value: ExprId) -> Option<ast::Pat> {
        ast::LetStmt::cast(self.expr(value)?.syntax().parent()?).filter(|it| it.ty().is_none())?.pat()
    }

    /// The statement `drop(local);`, if this use of a local is in one.
    pub fn drop_of(&self, id: ExprId) -> Option<ast::ExprStmt> {
        let call = self.parent(id)?;
        let def = self.callee(call)?;
        ast::ExprStmt::cast(self.expr(call).filter(|_| library::is_drop(self.cx, def))?.syntax().parent()?)
    }

    pub fn assigned_to(&self, id: ExprId) -> Option<ExprId> {
        match self.body[self.parent(id)?] {
            Expr::Assign { target, value } if target == id => Some(value),
            _ => None,
        }
    }

    pub fn destructor(&self, ty: Ty) -> Destructor {
        library::destructor(self.cx, &mut Destructors::revealing(&self.cx.engine(self.owner), self.owner), ty)
    }

    /// `stem`, with a number if a local has that name.
    pub fn fresh_name(&self, stem: &str) -> String {
        let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| self.body.locals.iter().all(|local| local.as_str() != name)).expect("the names never end")
    }
}

impl<'db> Deref for Context<'_, 'db> {
    type Target = Analysis<'db>;

    fn deref(&self) -> &Analysis<'db> {
        self.analysis
    }
}

impl<'a, 'db> Deref for Body<'a, 'db> {
    type Target = BodyView<'a, 'db>;

    fn deref(&self) -> &BodyView<'a, 'db> {
        &self.view
    }
}

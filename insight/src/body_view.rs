//! A checked body as a tree to walk up and down, with the place of each node.

use std::sync::Arc;

use opaque_frontend::Location;
use opaque_solver::{DefId, Kind, Lang, Node, Site, Ty};
use opaque_typeck::CheckedBody;
use opaque_typeck::body::{Body, Expr, ExprId, LocalId, Pat, PatId, Path, Statement};

use crate::Span;
use crate::analysis::Analysis;
use crate::items::holds;

pub struct BodyView<'a, 'db> {
    pub cx: &'a Analysis<'db>,
    pub owner: DefId,
    pub body: Arc<Body>,
    pub checked: Arc<CheckedBody>,
    parents: Vec<Option<ExprId>>,
}

impl<'a, 'db> BodyView<'a, 'db> {
    pub fn of(cx: &'a Analysis<'db>, owner: DefId) -> Option<Self> {
        let body = cx.program.body(owner)?;
        let mut parents = vec![None; body.exprs.len()];
        for (parent, expr) in (0..).map(ExprId).zip(&body.exprs) {
            children(expr).into_iter().for_each(|child| parents[child.0 as usize] = Some(parent));
        }
        Some(BodyView { cx, owner, checked: cx.engine(owner).checked_body(owner), body, parents })
    }

    /// Each before those inside it.
    pub fn exprs(&self) -> impl Iterator<Item = ExprId> + use<> {
        (0..self.body.exprs.len() as u32).map(ExprId)
    }

    pub fn expr_at(&self, site: Site) -> Option<ExprId> {
        match site.node {
            Node::Expr(index) if site.owner == self.owner => Some(ExprId(index)),
            _ => None,
        }
    }

    pub fn site(&self, node: impl Into<Node>) -> Site {
        Site { owner: self.owner, node: node.into() }
    }

    pub fn ty(&self, node: impl Into<Node>) -> Option<Ty> {
        self.checked.types.get(&node.into()).copied()
    }

    /// Where the user wrote a node. `None` if a macro made it.
    pub fn written(&self, node: impl Into<Node>) -> Option<Location> {
        self.cx.source.locate(self.site(node)).filter(|place| !place.is_generated)
    }

    /// Where a node is, or the call of the macro that made it.
    pub fn span(&self, node: impl Into<Node>) -> Option<Span> {
        self.cx.span(self.site(node))
    }

    pub fn parent(&self, id: ExprId) -> Option<ExprId> {
        self.parents[id.0 as usize]
    }

    /// `id` itself, then outwards.
    pub fn ancestors(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    pub fn is_within(&self, inner: ExprId, outer: ExprId) -> bool {
        self.ancestors(inner).any(|id| id == outer)
    }

    /// `outer` itself, and all inside it.
    pub fn within(&self, outer: ExprId) -> impl Iterator<Item = ExprId> {
        self.exprs().filter(move |&id| self.is_within(id, outer))
    }

    /// The closure or async block that a `return` or an `.await` at `id` belongs to.
    pub fn enclosing_closure(&self, id: ExprId) -> Option<ExprId> {
        self.ancestors(id).skip(1).find(|&outer| matches!(self.body[outer], Expr::Closure(_) | Expr::Async { .. }))
    }

    pub fn is_call(&self, id: ExprId) -> bool {
        matches!(self.body[id], Expr::Call { .. } | Expr::MethodCall { .. })
    }

    /// The function, method or constructor that a call was resolved to. `None` for a closure or a pointer.
    pub fn callee(&self, call: ExprId) -> Option<DefId> {
        match self.body[call] {
            Expr::Call { callee, .. } => self.function_at(callee),
            _ => self.checked.methods.get(&call).copied(),
        }
    }

    /// The function or constructor that is the value of `id`.
    pub(crate) fn function_at(&self, id: ExprId) -> Option<DefId> {
        if let Kind::FnDef(def) = self.ty(id)?.kind() { Some(def) } else { None }
    }

    /// `Some` for `Some(..)`.
    pub fn constructed_variant(&self, id: ExprId) -> Option<&'static str> {
        let Expr::Call { callee, .. } = self.body[id] else { return None };
        let Expr::Path(Path::Constructor(path)) = self.body[callee] else { return None };
        Some(path.variant?.as_str())
    }

    pub fn is_awaited(&self, id: ExprId) -> bool {
        self.parent(id).is_some_and(|parent| matches!(self.body[parent], Expr::Await(_)))
    }

    pub fn uses(&self, local: LocalId) -> impl Iterator<Item = ExprId> {
        self.exprs().filter(move |&id| self.body[id] == Expr::Local(local))
    }

    pub fn name(&self, local: LocalId) -> &'static str {
        self.body.locals[local.0 as usize].as_str()
    }

    pub fn bindings(&self) -> impl Iterator<Item = (PatId, LocalId)> {
        (0..).map(PatId).zip(&self.body.pats).filter_map(|(id, pat)| match *pat {
            Pat::Binding { local, .. } => Some((id, local)),
            _ => None,
        })
    }

    pub fn binding(&self, local: LocalId) -> Option<PatId> {
        self.bindings().find(|&(_, bound)| bound == local).map(|(pat, _)| pat)
    }

    /// In the order that they are declared.
    pub fn bindings_in(&self, pat: PatId) -> Vec<PatId> {
        let (own, inner) = match &self.body[pat] {
            Pat::Binding { subpattern, .. } => (Some(pat), Vec::from_iter(*subpattern)),
            Pat::Tuple(fields) | Pat::TupleStruct { fields, .. } => (None, fields.pats.clone()),
            Pat::Struct { fields, .. } => (None, fields.iter().map(|field| field.1).collect()),
            Pat::Slice { prefix, rest, suffix } => (None, [prefix, rest.as_slice(), suffix].concat()),
            Pat::Ref { inner, .. } => (None, vec![*inner]),
            Pat::Or(alternatives) => (None, Vec::from_iter(alternatives.first().copied())),
            Pat::Unknown { parts, .. } => (None, parts.clone()),
            Pat::Wildcard | Pat::Value(_) | Pat::Range { .. } | Pat::Place(_) => (None, Vec::new()),
        };
        own.into_iter().chain(inner.into_iter().flat_map(|it| self.bindings_in(it))).collect()
    }

    pub fn local_at(&self, id: ExprId) -> Option<LocalId> {
        if let Expr::Local(local) = self.body[id] { Some(local) } else { None }
    }

    pub fn bound_by(&self, pat: PatId) -> Option<LocalId> {
        self.bindings().find(|&(id, _)| id == pat).map(|(_, local)| local)
    }

    pub fn is_copy(&self, ty: Ty) -> bool {
        self.implements(ty, Lang::Copy)
    }

    pub fn implements(&self, ty: Ty, lang: Lang) -> bool {
        self.cx.program.lang_item(lang).is_some_and(|def| holds(self.cx, ty, def, self.owner))
    }

    pub fn local_ty(&self, local: LocalId) -> Option<Ty> {
        self.ty(self.binding(local)?)
    }

    /// With its `r#`, if it has one.
    pub fn written_name(&self, local: LocalId) -> Option<String> {
        self.cx.text_at(&self.cx.source.focus(self.site(self.binding(local)?))?)
    }

    /// The pattern and the value of each `let` statement that has one.
    pub fn lets(&self) -> impl Iterator<Item = (PatId, ExprId)> {
        let statements = self.body.exprs.iter().flat_map(|expr| match expr {
            Expr::Block { statements, .. } => &statements[..],
            _ => &[],
        });
        statements.filter_map(|statement| match *statement {
            Statement::Let { pat, value, .. } => Some((pat, value?)),
            Statement::Expr { .. } => None,
        })
    }

    /// The value in `let local = value`.
    pub fn initializer(&self, local: LocalId) -> Option<ExprId> {
        let binding = self.binding(local)?;
        self.lets().find(|&(pat, _)| pat == binding).map(|(_, value)| value)
    }

    /// The expressions whose value `id` passes on, through blocks and branches. Those that diverge give none.
    pub fn arms(&self, id: ExprId) -> Vec<ExprId> {
        match &self.body[id] {
            _ if self.ty(id).is_some_and(Ty::is_never) => Vec::new(),
            Expr::Block { tail, .. } if self.written(id).is_some() => {
                tail.iter().flat_map(|&it| self.arms(it)).collect()
            }
            Expr::If { then, otherwise, .. } => [*then].iter().chain(otherwise).flat_map(|&it| self.arms(it)).collect(),
            Expr::Match { arms, .. } if self.tried(id).is_none() => {
                arms.iter().flat_map(|it| self.arms(it.body)).collect()
            }
            Expr::Return(_) | Expr::Break { .. } | Expr::Continue { .. } => Vec::new(),
            _ => vec![id],
        }
    }

    /// The block or expression that a closure or async block runs. `None` stands for the item itself.
    pub fn inside(&self, closure: Option<ExprId>) -> ExprId {
        match closure.map(|id| &self.body[id]) {
            Some(Expr::Closure(closure)) => closure.body,
            Some(&Expr::Async { body, .. }) => body,
            _ => self.body.root,
        }
    }

    /// All that a closure or async block, or else the item, is written to return.
    pub fn results(&self, closure: Option<ExprId>) -> Vec<ExprId> {
        let returned = self.exprs().filter_map(|id| match self.body[id] {
            Expr::Return(value) if self.enclosing_closure(id) == closure => value,
            _ => None,
        });
        let is_of_question_mark = |&value: &ExprId| {
            let around = self.ancestors(value).nth(2);
            around.is_some_and(|around| self.tried(around).is_some())
        };
        returned
            .filter(|it| !is_of_question_mark(it))
            .chain([self.inside(closure)])
            .flat_map(|id| self.arms(id))
            .collect()
    }

    /// The operand, if `id` is what a `?` of the user's was desugared to.
    pub fn tried(&self, id: ExprId) -> Option<ExprId> {
        let Expr::Match { scrutinee, .. } = self.body[id] else { return None };
        let Expr::Call { args, .. } = &self.body[scrutinee] else { return None };
        args.first().copied().filter(|_| self.body.try_matches.contains(&id) && self.written(id).is_some())
    }
}

/// In the order they are evaluated.
pub fn children(expr: &Expr) -> Vec<ExprId> {
    match expr {
        Expr::Literal(_) | Expr::Local(_) | Expr::Path(_) | Expr::Continue { .. } => Vec::new(),
        Expr::Unknown { operands, .. }
        | Expr::Typed { operands, .. }
        | Expr::Tuple(operands)
        | Expr::Array(operands) => operands.clone(),
        Expr::Call { callee: first, args } | Expr::MethodCall { receiver: first, args, .. } => {
            [&[*first], &args[..]].concat()
        }
        Expr::Field { base: only, .. }
        | Expr::Deref(only)
        | Expr::Not(only)
        | Expr::Neg(only)
        | Expr::Destructure { value: only, .. }
        | Expr::Borrow { place: only, .. }
        | Expr::Cast { value: only, .. }
        | Expr::Repeat { value: only, .. }
        | Expr::Let { value: only, .. }
        | Expr::Loop(only)
        | Expr::Async { body: only, .. }
        | Expr::Await(only) => vec![*only],
        Expr::Index { base: first, index: second }
        | Expr::Binary { left: first, right: second, .. }
        | Expr::Logical { left: first, right: second, .. }
        | Expr::Assign { value: first, target: second }
        | Expr::CompoundAssign { target: first, value: second, .. } => vec![*first, *second],
        Expr::Struct { fields, base, .. } => fields.iter().map(|field| field.1).chain(*base).collect(),
        Expr::Block { statements, tail } => {
            let inside = statements.iter().flat_map(|statement| match *statement {
                Statement::Let { value, otherwise, .. } => [value, otherwise],
                Statement::Expr { expr, .. } => [Some(expr), None],
            });
            inside.flatten().chain(*tail).collect()
        }
        Expr::If { condition, then, otherwise } => [*condition, *then].into_iter().chain(*otherwise).collect(),
        Expr::Match { scrutinee, arms } => [*scrutinee]
            .into_iter()
            .chain(arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])))
            .collect(),
        Expr::Break { value, .. } | Expr::Return(value) => Vec::from_iter(*value),
        Expr::Closure(closure) => vec![closure.body],
    }
}

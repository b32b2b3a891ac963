//! Lowers rust-analyzer's bodies, whose macros are expanded, to those that `opaque_typeck` checks.

mod closures;
mod expr;
mod format;
pub(crate) mod macros;
mod pat;
mod paths;

pub(crate) use macros::failed_calls;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem;
use std::sync::{Arc, Weak};

use opaque_solver::{DefId, Node, Symbol};
use opaque_typeck::body::{Body, Expr, ExprId, LocalId, Pat, PatId, ScopeId};
use ra_ap_hir_def::DefWithBodyId;
use ra_ap_hir_def::expr_store::path::Path;
use ra_ap_hir_def::expr_store::{self, BodySourceMap};
use ra_ap_hir_def::hir::{self, BindingId, ExprOrPatId, LabelId};
use ra_ap_hir_def::signatures::{ConstSignature, FunctionSignature, StaticFlags, StaticSignature};
use ra_ap_hir_expand::MacroCallId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::macros::has_syntax_errors;
use crate::db::Db;
use crate::def::Def;
use crate::items::nested::macros_end;
use crate::items::scopes::scope;
use crate::items::undecided::undecided;
use crate::lowered::LoweredBody;
pub(crate) use crate::lowered::Origin;
use crate::types::{Lowering, TypePosition, symbol};

impl LoweredBody {
    fn unknown(reason: &str) -> Self {
        let exprs = vec![unknown(reason, Vec::new())];
        let body = Arc::new(Body { exprs, has_syntax_errors: true, ..Body::default() });
        LoweredBody { body, expr_origins: vec![Origin::Owner], pat_origins: Vec::new() }
    }
    pub(crate) fn origin(&self, node: Node) -> Option<Origin> {
        match node {
            Node::Item | Node::ImplTrait(_) => Some(Origin::Owner),
            Node::Expr(index) => self.expr_origins.get(index as usize).copied(),
            Node::Pat(index) => self.pat_origins.get(index as usize).copied(),
        }
    }

    /// Each node before those inside it.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (Node, Origin)> {
        let exprs = (0..).map(Node::Expr).zip(self.expr_origins.iter().copied());
        exprs.chain((0..).map(Node::Pat).zip(self.pat_origins.iter().copied()))
    }
}

pub(crate) fn has_body(db: &dyn Db, def: Def) -> bool {
    match def {
        Def::Fn(id) => FunctionSignature::of(db, id).has_body(),
        Def::Const(id) => ConstSignature::of(db, id).has_body(),
        Def::Static(id) => StaticSignature::of(db, id).flags.contains(StaticFlags::HAS_BODY),
        _ => false,
    }
}

/// Stands for a body that may have been evicted. After an edit it tells whether the body is another.
struct BodyHandle {
    hash: u64,
    has_syntax_errors: bool,
    body: Weak<Body>,
}

impl PartialEq for BodyHandle {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

#[salsa::tracked(returns(ref))]
fn body_handle(db: &dyn Db, owner: DefWithBodyId) -> BodyHandle {
    let body = &lowered_body(db, owner).body;
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(body);
    BodyHandle { hash, has_syntax_errors: body.has_syntax_errors, body: Arc::downgrade(body) }
}

pub(crate) fn owner_of_body(db: &dyn Db, item: DefId) -> Option<DefWithBodyId> {
    db.def(item).as_body_owner().filter(|_| has_body(db, db.def(item)))
}

/// Who asks depends on the body, and not on the file that it was lowered from, unless it has been evicted.
pub(crate) fn body(db: &dyn Db, item: DefId) -> Option<Arc<Body>> {
    let owner = owner_of_body(db, item)?;
    Some(body_handle(db, owner).body.upgrade().unwrap_or_else(|| lowered_body(db, owner).body.clone()))
}

pub(crate) fn is_half_typed(db: &dyn Db, item: DefId) -> bool {
    owner_of_body(db, item).is_some_and(|owner| body_handle(db, owner).has_syntax_errors)
}

#[salsa::tracked(returns(ref), lru = 64, no_eq)]
pub(crate) fn lowered_body(db: &dyn Db, owner: DefWithBodyId) -> LoweredBody {
    let id = db.id(Def::from(owner));
    // For the test that the server outlives a panic.
    #[cfg(debug_assertions)]
    if let Ok(name) = std::env::var("OPAQUE_LSP_PANIC_IN") {
        assert_ne!(db.item(id).name.as_str(), name, "asked to panic");
    }
    if !macros_end(db, owner) {
        return LoweredBody::unknown("a macro in this body expands without end");
    }
    if let Some(gap) = undecided(db, id, true) {
        return LoweredBody::unknown(gap.reason.as_str());
    }
    BodyLowering::new(db, id, owner).finish()
}

struct BodyLowering<'a> {
    db: &'a dyn Db,
    owner: DefWithBodyId,
    source: &'a expr_store::Body,
    source_map: &'a BodySourceMap,
    types: Lowering<'a>,
    scope: ScopeId,
    /// Of the node being lowered.
    origin: Origin,
    locals: FxHashMap<BindingId, LocalId>,
    /// The enclosing loops and labelled blocks, the innermost last.
    jump_targets: Vec<JumpTarget>,
    failed_macros: FxHashSet<MacroCallId>,
    body: Body,
    expr_origins: Vec<Origin>,
    pat_origins: Vec<Origin>,
}

struct JumpTarget {
    expr: ExprId,
    label: Option<LabelId>,
    is_loop: bool,
}

impl<'a> BodyLowering<'a> {
    fn new(db: &'a dyn Db, id: DefId, owner: DefWithBodyId) -> Self {
        let (source, source_map) = expr_store::Body::with_source_map(db, owner);
        let failed_macros = macros::failed_calls(db, source_map);
        let has_syntax_errors = !failed_macros.is_empty() || has_syntax_errors(db, id);
        BodyLowering {
            db,
            owner,
            source,
            source_map,
            types: Lowering::new(db, owner.generic_def(db), &source.store, TypePosition::Body),
            scope: scope(db, db.def(id).module(db), id),
            origin: Origin::Owner,
            locals: FxHashMap::default(),
            jump_targets: Vec::new(),
            failed_macros,
            body: Body { has_syntax_errors, ..Body::default() },
            expr_origins: Vec::new(),
            pat_origins: Vec::new(),
        }
    }

    fn finish(mut self) -> LoweredBody {
        let source = self.source;
        if let Some(self_param) = source.self_param {
            self.origin = Origin::SelfParam;
            let binding = self.binding(self_param.user_written, None);
            let pat = self.push_pat(binding);
            self.body.params.push(pat);
            self.origin = Origin::Owner;
        }
        for param in &source.params {
            let pat = self.pat(param.user_written);
            self.body.params.push(pat);
        }
        if let DefWithBodyId::FunctionId(function) = self.owner {
            // The `...` of a C-variadic function has a pattern, and is no input.
            self.body.params.truncate(FunctionSignature::of(self.db, function).params.len());
        }
        self.body.root = self.expr(source.root_expr());
        LoweredBody { body: Arc::new(self.body), expr_origins: self.expr_origins, pat_origins: self.pat_origins }
    }

    fn expr(&mut self, id: hir::ExprId) -> ExprId {
        let outer = self.enter(id.into());
        let lowered = self.push_expr(Expr::Tuple(Vec::new()));
        self.body.editions.extend(self.edition_of_macro(id).map(|edition| (lowered, edition)));
        let site = mem::replace(&mut self.types.site.node, lowered.into());
        let scope = self.types.resolver.update_to_inner_scope(self.db, self.owner, id);
        self.body.exprs[lowered.0 as usize] = self.lower_expr(id, lowered);
        self.types.resolver.reset_to_guard(scope);
        self.types.site.node = site;
        self.origin = outer;
        lowered
    }

    fn exprs(&mut self, ids: &[hir::ExprId]) -> Vec<ExprId> {
        ids.iter().map(|&id| self.expr(id)).collect()
    }

    fn pat(&mut self, id: hir::PatId) -> PatId {
        let outer = self.enter(id.into());
        let lowered = self.push_pat(Pat::Wildcard);
        let site = mem::replace(&mut self.types.site.node, lowered.into());
        self.body.pats[lowered.0 as usize] = self.lower_pat(id);
        self.types.site.node = site;
        self.origin = outer;
        lowered
    }

    fn pats(&mut self, ids: &[hir::PatId]) -> Vec<PatId> {
        ids.iter().map(|&id| self.pat(id)).collect()
    }

    /// Moves the origin to a node, if it has syntax, and returns the origin to go back to.
    fn enter(&mut self, id: ExprOrPatId) -> Origin {
        let origin = match self.source_map.expr_or_pat_syntax(id) {
            Ok(_) if self.calls_lang_item(id) => Origin::Within(id),
            Ok(_) => Origin::Written(id),
            Err(_) => self.origin,
        };
        mem::replace(&mut self.origin, origin)
    }

    /// The `into_iter` call of a `for` loop has the syntax of its argument, and so has its callee.
    fn calls_lang_item(&self, id: ExprOrPatId) -> bool {
        match id.as_expr().map(|id| &self.source[id]) {
            Some(&hir::Expr::Call { callee, .. }) => self.calls_lang_item(callee.into()),
            expr => matches!(expr, Some(hir::Expr::Path(Path::LangItem(_, None)))),
        }
    }

    /// Only the first node made for a piece of syntax stands for it.
    fn take_origin(&mut self) -> Origin {
        let origin = self.origin;
        if let Origin::Written(id) = origin {
            self.origin = Origin::Within(id);
        }
        origin
    }

    fn push_expr(&mut self, expr: Expr) -> ExprId {
        let origin = self.take_origin();
        self.expr_origins.push(origin);
        self.body.exprs.push(expr);
        ExprId(self.body.exprs.len() as u32 - 1)
    }

    fn push_pat(&mut self, pat: Pat) -> PatId {
        let origin = self.take_origin();
        self.pat_origins.push(origin);
        self.body.pats.push(pat);
        PatId(self.body.pats.len() as u32 - 1)
    }

    fn local(&mut self, binding: BindingId) -> LocalId {
        if let Some(&local) = self.locals.get(&binding) {
            return local;
        }
        let local = self.new_local(symbol(&self.source[binding].name));
        self.locals.insert(binding, local);
        local
    }

    fn new_local(&mut self, name: Symbol) -> LocalId {
        self.body.locals.push(name);
        LocalId(self.body.locals.len() as u32 - 1)
    }
}

fn unknown(reason: &str, operands: Vec<ExprId>) -> Expr {
    Expr::Unknown { reason: Symbol::new(reason), operands }
}

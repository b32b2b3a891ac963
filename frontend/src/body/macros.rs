//! Macros that did not expand.
//!
//! rust-analyzer leaves a missing expression for some, keeps whatever part of the expansion it got for others, and
//! drops those that stand as statements without a trace. Each becomes an unknown that uses the locals it names.

use std::iter;

use opaque_solver::DefId;
use opaque_typeck::body::{Expr, ExprId, LocalId};
use ra_ap_base_db::{AnchoredPath, SourceDatabase};
use ra_ap_hir_def::expr_store::{BodySourceMap, ExpressionStoreDiagnostics, HygieneId};
use ra_ap_hir_def::hir;
use ra_ap_hir_def::resolver::ValueNs;
use ra_ap_hir_expand::name::Name;
use ra_ap_hir_expand::{HirFileId, InFile, MacroCallId, MacroDefKind};
use ra_ap_syntax::{AstNode, SourceFile, SyntaxKind, SyntaxNode, ast};
use rustc_hash::FxHashSet;

use super::{BodyLowering, Origin, unknown};
use crate::db::Db;
use crate::source::ranges::written_range;

/// A built-in such as `env!` has its usual type even when it fails.
pub(crate) fn failed_calls(db: &dyn SourceDatabase, source_map: &BodySourceMap) -> FxHashSet<MacroCallId> {
    let has_fixed_type = |call: MacroCallId| {
        matches!(call.loc(db).def.kind, MacroDefKind::BuiltInEager(..)) && !call.is_include_macro(db)
    };
    let calls = source_map.expansions().map(|(_, &call)| call);
    calls.filter(|&call| !has_fixed_type(call) && call.parse_macro_expansion(db).err.is_some()).collect()
}

impl BodyLowering<'_> {
    /// `format_args!`, or what is left of a macro that did not expand.
    pub(super) fn macro_expr(&mut self, id: hir::ExprId) -> Option<Expr> {
        let db = self.db;
        let source = self.source_map.expr_syntax(id).ok().filter(|_| !self.calls_lang_item(id.into()))?;
        if let Some(call) = source.file_id.macro_file().filter(|call| self.failed_macros.contains(call)) {
            return Some(self.unexpanded(&[ast::MacroCall::cast(call.call_node(db).value)?]));
        }
        match source.value.kind() {
            SyntaxKind::FORMAT_ARGS_EXPR => Some(self.format_args(id)),
            SyntaxKind::MACRO_EXPR => {
                let call = ast::MacroExpr::cast(source.to_node(db).syntax().clone())?.macro_call()?;
                // A macro that expands to nothing is `()`.
                match self.source_map.expansion(source.with_value(&call)) {
                    Some(expansion) if !self.failed_macros.contains(&expansion) && is_empty(db, expansion) => {
                        Some(Expr::Tuple(Vec::new()))
                    }
                    _ => Some(self.unexpanded(&[call])),
                }
            }
            _ => None,
        }
    }

    /// The length of the file that an `include_bytes!` names.
    pub(super) fn included_length(&self, id: hir::ExprId) -> Option<u64> {
        let db = self.db;
        let call = self.source_map.expr_syntax(id).ok()?.file_id.macro_file()?;
        let kind = &call.loc(db).kind;
        let argument = call.macro_arg_considering_derives(db, kind).0.to_string();
        let literal = argument.trim_matches(|it: char| "()[]{}, ".contains(it));
        let parsed = ast::Expr::parse(literal, ra_ap_span::Edition::CURRENT);
        let ast::LiteralKind::String(path) = ast::Literal::cast(parsed.syntax_node())?.kind() else { return None };
        let anchor = kind.file_id().original_file_respecting_includes(db).file_id(db);
        db.file_length(AnchoredPath { anchor, path: &path.value().ok()? })
    }

    /// For a block or an `if` that comes out of a macro, the edition of the crate that wrote it.
    pub(super) fn edition_of_macro(&self, id: hir::ExprId) -> Option<u16> {
        let has_scope =
            matches!(self.source[id], hir::Expr::Block { .. } | hir::Expr::Unsafe { .. } | hir::Expr::If { .. });
        let source = self.source_map.expr_syntax(id).ok().filter(|_| has_scope)?;
        let db = self.db;
        let span = source.file_id.macro_file()?.expansion_span_map(db).span_at(source.value.text_range().start());
        Some(crate::def::year(span.ctx.edition(db)))
    }

    /// Stands for the statement macros that are missing from the block being lowered.
    pub(super) fn lost_statement_macros(&mut self) -> Option<ExprId> {
        let (Origin::Written(block) | Origin::Within(block)) = self.origin else { return None };
        let source = self.source_map.expr_or_pat_syntax(block).ok()?;
        let syntax = (source.value.kind() == SyntaxKind::BLOCK_EXPR).then(|| source.to_node(self.db))?;
        let statements = ast::BlockExpr::cast(syntax.syntax().clone())?.stmt_list()?;
        let mut lost = Vec::new();
        self.find_lost_macros(source.file_id, statements.syntax(), &mut lost);
        let expr = (!lost.is_empty()).then(|| self.unexpanded(&lost))?;
        Some(self.push_expr(expr))
    }

    fn find_lost_macros(&self, file: HirFileId, statements: &SyntaxNode, lost: &mut Vec<ast::MacroCall>) {
        for statement in statements.children() {
            let expr = ast::ExprStmt::cast(statement.clone()).and_then(|statement| statement.expr());
            let Some(ast::Expr::MacroExpr(expr)) = expr.or_else(|| ast::Expr::cast(statement)) else { continue };
            let Some(call) = expr.macro_call() else { continue };
            match self.source_map.expansion(InFile::new(file, &call)) {
                Some(expansion) if !self.failed_macros.contains(&expansion) => {
                    let file = HirFileId::from(expansion);
                    self.find_lost_macros(file, &file.parse_or_expand(self.db), lost);
                }
                None if self.is_configured_out(file, expr.syntax()) => {}
                _ => lost.push(call),
            }
        }
    }

    fn is_configured_out(&self, file: HirFileId, expr: &SyntaxNode) -> bool {
        self.source_map.diagnostics().iter().any(|diagnostic| {
            matches!(diagnostic, ExpressionStoreDiagnostics::InactiveCode { node, .. }
                if node.file_id == file && node.value.text_range().contains_range(expr.text_range()))
        })
    }

    fn unexpanded(&mut self, calls: &[ast::MacroCall]) -> Expr {
        self.body.has_unexpanded_macros = true;
        let tokens = calls.iter().filter_map(ast::MacroCall::token_tree);
        let tokens = tokens.flat_map(|tree| tree.syntax().descendants_with_tokens()).filter_map(|it| it.into_token());
        let names = tokens.filter(|token| token.kind().is_any_identifier());
        let mut words: Vec<String> = names.map(|token| token.text().to_owned()).collect();
        words.sort_unstable();
        words.dedup();
        let locals: Vec<_> = words.iter().filter_map(|word| self.local_named(word)).collect();
        let operands = locals.into_iter().map(|local| self.push_expr(Expr::Local(local))).collect();
        let name = calls.first().and_then(ast::MacroCall::path).map(|path| path.to_string()).unwrap_or_default();
        unknown(&format!("the macro `{name}!` did not expand"), operands)
    }

    fn local_named(&self, word: &str) -> Option<LocalId> {
        let path = Name::new_root(word).into();
        match self.types.resolver.resolve_path_in_value_ns_fully(self.db, &path, HygieneId::ROOT)? {
            ValueNs::LocalBinding(binding) => self.locals.get(&binding).copied(),
            _ => None,
        }
    }
}

fn is_empty(db: &dyn SourceDatabase, expansion: MacroCallId) -> bool {
    HirFileId::from(expansion).parse_or_expand(db).first_token().is_none()
}

/// In the item as written, since the input of an attribute macro is repaired before the macro sees it.
pub(crate) fn has_syntax_errors(db: &dyn Db, owner: DefId) -> bool {
    let item = db.def(owner).ast_id(db);
    let written = written_range(db, item);
    // Finding a file's errors walks all of it, on each edit.
    let text = &db.file_text(written.file_id.file_id(db)).text(db)[written.range];
    if !item.file_id.is_macro() && SourceFile::parse(text, written.file_id.edition(db)).errors().is_empty() {
        return false;
    }
    let errors = written.file_id.parse_errors(db).into_iter().flatten();
    let mut expansions = iter::successors(item.file_id.macro_file(), |call| call.parent(db).macro_file());
    errors.into_iter().any(|error| written.range.contains_inclusive(error.range().start()))
        || expansions.any(|call| call.parse_macro_expansion(db).err.is_some())
}

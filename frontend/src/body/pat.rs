//! Patterns.

use opaque_solver::{Mutability, Symbol};
use opaque_typeck::body::{Expr, ExprId, Literal, Pat, PatId, Positional};
use ra_ap_hir_def::hir::{self, BindingAnnotation, BindingId};
use ra_ap_syntax::{AstNode, ast};

use super::BodyLowering;
use super::expr::literal;
use crate::types::{mutability, symbol};

impl BodyLowering<'_> {
    pub(super) fn lower_pat(&mut self, id: hir::PatId) -> Pat {
        match &self.source[id] {
            hir::Pat::Wild | hir::Pat::Rest => Pat::Wildcard,
            &hir::Pat::Bind { id, subpat } => {
                let subpattern = subpat.filter(|&inner| self.source[inner] != hir::Pat::Rest).map(|it| self.pat(it));
                self.binding(id, subpattern)
            }
            &(hir::Pat::Lit(value) | hir::Pat::ConstBlock(value)) => Pat::Value(self.expr(value)),
            hir::Pat::Path(path) => {
                let value = self.value_path(path, self.source.pat_path_hygiene(id));
                Pat::Value(self.push_expr(value))
            }
            &hir::Pat::Range { start, end, range_type } => Pat::Range {
                start: self.optional(start),
                end: self.optional(end),
                is_inclusive: range_type == ast::RangeOp::Inclusive,
            },
            hir::Pat::Tuple { args, ellipsis } => Pat::Tuple(self.positional(args, *ellipsis)),
            hir::Pat::TupleStruct { path, args, ellipsis } => {
                Pat::TupleStruct { path: self.constructor_path(path), fields: self.positional(args, *ellipsis) }
            }
            hir::Pat::Record { path, args, ellipsis } => Pat::Struct {
                has_rest: *ellipsis,
                path: self.variant_path(path),
                fields: args.iter().map(|field| (symbol(&field.name), self.pat(field.pat))).collect(),
            },
            hir::Pat::Slice { prefix, slice, suffix } => {
                Pat::Slice { prefix: self.pats(prefix), rest: slice.map(|it| self.pat(it)), suffix: self.pats(suffix) }
            }
            &hir::Pat::Ref { pat, mutability: written } => {
                Pat::Ref { mutability: mutability(written), inner: self.pat(pat) }
            }
            hir::Pat::Or(alternatives) => Pat::Or(self.pats(alternatives)),
            &hir::Pat::Expr(place) => Pat::Place(self.expr(place)),
            &(hir::Pat::Box { inner } | hir::Pat::Deref { inner }) => {
                unknown("`box` and `deref!` patterns are not supported", vec![self.pat(inner)])
            }
            hir::Pat::Missing | hir::Pat::NotNull => {
                self.dropped_pat(id).unwrap_or_else(|| unknown("a pattern is missing", Vec::new()))
            }
        }
    }

    pub(super) fn binding(&mut self, id: BindingId, subpattern: Option<PatId>) -> Pat {
        let mode = self.source[id].mode;
        let by_ref = match mode {
            BindingAnnotation::Ref => Some(Mutability::Shared),
            BindingAnnotation::RefMut => Some(Mutability::Mut),
            BindingAnnotation::Unannotated | BindingAnnotation::Mutable => None,
        };
        Pat::Binding { local: self.local(id), by_ref, is_mut: mode == BindingAnnotation::Mutable, subpattern }
    }

    fn positional(&mut self, pats: &[hir::PatId], rest_at: Option<u32>) -> Positional {
        Positional { pats: self.pats(pats), rest_at: rest_at.map(|index| index as usize) }
    }

    /// rust-analyzer drops patterns such as `-1.0` and `'a'...'z'`.
    fn dropped_pat(&mut self, id: hir::PatId) -> Option<Pat> {
        let syntax = self.source_map.pat_syntax(id).ok()?.to_node(self.db);
        match ast::Pat::cast(syntax.syntax().clone())? {
            ast::Pat::RangePat(range) => {
                let mut ends = range.syntax().children().filter_map(ast::Pat::cast).map(|it| self.literal_in(&it));
                Some(Pat::Range { start: Some(ends.next()??), end: Some(ends.next()??), is_inclusive: true })
            }
            other => self.literal_in(&other).map(Pat::Value),
        }
    }

    fn literal_in(&mut self, pat: &ast::Pat) -> Option<ExprId> {
        let ast::Pat::LiteralPat(written) = pat else { return None };
        let value = match (literal(&written.literal()?.kind().into()), written.minus_token()) {
            (Literal::Int(suffix, value), Some(_)) => Literal::Int(suffix, -value),
            (value, _) => value,
        };
        Some(self.push_expr(Expr::Literal(value)))
    }
}

fn unknown(reason: &str, parts: Vec<PatId>) -> Pat {
    Pat::Unknown { reason: Symbol::new(reason), parts }
}

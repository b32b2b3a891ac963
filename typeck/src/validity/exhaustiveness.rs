//! The arms of a `match`, and the pattern of a `let` or a parameter, must cover every value.
//!
//! Patterns form the rows of a table. Its first column is split by the cases of its type, and the rows that remain for
//! each case must cover the other columns. A named constant is taken to cover all that it might.

use std::ops::{Range, RangeInclusive};

use opaque_solver::{Gap, IntTy, Kind, Node, Scalar, Ty, limits};

use super::Validator;
use crate::body::{Expr, Literal, Pat, PatId};
use crate::tree::{ExprKind, PatKind, PatRef, TypedExpr, TypedStatement};

/// How many rows one `match` may look at.
const MAX_ROWS: usize = 1 << 20;
/// How deep a type is searched for a part that has no value.
const MAX_DEPTH: u32 = 4;

/// A pattern for each column, the first one last. `None` is a wildcard.
type Row = Vec<Option<PatRef>>;

/// The index of a variant, a number or the length of a slice. It also stands for those above it, up to the next case.
type Case = i64;

/// The value of a literal that is a number, a character or a truth value.
pub(super) fn number(expr: &Expr) -> Option<i64> {
    match *expr {
        Expr::Literal(Literal::Int(_, value)) => Some(value),
        Expr::Literal(Literal::Bool(value)) => Some(value.into()),
        Expr::Literal(Literal::Char(value)) => Some(u32::from(value).into()),
        _ => None,
    }
}

impl Validator<'_> {
    pub(super) fn unmatched_value(&self) -> Option<Node> {
        let refutable = |pat: &PatRef| !self.are_exhaustive(&[*pat], self.tree[*pat].ty);
        let of_let = |statement: &TypedStatement| match *statement {
            TypedStatement::Let { pat, otherwise: None, .. } => Some(pat),
            _ => None,
        };
        let in_expr = |expr: &TypedExpr| match &expr.kind {
            ExprKind::Match { scrutinee, arms } => {
                let pats = Vec::from_iter(arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| arm.pat));
                let scrutinee = &self.tree[*scrutinee];
                let is_never = matches!(scrutinee.kind, ExprKind::Convert { .. });
                (!is_never && !self.are_exhaustive(&pats, scrutinee.ty)).then_some(scrutinee.origin.into())
            }
            ExprKind::Block { statements, .. } => {
                statements.iter().filter_map(of_let).find(refutable).map(|pat| self.tree[pat].origin)
            }
            ExprKind::Closure { params, .. } => params.iter().copied().find(refutable).map(|pat| self.tree[pat].origin),
            _ => None,
        };
        let param = self.tree.params.iter().copied().find(refutable);
        param.map(|pat| self.tree[pat].origin).or_else(|| self.tree.exprs.iter().find_map(in_expr))
    }

    fn are_exhaustive(&self, pats: &[PatRef], ty: Ty) -> bool {
        self.cover_all(pats.iter().map(|&pat| vec![Some(pat)]).collect(), &mut { MAX_ROWS }) || self.may_be_empty(ty, 0)
    }

    fn cover_all(&self, rows: Vec<Row>, rows_left: &mut usize) -> bool {
        if rows.iter().any(|row| row.iter().all(Option::is_none)) {
            return true;
        }
        let mut split = Vec::new();
        for mut row in rows {
            let first = row.pop().flatten();
            self.each_alternative(first, &mut |head| split.push((head, row.clone())));
        }
        if split.iter().any(|(head, rest)| head.is_none() && rest.is_empty()) {
            return true;
        }
        let (naming, others): (Vec<_>, Vec<_>) = split.iter().partition(|row| row.0.is_some());
        let heads = Vec::from_iter(naming.iter().filter_map(|row| row.0));
        let cases = self.cases(&heads);
        let positions = |&head: &PatRef| {
            let (cases, matched) = (cases.as_ref()?, self.matched_cases(head)?);
            Some(cases.partition_point(|it| it < matched.start())..cases.partition_point(|it| it <= matched.end()))
        };
        let positions = Vec::from_iter(heads.iter().map(|head| positions(head).unwrap_or_default()));
        let copies =
            positions.iter().map(Range::len).sum::<usize>() + cases.as_ref().map_or(0, Vec::len) * others.len();
        *rows_left = rows_left.saturating_sub(split.len() + copies);
        if *rows_left == 0 {
            limits::reached(Gap::new("a `match` in it has too many cases to go through", None));
            return true;
        }
        let mut by_case = Vec::from_iter(cases.iter().flatten().map(|&case| (case, Vec::new())));
        for (&row, positions) in naming.iter().zip(positions) {
            positions.for_each(|at| by_case[at].1.push(row));
        }
        // The rows that cover an unnamed case cover the named ones too.
        if cases.is_none() || by_case.iter().any(|(_, rows)| rows.is_empty()) {
            return !others.is_empty() && self.cover_all(others.iter().map(|row| row.1.clone()).collect(), rows_left);
        }
        by_case.into_iter().all(|(case, rows)| {
            *rows_left == 0 || self.cover_all(self.rows_for(case, rows.iter().chain(&others).copied()), rows_left)
        })
    }

    /// The patterns that test something and are no `|`, or `None` for one that matches anything.
    fn each_alternative(&self, pat: Option<PatRef>, found: &mut impl FnMut(Option<PatRef>)) {
        let Some(pat) = pat else { return found(None) };
        match &self.tree[pat].kind {
            PatKind::Wildcard | PatKind::Assign(_) => found(None),
            &PatKind::Binding { subpattern, .. } => self.each_alternative(subpattern, found),
            &PatKind::Deref(inner) => self.each_alternative(Some(inner), found),
            PatKind::Or(all) => all.iter().for_each(|&inner| self.each_alternative(Some(inner), found)),
            PatKind::Test => found(Some(pat).filter(|&pat| self.numbers(pat).is_some() || self.is_one_of_many(pat))),
            PatKind::Fields { .. } | PatKind::Slice { .. } => found(Some(pat)),
        }
    }

    /// No list of texts or of floats is complete.
    fn is_one_of_many(&self, test: PatRef) -> bool {
        let ty = self.tree[test].ty;
        ty.is_floating() || ty.pointee().is_some_and(|(pointee, _)| pointee.kind() == Kind::Str)
    }

    fn numbers(&self, pat: PatRef) -> Option<RangeInclusive<i64>> {
        let value = |expr: Option<_>| expr.and_then(|expr| number(&self.body[expr]));
        let Node::Pat(id) = self.tree[pat].origin else { return None };
        match self.body[PatId(id)] {
            _ if self.tree[pat].ty.is_floating() => None,
            Pat::Value(expr) => value(Some(expr)).map(|it| it..=it),
            Pat::Range { start, end, is_inclusive } => {
                let last = value(end).map(|end| end.saturating_sub((!is_inclusive).into()));
                Some(value(start).unwrap_or(i64::MIN)..=last.unwrap_or(i64::MAX))
            }
            _ => None,
        }
    }

    /// Those that have a value, in order. `None` if the type has a value that no pattern names.
    fn cases(&self, heads: &[PatRef]) -> Option<Vec<Case>> {
        let ty = self.tree[*heads.first()?].ty;
        Some(match ty.kind() {
            Kind::Adt(def) => {
                let program = self.engine.program;
                if program.item(def).krate != program.item(self.owner).krate && program.is_open_enum(def) {
                    return None;
                }
                let variants = 0..program.adt(def).variants.len();
                variants.filter(|&it| !self.variant_may_be_empty(ty, it, 0)).map(|it| it as Case).collect()
            }
            Kind::Tuple => Vec::from_iter((!self.may_be_empty(ty, 0)).then_some(0)),
            Kind::Array | Kind::Slice => self.lengths(heads, ty).map(|it| it as Case).collect(),
            _ if let Some(all) = numbers_of(ty) => {
                let ranges = heads.iter().filter_map(|&head| self.numbers(head));
                let starts = ranges.flat_map(|it| [*it.start(), it.end().saturating_add(1)]);
                let starts = starts.chain(all.iter().map(|it| *it.start()));
                let mut starts = Vec::from_iter(starts.filter(|start| all.iter().any(|it| it.contains(start))));
                starts.sort_unstable();
                starts.dedup();
                starts
            }
            _ if self.is_one_of_many(heads[0]) => return None,
            _ => Vec::new(),
        })
    }

    fn lengths(&self, heads: &[PatRef], ty: Ty) -> RangeInclusive<usize> {
        let (mut before, mut after, mut exact) = (0, 0, None);
        for &head in heads {
            match &self.tree[head].kind {
                PatKind::Slice { elements, rest: None, .. } => exact = exact.max(Some(elements.len())),
                PatKind::Slice { elements, prefix, .. } => {
                    (before, after) = (before.max(*prefix), after.max(elements.len() - prefix))
                }
                _ => {}
            }
        }
        let of_array = match ty.args().get(1).map(|length| length.kind()) {
            None if self.may_be_empty(ty.args()[0], 0) => return 0..=0,
            None => return 0..=exact.map_or(0, |it| it + 1).max(before + after),
            Some(Kind::Const(Scalar::Int(length))) => (before + after).min(length as usize),
            Some(_) => before + after,
        };
        exact.unwrap_or(of_array)..=exact.unwrap_or(of_array)
    }

    fn matched_cases(&self, head: PatRef) -> Option<RangeInclusive<Case>> {
        match &self.tree[head].kind {
            &PatKind::Fields { variant, .. } => Some(variant as Case..=variant as Case),
            PatKind::Slice { elements, rest, .. } => {
                Some(elements.len() as Case..=rest.map_or(elements.len() as Case, |_| Case::MAX))
            }
            _ => self.numbers(head),
        }
    }

    /// The patterns inside `head`, each with its field or position.
    fn parts(&self, head: PatRef, case: Case) -> Vec<(usize, PatRef)> {
        match &self.tree[head].kind {
            PatKind::Fields { fields, .. } => fields.clone(),
            PatKind::Slice { elements, prefix, .. } => {
                let position = |at: usize| if at < *prefix { at } else { at + case as usize - elements.len() };
                elements.iter().enumerate().map(|(at, &inner)| (position(at), inner)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Rows that match a case, with a column for each part of it that some pattern names.
    fn rows_for<'r>(&self, case: Case, rows: impl Iterator<Item = &'r (Option<PatRef>, Row)>) -> Vec<Row> {
        let parts = |head: Option<PatRef>| head.map_or(Vec::new(), |head| self.parts(head, case));
        let matching = Vec::from_iter(rows.map(|(head, rest)| (parts(*head), rest)));
        let mut columns = Vec::from_iter(matching.iter().flat_map(|(parts, _)| parts.iter().map(|part| part.0)));
        columns.sort_unstable();
        columns.dedup();
        let widened = |(parts, rest): (Vec<(usize, PatRef)>, &Row)| {
            let in_column = |&column: &usize| parts.iter().find(|part| part.0 == column).map(|part| part.1);
            rest.iter().copied().chain(columns.iter().rev().map(in_column)).collect()
        };
        matching.into_iter().map(widened).collect()
    }

    fn may_be_empty(&self, ty: Ty, depth: u32) -> bool {
        match ty.kind() {
            _ if depth > MAX_DEPTH => false,
            Kind::Never | Kind::Opaque(_) | Kind::Unknown(_) => true,
            Kind::Projection(_) => {
                self.engine.normalized(ty, self.owner).is_none_or(|it| it != ty && self.may_be_empty(it, depth + 1))
            }
            Kind::Tuple | Kind::Array => ty.args().into_iter().any(|part| self.may_be_empty(part, depth + 1)),
            Kind::Adt(def) => {
                (0..self.engine.program.adt(def).variants.len()).all(|it| self.variant_may_be_empty(ty, it, depth))
            }
            _ => false,
        }
    }

    fn variant_may_be_empty(&self, adt: Ty, variant: usize, depth: u32) -> bool {
        adt.def().is_some_and(|def| {
            let declared = self.engine.program.adt(def);
            declared.variants[variant]
                .fields
                .iter()
                .any(|field| self.may_be_empty(field.ty.subst(&adt.args()), depth + 1))
        })
    }
}

/// As far as a literal tells them apart.
fn numbers_of(ty: Ty) -> Option<Vec<RangeInclusive<i64>>> {
    let (least, greatest) = match ty.kind() {
        Kind::Char => return Some(vec![0..=0xD7FF, 0xE000..=u32::from(char::MAX).into()]),
        Kind::Bool => (0, 1),
        Kind::Int(IntTy::U8) => (0, u8::MAX.into()),
        Kind::Int(IntTy::U16) => (0, u16::MAX.into()),
        Kind::Int(IntTy::U32) => (0, u32::MAX.into()),
        Kind::Int(IntTy::I8) => (i8::MIN.into(), i8::MAX.into()),
        Kind::Int(IntTy::I16) => (i16::MIN.into(), i16::MAX.into()),
        Kind::Int(IntTy::I32) => (i32::MIN.into(), i32::MAX.into()),
        Kind::Int(int) => (if int.is_signed() { i64::MIN } else { 0 }, i64::MAX),
        _ => return None,
    };
    Some(vec![least..=greatest])
}

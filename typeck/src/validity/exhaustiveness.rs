//! The arms of a `match`, and the pattern of a `let` or a parameter, must cover every value.
//!
//! Patterns form the rows of a table. Its first column is split by the cases of its type, and the rows that remain for
//! each case must cover the other columns. A named constant is taken to cover all that it might.

use std::ops::RangeInclusive;

use opaque_solver::{IntTy, Kind, Node, Scalar, Ty};

use super::Validator;
use crate::body::{Expr, Literal, Pat, PatId};
use crate::tree::{ExprKind, PatKind, PatRef, TypedExpr, TypedStatement};

/// How many rows one `match` may look at. One that needs more counts as exhaustive.
const MAX_ROWS: usize = 1 << 20;
/// How deep a type is searched for a part that has no value.
const MAX_DEPTH: u32 = 4;

/// A pattern for each column, the first one last. `None` is a wildcard.
type Row = Vec<Option<PatRef>>;

#[derive(Clone, Copy)]
enum Case {
    Variant(usize),
    /// It stands for the numbers up to the next that some pattern tells apart.
    Number(i64),
    /// The greatest also stands for all longer slices.
    Length(usize),
    /// What no pattern can name.
    Other,
}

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
        let heads = Vec::from_iter(split.iter().filter_map(|row| row.0));
        let cases = self.cases(&heads);
        *rows_left = rows_left.saturating_sub(cases.len() * split.len());
        if *rows_left == 0 {
            return true;
        }
        let is_unnamed = |&case: &Case| heads.iter().all(|&head| self.parts(head, case).is_none());
        // The rows that cover an unnamed case cover the named ones too.
        let cases = cases.iter().copied().find(is_unnamed).map_or(cases, |unnamed| vec![unnamed]);
        !split.is_empty() && cases.into_iter().all(|case| self.cover_all(self.rows_for(case, &split), rows_left))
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

    /// Those that have a value.
    fn cases(&self, heads: &[PatRef]) -> Vec<Case> {
        let Some(ty) = heads.first().map(|&head| self.tree[head].ty) else { return vec![Case::Other] };
        match ty.kind() {
            Kind::Adt(def) => {
                let (program, adt) = (self.program, self.program.adt(def));
                let is_open = program.item(def).krate != program.item(self.owner).krate && program.is_open_enum(def);
                let variants = (0..adt.variants.len()).filter(|&it| !self.variant_may_be_empty(ty, it, 0));
                variants.map(Case::Variant).chain(is_open.then_some(Case::Other)).collect()
            }
            Kind::Tuple => Vec::from_iter((!self.may_be_empty(ty, 0)).then_some(Case::Variant(0))),
            Kind::Array | Kind::Slice => self.lengths(heads, ty).map(Case::Length).collect(),
            _ if let Some(all) = numbers_of(ty) => {
                let ranges = heads.iter().filter_map(|&head| self.numbers(head));
                let starts = ranges.flat_map(|it| [*it.start(), it.end().saturating_add(1)]);
                let starts = starts.chain(all.iter().map(|it| *it.start()));
                let mut starts = Vec::from_iter(starts.filter(|start| all.iter().any(|it| it.contains(start))));
                starts.sort_unstable();
                starts.dedup();
                starts.into_iter().map(Case::Number).collect()
            }
            _ if self.is_one_of_many(heads[0]) => vec![Case::Other],
            _ => Vec::new(),
        }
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

    /// The patterns inside `head`, each with its field or position, if `head` matches the case.
    fn parts(&self, head: PatRef, case: Case) -> Option<Vec<(usize, PatRef)>> {
        match (&self.tree[head].kind, case) {
            (PatKind::Fields { variant, fields, .. }, Case::Variant(wanted)) => {
                (*variant == wanted).then(|| fields.clone())
            }
            (PatKind::Test, Case::Number(wanted)) => self.numbers(head)?.contains(&wanted).then(Vec::new),
            (PatKind::Slice { elements, prefix, rest }, Case::Length(length)) => {
                let skipped = length.checked_sub(elements.len()).filter(|&it| it == 0 || rest.is_some())?;
                let position = |at: usize| if at < *prefix { at } else { at + skipped };
                Some(elements.iter().enumerate().map(|(at, &inner)| (position(at), inner)).collect())
            }
            _ => None,
        }
    }

    /// The rows that match a case, with a column for each part of it that some pattern names.
    fn rows_for(&self, case: Case, split: &[(Option<PatRef>, Row)]) -> Vec<Row> {
        let parts = |head: Option<PatRef>| head.map_or(Some(Vec::new()), |head| self.parts(head, case));
        let matching = Vec::from_iter(split.iter().filter_map(|(head, rest)| Some((parts(*head)?, rest))));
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
                (0..self.program.adt(def).variants.len()).all(|it| self.variant_may_be_empty(ty, it, depth))
            }
            _ => false,
        }
    }

    fn variant_may_be_empty(&self, adt: Ty, variant: usize, depth: u32) -> bool {
        adt.def().is_some_and(|def| {
            let declared = self.program.adt(def);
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

//! What attributes, discriminants and pattern types say about a type's layout.

use opaque_solver::{Gap, Scalar, Site};
use opaque_typeck::Representation;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::expr_store::Body;
use ra_ap_hir_def::expr_store::path::Path;
use ra_ap_hir_def::hir::{Expr, ExprId, Pat, PatId};
use ra_ap_hir_def::type_ref::TypeRef;
use ra_ap_hir_def::{AdtId, EnumVariantId, VariantId};
use ra_ap_hir_ty::db::HirDatabase;

use crate::db::{Db, DefKey};
use crate::def::Def;
use crate::items::adt::variants_of;
use crate::items::library::{is_unsafe_cell, library};
use crate::types::{Lowering, TypePosition};

type ValidRange = (Option<i128>, Option<i128>);

#[salsa::tracked(returns(clone))]
pub(crate) fn representation(db: &dyn Db, key: DefKey<'_>) -> Result<Representation, Gap> {
    let id = key.id();
    let unknown = || Gap::new("a constant in the definition of a type could not be evaluated", Site::item(id));
    let Def::Adt(adt) = db.def(id) else { return Err(unknown()) };
    let mut discriminants: Vec<i128> = Vec::new();
    for variant in variants_of(db, adt) {
        if let VariantId::EnumVariantId(variant) = variant {
            let next = discriminants.last().map_or(0, |last| last.wrapping_add(1));
            discriminants.push(discriminant(db, adt, variant, next).ok_or_else(unknown)?);
        }
    }
    let is_unsafe_pinned = library(db).UnsafePinned.is_some_and(|it| adt == it.into());
    Ok(Representation {
        options: AttrFlags::repr(db, adt).unwrap_or_default(),
        discriminants,
        hides_niches: is_unsafe_cell(db, id) || is_unsafe_pinned,
        valid_range: valid_range(db, adt).ok_or_else(unknown)?,
    })
}

fn discriminant(db: &dyn Db, adt: AdtId, variant: EnumVariantId, implicit: i128) -> Option<i128> {
    let body = Body::of(db, variant.into());
    if matches!(body[body.root_expr()], Expr::Missing) {
        return Some(implicit);
    }
    let mut lowering = Lowering::new(db, adt.into(), &body.store, TypePosition::Body);
    lowering.number(body.root_expr()).or_else(|| db.const_eval_discriminant(variant).ok())
}

fn valid_range(db: &dyn Db, adt: AdtId) -> Option<ValidRange> {
    let Some(fields) = VariantId::from_non_enum(adt).map(|it| it.fields(db)) else {
        return Some((None, None));
    };
    let written = fields.fields().values().next().map(|field| &fields.store[field.type_ref]);
    let Some(&TypeRef::PatternType(_, pattern)) = written else {
        let range = AttrFlags::rustc_layout_scalar_valid_range(db, adt);
        return Some((range.start.map(|it| it as i128), range.end.map(|it| it as i128)));
    };
    Lowering::new(db, adt.into(), &fields.store, TypePosition::Fields).range_of(pattern)
}

impl Lowering<'_> {
    fn range_of(&mut self, pattern: PatId) -> Option<ValidRange> {
        match &self.store[pattern] {
            &Pat::Range { start, end, .. } => Some((self.end_of_range(start?)?, self.end_of_range(end?)?)),
            Pat::NotNull => Some((Some(1), None)),
            // `..0 | 1..` is one range, which wraps around.
            Pat::Or(sides) => Some((self.range_of(*sides.last()?)?.0, self.range_of(*sides.first()?)?.1)),
            _ => None,
        }
    }

    /// rust-analyzer writes a lang item for an end that is left open, and a call of one for an end that is excluded.
    fn end_of_range(&mut self, end: ExprId) -> Option<Option<i128>> {
        match &self.store[end] {
            Expr::Path(Path::LangItem(..)) => Some(None),
            Expr::Call { args, .. } => self.number(*args.first()?).map(|excluded| Some(excluded - 1)),
            _ => self.number(end).map(Some),
        }
    }

    fn number(&mut self, expr: ExprId) -> Option<i128> {
        match self.evaluate(expr)? {
            Scalar::Int(value) => Some(value),
            Scalar::Char(value) => Some(u32::from(value).into()),
            Scalar::Bool(_) | Scalar::Unevaluated(_) => None,
        }
    }
}

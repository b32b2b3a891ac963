//! Patterns, with default binding modes.

use opaque_solver::{Kind, Mutability, Scalar, Ty};

use super::Checker;
use super::expectation::Expect;
use super::expr::array_of;
use crate::Operation;
use crate::body::{Expr, ExprId, Literal, Pat, PatId, Path, Positional};
use crate::tree::{PatKind, PatRef};

/// How a binding without `ref` binds: by value, or by reference once a reference was passed through.
type DefaultMode = Option<Mutability>;

impl Checker<'_> {
    pub(super) fn check_pat(&mut self, id: PatId, ty: Ty) -> PatRef {
        self.check_pat_in(id, ty, None)
    }

    fn check_pat_in(&mut self, id: PatId, ty: Ty, mode: DefaultMode) -> PatRef {
        let kept_references = match self.body[id] {
            Pat::Value(value) => self.references_in_value(value),
            Pat::Range { .. } | Pat::Tuple(_) | Pat::TupleStruct { .. } | Pat::Struct { .. } | Pat::Slice { .. } => {
                Some(0)
            }
            _ => None,
        };
        let ty = if kept_references.is_some() { self.current(ty, id) } else { ty };
        if let (Some(kept), Kind::Ref(mutability)) = (kept_references, ty.kind())
            && (kept == 0 || matches!(self.infcx.shallow(ty.referent()).kind(), Kind::Ref(_)))
        {
            let inner =
                self.check_pat_in(id, ty.referent(), Some(mode.map_or(mutability, |outer| outer.min(mutability))));
            return self.tree.add_pat(PatKind::Deref(inner), ty, id.into());
        }
        self.types.insert(id.into(), ty);
        let kind = self.check_pat_kind(id, ty, mode);
        self.tree.add_pat(kind, ty, id.into())
    }

    /// How many references a literal or constant has of its own. A constant's type is matched as it is.
    fn references_in_value(&self, value: ExprId) -> Option<usize> {
        match &self.body[value] {
            Expr::Literal(Literal::Str | Literal::CStr | Literal::ByteStr { .. }) => Some(1),
            Expr::Path(Path::Item { def, .. }) => {
                Some(self.program.declared_type(*def).is_some_and(|ty| matches!(ty.kind(), Kind::Ref(_))).into())
            }
            _ => Some(0),
        }
    }

    fn check_pat_kind(&mut self, id: PatId, ty: Ty, mode: DefaultMode) -> PatKind {
        match &self.body[id] {
            Pat::Wildcard => PatKind::Wildcard,
            Pat::Unknown { reason, parts } => {
                let unknown = self.gap(reason.as_str(), id);
                self.check_unknown_pat(ty, unknown, parts)
            }
            &Pat::Binding { local, by_ref, is_mut, subpattern } => {
                let by_ref = by_ref.or(mode.filter(|_| !is_mut));
                let bound = by_ref.map_or(ty, |mutability| Ty::reference(Ty::erased(), ty, mutability));
                self.note_local(local);
                self.unify(bound, self.tree[local], id);
                self.types.insert(id.into(), bound);
                PatKind::Binding { local, by_ref, subpattern: subpattern.map(|pat| self.check_pat_in(pat, ty, mode)) }
            }
            &Pat::Value(value) => {
                let test = self.check_value_pats([value], ty, id);
                self.as_unit_variant(value, ty).unwrap_or(test)
            }
            Pat::Range { .. } if ty.is_alias() => {
                self.report_unsupported(Operation::RangePattern, ty, id);
                PatKind::Test
            }
            &Pat::Range { start, end, .. } => self.check_value_pats(start.into_iter().chain(end), ty, id),
            Pat::Tuple(fields) => {
                let ty = if fields.rest_at.is_some() { self.known(ty, id) } else { ty };
                let count = if fields.rest_at.is_some() && ty.kind() == Kind::Tuple {
                    ty.args().len()
                } else {
                    fields.pats.len()
                };
                let tuple = Ty::tuple((0..count).map(|_| self.infcx.fresh_ty()).collect::<Vec<_>>());
                self.unify(tuple, ty, id);
                let fields = self.check_field_pats(positions(fields, count), &tuple.args(), mode);
                PatKind::Fields { variant: 0, is_refutable: false, fields }
            }
            Pat::TupleStruct { path, fields } => self.check_variant_pat(*path, ty, mode, id, &fields.pats, |variant| {
                positions(fields, variant.fields.len())
            }),
            Pat::Struct { path, fields, .. } => {
                let pats: Vec<PatId> = fields.iter().map(|field| field.1).collect();
                self.check_variant_pat(*path, ty, mode, id, &pats, |variant| {
                    let index_of =
                        |name| variant.fields.iter().position(|field| field.name == name).unwrap_or(usize::MAX);
                    fields.iter().map(|&(name, pat)| (index_of(name), pat)).collect()
                })
            }
            Pat::Slice { prefix, rest, suffix } => self.check_slice_pat([prefix, suffix], *rest, ty, mode, id),
            &Pat::Ref { mutability, inner } => {
                let (ty, pointee) = (self.current(ty, id), self.infcx.fresh_ty());
                self.unify(Ty::reference(Ty::erased(), pointee, mutability), ty, id);
                PatKind::Deref(self.check_pat_in(inner, pointee, None))
            }
            Pat::Or(alternatives) => {
                PatKind::Or(alternatives.iter().map(|&pat| self.check_pat_in(pat, ty, mode)).collect())
            }
            &Pat::Place(place) => {
                let target = self.check(place, Expect::Nothing);
                let value = self.tree.add(crate::tree::ExprKind::Plain(Vec::new()), ty, place);
                self.coerce(value, self.ty(target));
                PatKind::Assign(target)
            }
        }
    }

    fn check_unknown_pat(&mut self, ty: Ty, unknown: Ty, parts: &[PatId]) -> PatKind {
        self.poison(ty, unknown);
        PatKind::Or(parts.iter().map(|&part| self.check_pat(part, unknown)).collect())
    }

    fn check_value_pats(&mut self, values: impl IntoIterator<Item = ExprId>, ty: Ty, id: PatId) -> PatKind {
        for value in values {
            let checked = self.check(value, Expect::Like(ty));
            let found = self.infcx.resolve(self.ty(checked));
            let is_slice =
                |ty: Ty| ty.pointee().is_some_and(|(pointee, _)| self.infcx.shallow(pointee).kind() == Kind::Slice);
            // A byte string also matches a slice, and an associated constant may be a reference itself.
            let is_bytes = matches!(self.body[value], Expr::Literal(Literal::ByteStr { .. })) && is_slice(ty);
            if let Some((pointee, _)) = found.pointee().filter(|_| {
                !is_bytes && !matches!(ty.kind(), Kind::Ref(_) | Kind::Ptr(_) | Kind::Var(..) | Kind::Opaque(_))
            }) {
                self.unify(pointee, ty, id);
            } else if !is_bytes {
                self.unify(found, ty, id);
            }
        }
        PatKind::Test
    }

    /// Or a unit struct. Where it matches, the fields of the other variants are known not to be there.
    fn as_unit_variant(&self, value: ExprId, ty: Ty) -> Option<PatKind> {
        let name = match &self.body[value] {
            Expr::Path(Path::Constructor(path)) => path.variant,
            Expr::Path(Path::Member { name, .. }) => Some(name.name),
            _ => return None,
        };
        let Kind::Adt(def) = self.infcx.shallow(ty).kind() else { return None };
        let adt = self.program.adt(def);
        let variant = adt.variants.iter().position(|it| name.is_none_or(|name| it.name == name))?;
        Some(PatKind::Fields { variant, is_refutable: adt.variants.len() > 1, fields: Vec::new() })
    }

    fn check_field_pats(
        &mut self,
        fields: Vec<(usize, PatId)>,
        types: &[Ty],
        mode: DefaultMode,
    ) -> Vec<(usize, PatRef)> {
        let check = |(index, pat): (usize, PatId)| {
            let ty = types.get(index).copied().unwrap_or_else(|| self.gap("this pattern matches no field", pat));
            (index, self.check_pat_in(pat, ty, mode))
        };
        fields.into_iter().map(check).collect()
    }

    fn check_variant_pat(
        &mut self,
        path: crate::body::VariantPath,
        ty: Ty,
        mode: DefaultMode,
        id: PatId,
        pats: &[PatId],
        fields: impl FnOnce(&opaque_solver::Variant) -> Vec<(usize, PatId)>,
    ) -> PatKind {
        let (adt, index, variant) = match self.resolve_variant(path, id.into()) {
            // Behind an unknown type there may be references, which would change how the fields bind.
            Ok(_) if ty.is_unknown() => return self.check_unknown_pat(ty, ty, pats),
            Ok(found) => found,
            Err(unknown) => return self.check_unknown_pat(ty, unknown, pats),
        };
        self.unify(adt, ty, id);
        let types: Vec<Ty> =
            variant.fields.iter().map(|field| self.normalize(field.ty.subst(&adt.args()), id)).collect();
        let is_refutable = adt.def().is_some_and(|def| self.program.adt(def).variants.len() > 1);
        PatKind::Fields { variant: index, is_refutable, fields: self.check_field_pats(fields(&variant), &types, mode) }
    }

    fn check_slice_pat(
        &mut self,
        [prefix, suffix]: [&[PatId]; 2],
        rest: Option<PatId>,
        ty: Ty,
        mode: DefaultMode,
        id: PatId,
    ) -> PatKind {
        let elements = &[prefix, suffix].concat()[..];
        if ty.is_general_var() && rest.is_none() {
            let array = array_of(self.infcx.fresh_ty(), elements.len());
            self.unify(array, ty, id);
        }
        let ty = self.known(ty, id);
        let rest_ty = match (ty.kind(), ty.args().get(1).map(|&length| self.infcx.shallow(length).kind())) {
            (Kind::Slice, _) => ty,
            (Kind::Array, Some(Kind::Const(Scalar::Int(length)))) => {
                array_of(ty.args()[0], (length as usize).saturating_sub(elements.len()))
            }
            (Kind::Array, _) if rest.is_none() => {
                self.unify(array_of(ty.args()[0], elements.len()), ty, id);
                ty
            }
            (Kind::Array, _) => Ty::new(
                Kind::Array,
                [ty.args()[0], opaque_solver::Gap::new("an array's length is not known", self.site(id)).into()],
            ),
            _ => {
                let unknown = self.report_unsupported(Operation::SlicePattern, ty, id);
                return self.check_unknown_pat(ty, unknown, &[elements, rest.as_slice()].concat());
            }
        };
        let elements = elements.iter().map(|&pat| self.check_pat_in(pat, ty.args()[0], mode)).collect();
        PatKind::Slice { elements, prefix: prefix.len(), rest: rest.map(|pat| self.check_pat_in(pat, rest_ty, mode)) }
    }
}

/// Each pattern with the index of the field that it matches, out of `count`.
fn positions(fields: &Positional, count: usize) -> Vec<(usize, PatId)> {
    let skipped = count.saturating_sub(fields.pats.len());
    let index = |at: usize| if fields.rest_at.is_some_and(|rest| at >= rest) { at + skipped } else { at };
    fields.pats.iter().enumerate().map(|(at, &pat)| (index(at), pat)).collect()
}

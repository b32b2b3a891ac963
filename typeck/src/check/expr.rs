//! Expressions: the dispatch, and those that build values.

use opaque_solver::{Flags, IntTy, Kind, Lang, MAX_TYPE_SIZE, Mutability, Predicate, Region, Scalar, Sort, Symbol, Ty};

use super::Checker;
use super::expectation::Expect;
use super::merge::Merge;
use crate::body::{Expr, ExprId, Literal, VariantPath};
use crate::tree::{ExprKind, ExprRef};

pub(super) type Typed = (ExprKind, Ty);

impl Checker<'_> {
    pub(super) fn check(&mut self, id: ExprId, expect: Expect) -> ExprRef {
        self.program.unwind_if_cancelled();
        let diverged_before = std::mem::take(&mut self.diverges);
        let (kind, ty) = self.check_kind(id, expect);
        let mut ty = self.infcx.resolve(ty);
        if ty.size() > MAX_TYPE_SIZE {
            ty = self.gap(&format!("a type here has more than {MAX_TYPE_SIZE} parts"), id);
        }
        self.note_value(id, ty);
        self.types.insert(id.into(), ty);
        self.diverges |= diverged_before || ty.is_never();
        self.tree.add(kind, ty, id)
    }

    /// Checks an expression and coerces it to `target`.
    pub(super) fn check_coerced(&mut self, id: ExprId, target: Ty) -> ExprRef {
        let expr = self.check(id, Expect::Type(target));
        self.coerce(expr, target);
        expr
    }

    fn check_kind(&mut self, id: ExprId, expect: Expect) -> Typed {
        match &self.body[id] {
            Expr::Unknown { reason, operands } => {
                let unknown = match self.body.stray_jumps.contains(&id) {
                    true => self.report_stray_jump(id, reason.as_str()),
                    false => self.gap(reason.as_str(), id),
                };
                self.check_unknown(unknown, Vec::new(), operands)
            }
            Expr::Typed { ty, operands } => {
                let operands = operands.iter().map(|&operand| self.check(operand, Expect::Nothing)).collect();
                (ExprKind::Plain(operands), self.written_type(*ty, id))
            }
            Expr::Literal(literal) => (ExprKind::Plain(Vec::new()), self.literal_type(*literal, expect, id)),
            Expr::Local(local) => {
                self.note_local(*local);
                (ExprKind::Local(*local), self.tree[*local])
            }
            Expr::Path(path) => self.check_path(path, id),
            Expr::Call { callee, args } => self.check_call(*callee, args, expect, id),
            Expr::MethodCall { receiver, method, args } => self.check_method_call(*receiver, *method, args, expect, id),
            Expr::Field { base, name, scope } => self.check_field(*base, *name, *scope, id),
            Expr::Index { base, index } => self.check_index(*base, *index, id),
            Expr::Deref(base) => self.check_deref(*base, id),
            Expr::Not(operand) => self.check_unary(Lang::Not, *operand, expect, id),
            Expr::Neg(operand) => self.check_unary(Lang::Neg, *operand, expect, id),
            Expr::Binary { op, left, right } => self.check_binary(*op, false, *left, *right, id),
            Expr::CompoundAssign { op, target, value } => self.check_binary(*op, true, *target, *value, id),
            Expr::Logical { is_and, left, right } => self.check_logical(*is_and, *left, *right),
            Expr::Assign { target, value } => {
                let target = self.check(*target, Expect::Nothing);
                (ExprKind::Assign { target, value: self.check_coerced(*value, self.ty(target)) }, Ty::unit())
            }
            Expr::Destructure { target, value } => (self.check_let(*target, *value), Ty::unit()),
            Expr::Let { pat, value } => (self.check_let(*pat, *value), Kind::Bool.into()),
            Expr::Borrow { is_raw, mutability, place } => self.check_borrow(*is_raw, *mutability, *place, expect),
            Expr::Cast { value, ty } => self.check_cast(*value, *ty, id),
            Expr::Tuple(elements) => self.check_tuple(elements, expect, id),
            Expr::Array(elements) => self.check_array(elements, None, expect, id),
            Expr::Repeat { value, length } => self.check_array(&[*value], Some(*length), expect, id),
            Expr::Struct { path, fields, base } => self.check_struct(*path, fields, *base, expect, id),
            Expr::Block { statements, tail } => self.check_block(statements, *tail, expect, id),
            Expr::If { condition, then, otherwise } => self.check_if(*condition, *then, *otherwise, expect, id),
            Expr::Match { scrutinee, arms } => self.check_match(*scrutinee, arms, expect, id),
            Expr::Loop(body) => self.check_loop(*body, expect, id),
            Expr::Break { target, value } => self.check_break(*target, *value, id),
            Expr::Continue { target } => (ExprKind::Continue { target: *target }, Kind::Never.into()),
            Expr::Return(value) => self.check_return(*value, id),
            Expr::Closure(closure) => self.check_closure(closure, expect, id),
            Expr::Async { is_move, body } => self.check_async_block(*is_move, *body, None, id),
            Expr::Await(future) => self.check_await(*future, id),
        }
    }

    /// An expression of unknown type. It may have decided the types of its operands, so those are unknown too.
    pub(super) fn check_unknown(&mut self, unknown: Ty, mut operands: Vec<ExprRef>, unchecked: &[ExprId]) -> Typed {
        operands
            .extend(unchecked.iter().map(|&operand| self.check(operand, Expect::Like(unknown))).collect::<Vec<_>>());
        self.select();
        for &operand in &operands {
            self.poison_value(self.ty(operand), unknown);
        }
        (ExprKind::Plain(operands), unknown)
    }

    /// What a closure captures is found later, whatever is done with the closure.
    fn poison_value(&mut self, ty: Ty, unknown: Ty) {
        let ty = self.infcx.resolve(ty);
        match ty.kind() {
            _ if !ty.has(Flags::CLOSURE) => self.poison(ty, unknown),
            Kind::Closure(_) | Kind::AsyncClosure(_) => self.poison_value(ty.args()[1], unknown),
            Kind::Coroutine(_) => self.poison_value(ty.args()[0], unknown),
            _ => ty.args().into_iter().for_each(|arg| self.poison_value(arg, unknown)),
        }
    }

    fn literal_type(&mut self, literal: Literal, expect: Expect, at: ExprId) -> Ty {
        let borrowed = |pointee: Ty| Ty::reference(Region::Erased.into(), pointee, Mutability::Shared);
        let hint = expect.suggestion().map(|ty| self.infcx.shallow(ty).kind());
        match (literal, hint) {
            (Literal::Bool(_), _) => Kind::Bool.into(),
            (Literal::Char(_), _) => Kind::Char.into(),
            (Literal::Str, _) => borrowed(Kind::Str.into()),
            (Literal::CStr, _) => match self.lang(Lang::CStr) {
                Some(def) => borrowed(Kind::Adt(def).into()),
                None => self.gap("the standard library has no `CStr`", at),
            },
            (Literal::ByteStr { length }, _) => borrowed(array_of(Kind::Int(IntTy::U8).into(), length)),
            (Literal::Int(Some(int), _), _) | (Literal::Int(None, _), Some(Kind::Int(int))) => Kind::Int(int).into(),
            (Literal::Int(None, _), Some(Kind::Char)) => Kind::Int(IntTy::U8).into(),
            (Literal::Int(None, _), Some(Kind::Ptr(_))) => Kind::Int(IntTy::Usize).into(),
            (Literal::Int(None, _), _) => self.infcx.fresh(Sort::Int),
            (Literal::Float(Some(float)), _) | (Literal::Float(None), Some(Kind::Float(float))) => {
                Kind::Float(float).into()
            }
            (Literal::Float(None), _) => self.infcx.fresh(Sort::Float),
        }
    }

    fn check_borrow(&mut self, is_raw: bool, mutability: Mutability, place: ExprId, expect: Expect) -> Typed {
        let pointee = expect.target().and_then(|ty| self.current(ty, place).pointee());
        let expect = pointee.map_or(Expect::Nothing, |(ty, _)| self.expect_value(ty));
        let place = self.check(place, expect);
        let ty = self.ty(place);
        let pointer =
            if is_raw { Ty::new(Kind::Ptr(mutability), [ty]) } else { Ty::reference(Ty::erased(), ty, mutability) };
        (ExprKind::Borrow { mutability, place }, pointer)
    }

    fn check_tuple(&mut self, elements: &[ExprId], expect: Expect, at: ExprId) -> Typed {
        let expected = expect.target().map(|ty| self.current(ty, at)).filter(|ty| ty.kind() == Kind::Tuple);
        let mut fields = Vec::new();
        for (index, &element) in elements.iter().enumerate() {
            fields.push(match expected.and_then(|tuple| tuple.args().get(index).copied()) {
                Some(ty) => (index, self.check_coerced(element, ty)),
                None => (index, self.check(element, Expect::Nothing)),
            });
        }
        let ty = Ty::tuple(fields.iter().map(|&(_, field)| self.ty(field)));
        (ExprKind::Aggregate { variant: 0, fields, base: None }, ty)
    }

    fn check_array(&mut self, elements: &[ExprId], length: Option<Ty>, expect: Expect, at: ExprId) -> Typed {
        let hint = self.hint(expect, at).filter(|ty| matches!(ty.kind(), Kind::Array | Kind::Slice));
        let expected = hint.map_or_else(|| self.infcx.fresh_ty(), |ty| ty.args()[0]);
        let mut merge = Merge::new(expected);
        let mut fields = Vec::new();
        for &element in elements {
            let element = self.check(element, Expect::Type(expected));
            self.merge_in(&mut merge, element);
            fields.push((0, element));
        }
        let ty = match length {
            Some(length) => {
                self.require_repeatable(elements[0], merge.ty(), length);
                Ty::new(Kind::Array, [merge.ty(), self.written_type(length, at)])
            }
            None => array_of(merge.ty(), elements.len()),
        };
        (ExprKind::Aggregate { variant: 0, fields, base: None }, ty)
    }

    /// A constant may be repeated whatever its type.
    fn require_repeatable(&mut self, value: ExprId, ty: Ty, length: Ty) {
        let may_be_constant = matches!(self.body[value], Expr::Path(_) | Expr::Block { .. } | Expr::Unknown { .. });
        let is_copied = matches!(length.kind(), Kind::Const(Scalar::Int(2..))) && !may_be_constant;
        if let Some(copy) = self.lang(Lang::Copy).filter(|_| is_copied) {
            self.require(Predicate::implements(copy, [ty]), value);
        }
    }

    fn check_struct(
        &mut self,
        path: VariantPath,
        inits: &[(Symbol, ExprId)],
        base: Option<ExprId>,
        expect: Expect,
        at: ExprId,
    ) -> Typed {
        let (ty, variant, declared) = match self.resolve_variant(path, at.into()) {
            Ok(found) => found,
            Err(unknown) => {
                let operands: Vec<ExprId> = inits.iter().map(|init| init.1).chain(base).collect();
                return self.check_unknown(unknown, Vec::new(), &operands);
            }
        };
        let guessed = self.inputs_for_output(&[ty], ty, expect)[0];
        self.try_unify(ty, guessed, at).ok();
        let is_union = ty.def().is_some_and(|def| self.program.adt(def).kind == opaque_solver::AdtKind::Union);
        if base.is_none() && !is_union && inits.len() < declared.fields.len() {
            self.gap("a field is given no value", at);
        }
        let mut fields = Vec::new();
        for &(name, value) in inits {
            let index = declared.fields.iter().position(|field| field.name == name);
            let expected = match index {
                Some(index) => self.normalize(declared.fields[index].ty.subst(&ty.args()), value),
                None => self.gap(&format!("no field `{name}` was found"), value),
            };
            let value = self.check_coerced(value, expected);
            fields.extend(index.map(|index| (index, value)));
        }
        let base = base.map(|base| {
            let checked = self.check(base, Expect::Type(ty));
            self.unify(self.ty(checked), ty, base);
            checked
        });
        let value = self.tree.add(ExprKind::Aggregate { variant, fields, base }, ty, at);
        (ExprKind::Ascribe { written: path.ty, value }, ty)
    }
}

pub(super) fn array_of(element: Ty, length: usize) -> Ty {
    Ty::new(Kind::Array, [element, Kind::Const(Scalar::Int(length as i128)).into()])
}

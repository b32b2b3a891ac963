//! Runs the constant expressions that lengths are made of: numbers and text, variables, branches, loops, and calls of
//! a `const fn`. Types are not inferred, so what would wrap around or needs a trait is not understood.

use std::rc::Rc;

use opaque_solver::{Head, Kind, MemberKind, ParamKind, Scalar};
use ra_ap_hir_def::FunctionId;
use ra_ap_hir_def::expr_store::Body;
use ra_ap_hir_def::expr_store::path::Path;
use ra_ap_hir_def::hir::{
    ArithOp, Array, BinaryOp, CmpOp, Expr, ExprId, Literal, LogicOp, Ordering, Pat, PatId, Statement, UnaryOp,
};
use ra_ap_hir_def::nameres::block_def_map;
use ra_ap_hir_def::resolver::{HasResolver, ResolveValueResult, TypeNs, ValueNs};
use ra_ap_hir_expand::name::Name;

use super::{Lowering, TypePosition};
use crate::def::Def;
use crate::items::adt::adt_identity;
use crate::items::self_type;

/// How many expressions one constant may run, and how deep its calls may go.
const MAX_STEPS: u32 = 100_000;
const MAX_CALLS: u32 = 128;

#[derive(Clone)]
enum Value {
    Unit,
    Scalar(Scalar),
    /// An array or slice, or the bytes of a text.
    List(Rc<[Value]>),
}

/// Why an expression gives no value.
enum Exit {
    Break(Value),
    Continue,
    Return(Value),
    NotUnderstood,
}

type Outcome<T = Value> = Result<T, Exit>;

struct Interpreter<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    /// The innermost last.
    locals: Vec<(Name, Value)>,
    steps_left: &'l mut u32,
    depth: u32,
}

pub(super) fn evaluate(lowering: &mut Lowering<'_>, expr: ExprId) -> Option<Scalar> {
    Interpreter { lowering, locals: Vec::new(), steps_left: &mut { MAX_STEPS }, depth: 0 }.scalar(expr).ok()
}

fn understood<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or(Exit::NotUnderstood)
}

fn int(value: Option<impl TryInto<i128>>) -> Outcome {
    understood(value.and_then(|it| it.try_into().ok())).map(|it| Value::Scalar(Scalar::Int(it)))
}

fn truth(value: bool) -> Outcome {
    Ok(Value::Scalar(Scalar::Bool(value)))
}

fn bytes(text: &[u8]) -> Outcome {
    Ok(Value::List(text.iter().map(|&byte| Value::Scalar(Scalar::Int(byte.into()))).collect()))
}

impl Interpreter<'_, '_> {
    fn run(&mut self, expr: ExprId) -> Outcome {
        *self.steps_left = understood(self.steps_left.checked_sub(1))?;
        match &self.lowering.store[expr] {
            &Expr::Literal(Literal::Int(value, _)) => int(Some(value)),
            &Expr::Literal(Literal::Uint(value, _)) => int(Some(value as i128)),
            &Expr::Literal(Literal::Bool(value)) => truth(value),
            &Expr::Literal(Literal::Char(value)) => Ok(Value::Scalar(Scalar::Char(value))),
            Expr::Literal(Literal::String(text)) => bytes(text.as_str().as_bytes()),
            Expr::Literal(Literal::ByteString(text)) => bytes(text),
            Expr::Array(Array::ElementList { elements }) => self.all(elements).map(|it| Value::List(it.into())),
            Expr::Path(path) => self.named(path),
            // A constant can make one, but not call it.
            Expr::Closure { .. } => Ok(Value::Unit),
            &Expr::Const(inner) | &Expr::Ref { expr: inner, .. } => self.run(inner),
            // The block's resolver knows no parameters, and would find a module's constant of the same name.
            Expr::Block { id: Some(_), .. } if self.has_const_parameters() => Err(Exit::NotUnderstood),
            Expr::Block { id, statements, tail, label: None } => {
                let (db, outer) = (self.lowering.db, self.locals.len());
                let of_items = id.map(|id| block_def_map(db, id).root_module_id().resolver(db));
                let around = of_items.map(|inner| std::mem::replace(&mut self.lowering.resolver, inner));
                let value = self.block(statements, *tail);
                if let Some(around) = around {
                    self.lowering.resolver = around;
                }
                self.locals.truncate(outer);
                value
            }
            &Expr::If { condition, then_branch, else_branch } => match self.scalar(condition)? {
                Scalar::Bool(true) => self.run(then_branch),
                _ => else_branch.map_or(Ok(Value::Unit), |it| self.run(it)),
            },
            &Expr::Loop { body, .. } => loop {
                match self.run(body) {
                    Ok(_) | Err(Exit::Continue) => {}
                    Err(Exit::Break(value)) => break Ok(value),
                    Err(exit) => break Err(exit),
                }
            },
            &Expr::Break { expr, label: None } => Err(Exit::Break(expr.map_or(Ok(Value::Unit), |it| self.run(it))?)),
            Expr::Continue { label: None } => Err(Exit::Continue),
            &Expr::Return { expr: Some(value) } => Err(Exit::Return(self.run(value)?)),
            &Expr::UnaryOp { expr, op } => match (op, self.scalar(expr)?) {
                (UnaryOp::Neg, Scalar::Int(value)) => int(value.checked_neg()),
                (UnaryOp::Not, Scalar::Bool(value)) => truth(!value),
                _ => Err(Exit::NotUnderstood),
            },
            &Expr::BinaryOp { lhs, rhs, op: Some(op) } => self.binary(op, lhs, rhs),
            &Expr::Assignment { target, value } => match self.lowering.store[target] {
                Pat::Expr(place) => self.run(value).and_then(|value| self.assign(place, value)),
                Pat::Path(ref path) => self.run(value).and_then(|value| self.set(path, value)),
                _ => Err(Exit::NotUnderstood),
            },
            &Expr::Index { base, index } => match (self.run(base)?, self.number(index)?) {
                (Value::List(list), index) => {
                    understood(usize::try_from(index).ok().and_then(|it| list.get(it).cloned()))
                }
                _ => Err(Exit::NotUnderstood),
            },
            &Expr::Cast { expr, type_ref } => {
                let value = match self.lowering.discriminant(expr).map_or_else(|| self.scalar(expr), Ok)? {
                    Scalar::Int(value) => value,
                    Scalar::Bool(value) => value.into(),
                    Scalar::Char(value) => u32::from(value).into(),
                    Scalar::Unevaluated(_) => return Err(Exit::NotUnderstood),
                };
                let target = self.lowering.ty(type_ref);
                int(self.lowering.wrapped(value, target))
            }
            Expr::Call { callee, args } => match self.lowering.size_of_call(*callee) {
                Some(size) => int(Some(size)),
                None => self.call(understood(self.function(*callee))?, args),
            },
            Expr::MethodCall { receiver, method_name, args, .. } => self.method(*receiver, method_name.as_str(), args),
            _ => Err(Exit::NotUnderstood),
        }
    }

    fn has_const_parameters(&self) -> bool {
        self.lowering.db.generics(self.lowering.owner_id()).params.iter().any(|it| it.kind == ParamKind::Const)
    }

    fn all(&mut self, exprs: &[ExprId]) -> Outcome<Vec<Value>> {
        exprs.iter().map(|&expr| self.run(expr)).collect()
    }

    fn scalar(&mut self, expr: ExprId) -> Outcome<Scalar> {
        if let Value::Scalar(scalar) = self.run(expr)? { Ok(scalar) } else { Err(Exit::NotUnderstood) }
    }

    fn number(&mut self, expr: ExprId) -> Outcome<i128> {
        if let Scalar::Int(number) = self.scalar(expr)? { Ok(number) } else { Err(Exit::NotUnderstood) }
    }

    fn block(&mut self, statements: &[Statement], tail: Option<ExprId>) -> Outcome {
        for statement in statements {
            match *statement {
                Statement::Let { pat, initializer: Some(value), else_branch: None, .. } => {
                    let value = self.run(value)?;
                    self.bind(pat, value)?
                }
                Statement::Expr { expr, .. } => _ = self.run(expr)?,
                Statement::Item(_) => {}
                _ => return Err(Exit::NotUnderstood),
            }
        }
        tail.map_or(Ok(Value::Unit), |tail| self.run(tail))
    }

    fn bind(&mut self, pat: PatId, value: Value) -> Outcome<()> {
        let Pat::Bind { id, subpat: None } = self.lowering.store[pat] else { return Err(Exit::NotUnderstood) };
        self.locals.push((self.lowering.store[id].name.clone(), value));
        Ok(())
    }

    fn local(&mut self, path: &Path) -> Option<&mut Value> {
        let name = path.mod_path()?.as_ident()?;
        self.locals.iter_mut().rfind(|local| local.0 == *name).map(|local| &mut local.1)
    }

    fn set(&mut self, path: &Path, value: Value) -> Outcome {
        *understood(self.local(path))? = value;
        Ok(Value::Unit)
    }

    fn assign(&mut self, place: ExprId, value: Value) -> Outcome {
        if let Expr::Path(path) = &self.lowering.store[place] {
            self.set(path, value)
        } else {
            Err(Exit::NotUnderstood)
        }
    }

    fn named(&mut self, path: &Path) -> Outcome {
        if let Some(local) = self.local(path) {
            return Ok(local.clone());
        }
        let db = self.lowering.db;
        if let Some(ResolveValueResult::ValueNs(ValueNs::ConstId(constant))) = self.lowering.value_at(path)
            && db.declared_type(db.id(constant)).is_some_and(|ty| matches!(ty.kind(), Kind::Ref(_) | Kind::Array))
        {
            return self.enter(constant.into(), Vec::new());
        }
        understood(self.lowering.evaluate_path(path)).map(Value::Scalar)
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Outcome {
        match op {
            BinaryOp::LogicOp(op) => match self.scalar(left)? {
                Scalar::Bool(left) if left == (op == LogicOp::Or) => truth(left),
                _ => self.run(right),
            },
            BinaryOp::ArithOp(op) => int(arithmetic(op, self.number(left)?, self.number(right)?)),
            BinaryOp::CmpOp(CmpOp::Eq { negated }) => truth((self.scalar(left)? == self.scalar(right)?) != negated),
            BinaryOp::CmpOp(CmpOp::Ord { ordering, strict }) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                truth(if left == right { !strict } else { (left < right) == (ordering == Ordering::Less) })
            }
            BinaryOp::Assignment { op } => {
                let value = self.binary(BinaryOp::ArithOp(understood(op)?), left, right)?;
                self.assign(left, value)
            }
        }
    }

    /// A free function, or one of the only inherent impl that has its name.
    fn function(&self, callee: ExprId) -> Option<FunctionId> {
        let (db, Expr::Path(path)) = (self.lowering.db, &self.lowering.store[callee]) else { return None };
        let ty = match self.lowering.value_at(path)? {
            ResolveValueResult::ValueNs(ValueNs::FunctionId(function)) => return Some(function),
            ResolveValueResult::Partial(TypeNs::AdtId(adt), _) => adt_identity(db, db.id(adt)),
            ResolveValueResult::Partial(TypeNs::SelfType(impl_id), _) => self_type(db, impl_id),
            _ => return None,
        };
        let name = super::symbol(path.segments().last()?.name);
        let impls = db.inherent_impls(db.impl_scope(ty.def()?), Head::of(ty)?);
        let members = impls.iter().flat_map(|&it| db.members(it).to_vec());
        match Vec::from_iter(members.filter(|it| it.name == name && it.kind != MemberKind::Type))[..] {
            [only] if let Def::Fn(function) = db.def(only.def) => Some(function),
            _ => None,
        }
    }

    fn call(&mut self, function: FunctionId, args: &[ExprId]) -> Outcome {
        let args = self.all(args)?;
        self.enter(Def::Fn(function), args)
    }

    fn enter(&mut self, owner: Def, args: Vec<Value>) -> Outcome {
        let db = self.lowering.db;
        let body = Body::of(db, understood(owner.as_body_owner())?);
        if self.depth > MAX_CALLS || body.params.len() != args.len() || body.self_param.is_some() {
            return Err(Exit::NotUnderstood);
        }
        let lowering = &mut Lowering::new(db, owner.generic_owner(db), &body.store, TypePosition::Body);
        let mut inner =
            Interpreter { lowering, locals: Vec::new(), steps_left: self.steps_left, depth: self.depth + 1 };
        body.params.iter().zip(args).try_for_each(|(param, value)| inner.bind(param.user_written, value))?;
        match inner.run(body.root_expr()) {
            Ok(value) | Err(Exit::Return(value)) => Ok(value),
            Err(_) => Err(Exit::NotUnderstood),
        }
    }

    /// A constant can call only inherent methods, so on a number or a list the name tells which is meant.
    fn method(&mut self, receiver: ExprId, name: &str, args: &[ExprId]) -> Outcome {
        let number = match (self.run(receiver)?, name) {
            (Value::List(list), "len") => return int(Some(list.len())),
            (Value::List(list), "is_empty") => return truth(list.is_empty()),
            (list @ Value::List(_), "as_bytes" | "as_slice") => return Ok(list),
            (Value::Scalar(Scalar::Int(number @ 0..)), _) => number as u128,
            _ => return Err(Exit::NotUnderstood),
        };
        let argument = args.first().map(|&arg| self.number(arg)).transpose()?.and_then(|it| u128::try_from(it).ok());
        int(match (name, argument) {
            ("pow", Some(exponent)) => exponent.try_into().ok().and_then(|it| number.checked_pow(it)),
            ("div_ceil", Some(divisor @ 1..)) => Some(number.div_ceil(divisor)),
            ("next_multiple_of", Some(step)) => number.checked_next_multiple_of(step),
            ("next_power_of_two", None) => number.checked_next_power_of_two(),
            ("ilog10", None) => number.checked_ilog10().map(u128::from),
            ("count_ones", None) => Some(number.count_ones().into()),
            ("ilog2", None) => number.checked_ilog2().map(u128::from),
            _ => None,
        })
    }
}

fn arithmetic(op: ArithOp, left: i128, right: i128) -> Option<i128> {
    match op {
        ArithOp::Add => left.checked_add(right),
        ArithOp::Sub => left.checked_sub(right),
        ArithOp::Mul => left.checked_mul(right),
        ArithOp::Div => left.checked_div(right),
        ArithOp::Rem => left.checked_rem(right),
        ArithOp::Shl => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        ArithOp::Shr => left.checked_shr(right.try_into().ok()?),
        ArithOp::BitAnd => Some(left & right),
        ArithOp::BitOr => Some(left | right),
        ArithOp::BitXor => Some(left ^ right),
    }
}

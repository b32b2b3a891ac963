//! Expressions and statements.

use std::mem;

use opaque_solver::{IntTy, Kind, Mutability, Region, Ty};
use opaque_typeck::body::{Arm, BinaryOp, Expr, ExprId, Literal, Statement};
use ra_ap_hir_def::expr_store::path::Path;
use ra_ap_hir_def::hir::{self, ArithOp, AsmOperand, AsmOptions, CmpOp, LabelId, RecordSpread, UnaryOp};
use ra_ap_hir_def::lang_item::LangItemTarget;
use ra_ap_hir_def::nameres::block_def_map;
use ra_ap_hir_def::{BlockId, ModuleId};
use ra_ap_hir_expand::MacroCallId;
use ra_ap_syntax::{AstNode, SyntaxKind, ast};

use super::{BodyLowering, JumpTarget, unknown};
use crate::items::library::library;
use crate::items::scopes::scope;
use crate::types::{float, mutability, signed, symbol, unsigned};

impl BodyLowering<'_> {
    /// `lowered` is the id that the result will have.
    pub(super) fn lower_expr(&mut self, id: hir::ExprId, lowered: ExprId) -> Expr {
        if let Some(special) = self.macro_expr(id) {
            return special;
        }
        match &self.source[id] {
            hir::Expr::Missing => unknown("an expression is missing", Vec::new()),
            hir::Expr::Underscore => unknown("`_` is no expression", Vec::new()),
            hir::Expr::Literal(written) => Expr::Literal(literal(written)),
            hir::Expr::Path(path) => self.value_path(path, self.source.expr_path_hygiene(id)),
            hir::Expr::Call { callee, args } => {
                let callee = self.expr(*callee);
                let values = self.without_legacy_constants(callee, args);
                Expr::Call { callee, args: self.exprs(&values) }
            }
            hir::Expr::MethodCall { receiver, method_name, args, generic_args } => {
                let (receiver, args) = (self.expr(*receiver), self.exprs(args));
                Expr::MethodCall { receiver, method: self.member_name(method_name, generic_args.as_deref()), args }
            }
            hir::Expr::Field { expr, name } if name.is_missing() => {
                unknown("a field's name is missing", vec![self.expr(*expr)])
            }
            hir::Expr::Field { expr, name } => {
                Expr::Field { base: self.expr(*expr), name: symbol(name), scope: self.scope }
            }
            &hir::Expr::Index { base, index } => Expr::Index { base: self.expr(base), index: self.expr(index) },
            &hir::Expr::UnaryOp { expr, op: UnaryOp::Deref } => Expr::Deref(self.expr(expr)),
            &hir::Expr::UnaryOp { expr, op: UnaryOp::Not } => Expr::Not(self.expr(expr)),
            &hir::Expr::UnaryOp { expr, op: UnaryOp::Neg } => Expr::Neg(self.expr(expr)),
            &hir::Expr::BinaryOp { lhs, rhs, op } => binary(op, self.expr(lhs), self.expr(rhs)),
            &hir::Expr::Assignment { target, value } => match self.source[target] {
                hir::Pat::Expr(place) => Expr::Assign { target: self.expr(place), value: self.expr(value) },
                _ => Expr::Destructure { target: self.pat(target), value: self.expr(value) },
            },
            &hir::Expr::Ref { expr, rawness, mutability: written } => {
                Expr::Borrow { is_raw: rawness.is_raw(), mutability: mutability(written), place: self.expr(expr) }
            }
            &hir::Expr::Cast { expr, type_ref } => Expr::Cast { value: self.expr(expr), ty: self.types.ty(type_ref) },
            hir::Expr::Tuple { exprs } => Expr::Tuple(self.exprs(exprs)),
            hir::Expr::Array(hir::Array::ElementList { elements }) => Expr::Array(self.elements(elements)),
            &hir::Expr::Array(hir::Array::Repeat { initializer, repeat }) => {
                Expr::Repeat { value: self.expr(initializer), length: self.types.constant(repeat) }
            }
            hir::Expr::RecordLit { path, fields, spread } => Expr::Struct {
                path: self.variant_path(path),
                fields: fields.iter().map(|field| (symbol(&field.name), self.expr(field.expr))).collect(),
                base: if let RecordSpread::Expr(base) = *spread { Some(self.expr(base)) } else { None },
            },
            hir::Expr::Block { id: block, statements, tail, label } => {
                let target = JumpTarget { expr: lowered, label: *label, is_loop: false };
                self.with_jump_target(target, |this| this.block(*block, statements, *tail))
            }
            hir::Expr::Unsafe { id: block, statements, tail } => {
                let block = self.block(*block, statements, *tail);
                self.body.unsafe_blocks.push(lowered.0..self.body.exprs.len() as u32);
                block
            }
            &hir::Expr::Const(block) => {
                self.body.const_blocks.push(lowered);
                Expr::Block { statements: Vec::new(), tail: Some(self.expr(block)) }
            }
            &hir::Expr::If { condition, then_branch, else_branch } => Expr::If {
                condition: self.expr(condition),
                then: self.expr(then_branch),
                otherwise: self.optional(else_branch),
            },
            &hir::Expr::Let { pat, expr } => Expr::Let { value: self.expr(expr), pat: self.pat(pat) },
            hir::Expr::Match { expr, arms } => {
                if self.is_try_branch(*expr) {
                    self.body.try_matches.push(lowered);
                }
                Expr::Match { scrutinee: self.expr(*expr), arms: arms.iter().map(|arm| self.arm(arm)).collect() }
            }
            &hir::Expr::Loop { body, label, .. } => {
                let target = JumpTarget { expr: lowered, label, is_loop: true };
                Expr::Loop(self.with_jump_target(target, |this| this.expr(body)))
            }
            &hir::Expr::Break { expr, label } => match (self.jump_target(label), self.optional(expr)) {
                (Some(target), value) => Expr::Break { target, value },
                (None, value) => {
                    self.body.stray_jumps.push(lowered);
                    unknown("`break` is outside any loop", value.into_iter().collect())
                }
            },
            &hir::Expr::Continue { label } => match self.jump_target(label) {
                Some(target) => Expr::Continue { target },
                None => {
                    self.body.stray_jumps.push(lowered);
                    unknown("`continue` is outside any loop", Vec::new())
                }
            },
            &hir::Expr::Return { expr } => Expr::Return(self.optional(expr)),
            &hir::Expr::Become { expr } => Expr::Return(Some(self.expr(expr))),
            &hir::Expr::Await { expr } => Expr::Await(self.expr(expr)),
            hir::Expr::Closure { .. } => {
                let outer = mem::take(&mut self.jump_targets);
                let closure = self.closure(id);
                self.jump_targets = outer;
                self.body.closures.push(lowered.0..self.body.exprs.len() as u32);
                closure
            }
            hir::Expr::Yield { .. } => unknown("`yield` is not supported", self.operands(id)),
            hir::Expr::Yeet { .. } => unknown("`do yeet` is not supported", self.operands(id)),
            hir::Expr::OffsetOf(_) => Expr::Typed { ty: Kind::Int(IntTy::Usize).into(), operands: Vec::new() },
            hir::Expr::InlineAsm(asm) => {
                let diverges = asm.options.contains(AsmOptions::NORETURN) || asm.kind == hir::InlineAsmKind::NakedAsm;
                let operands = asm.operands.iter().flat_map(|(_, operand)| self.asm_operand(operand)).collect();
                Expr::Typed { ty: if diverges { Kind::Never } else { Kind::Tuple }.into(), operands }
            }
            hir::Expr::IncludeBytes => {
                let length = match self.included_length(id) {
                    Some(length) => Kind::Const(opaque_solver::Scalar::Int(length.into())).into(),
                    None => self.types.unknown("the file of `include_bytes!` was not found"),
                };
                let bytes = Ty::new(Kind::Array, [Kind::Int(IntTy::U8).into(), length]);
                Expr::Typed {
                    ty: Ty::reference(Region::Static.into(), bytes, Mutability::Shared),
                    operands: Vec::new(),
                }
            }
        }
    }

    pub(super) fn optional(&mut self, id: Option<hir::ExprId>) -> Option<ExprId> {
        id.map(|id| self.expr(id))
    }

    fn operands(&mut self, id: hir::ExprId) -> Vec<ExprId> {
        let mut children = Vec::new();
        self.source.walk_child_exprs_without_pats(id, |child| children.push(child));
        self.exprs(&children)
    }

    /// An output is assigned a value of any type.
    fn asm_operand(&mut self, operand: &AsmOperand) -> Vec<ExprId> {
        let (read, written) = match *operand {
            AsmOperand::In { expr, .. } | AsmOperand::InOut { expr, .. } => (Some(expr), None),
            AsmOperand::Const(expr) | AsmOperand::Label(expr) => (Some(expr), None),
            AsmOperand::Out { expr, .. } => (None, expr),
            AsmOperand::SplitInOut { in_expr, out_expr: None, .. } => (Some(in_expr), None),
            // rust-analyzer lowers the input a second time, in place of the output.
            AsmOperand::SplitInOut { in_expr, .. } => {
                let input = self.expr(in_expr);
                return vec![self.push_expr(unknown("an `asm!` operand with `=>` is not supported", vec![input]))];
            }
            AsmOperand::Sym(_) => (None, None),
        };
        let (read, written) = (self.optional(read), written.filter(|&it| self.source[it] != hir::Expr::Underscore));
        let assignment = self.optional(written).map(|target| {
            let value = self.push_expr(Expr::Typed { ty: Kind::Hole.into(), operands: Vec::new() });
            self.push_expr(Expr::Assign { target, value })
        });
        read.into_iter().chain(assignment).collect()
    }

    /// Whether this is the call of `Try::branch` that a `?` begins with.
    fn is_try_branch(&self, id: hir::ExprId) -> bool {
        let hir::Expr::Call { callee, .. } = self.source[id] else { return false };
        let hir::Expr::Path(Path::LangItem(LangItemTarget::FunctionId(function), _)) = self.source[callee] else {
            return false;
        };
        library(self.db).TryTraitBranch == Some(function)
    }

    fn arm(&mut self, arm: &hir::MatchArm) -> Arm {
        Arm { pat: self.pat(arm.pat), guard: self.optional(arm.guard), body: self.expr(arm.expr) }
    }

    fn block(&mut self, block: Option<BlockId>, written: &[hir::Statement], tail: Option<hir::ExprId>) -> Expr {
        let outer_scope = self.scope;
        if let Some(def_map) = block.map(|block| block_def_map(self.db, block)) {
            let items = &def_map[def_map.root].scope;
            if items.entries().next().is_some() || self.imports_a_trait(def_map.root) {
                self.scope = scope(self.db, def_map.root, self.types.site.owner);
            }
        }
        let mut statements: Vec<_> = written.iter().filter_map(|statement| self.statement(statement)).collect();
        if let Some(tail) = tail {
            self.stay_in_scope_of(tail);
        }
        let mut tail = self.optional(tail);
        if let Some(lost) = self.lost_statement_macros() {
            match tail {
                Some(_) => statements.push(Statement::Expr { expr: lost, has_semicolon: true }),
                None => tail = Some(lost),
            }
        }
        self.scope = outer_scope;
        Expr::Block { statements, tail }
    }

    /// A trait imported `as _` is not among a block's names.
    fn imports_a_trait(&self, block: ModuleId) -> bool {
        self.db.traits_in_scope(scope(self.db, block, self.types.site.owner)) != self.db.traits_in_scope(self.scope)
    }

    /// What `#[cfg]` removes from a macro's list, as in `vec![#[cfg(..)] a]`, leaves empty parentheses.
    fn elements(&mut self, written: &[hir::ExprId]) -> Vec<ExprId> {
        let is_removed = |id: hir::ExprId| {
            let is_macro = self.source_map.expr_syntax(id).is_ok_and(|it| it.value.kind() == SyntaxKind::MACRO_EXPR);
            self.source[id] == hir::Expr::Missing && !is_macro && !self.body.has_syntax_errors
        };
        let kept: Vec<_> = written.iter().copied().filter(|&id| !is_removed(id)).collect();
        self.exprs(&kept)
    }

    fn statement(&mut self, statement: &hir::Statement) -> Option<Statement> {
        if let &(hir::Statement::Let { initializer: Some(expr), .. } | hir::Statement::Expr { expr, .. }) = statement {
            self.stay_in_scope_of(expr);
        }
        match *statement {
            hir::Statement::Let { pat, type_ref, initializer, else_branch } => {
                let (value, otherwise) = (self.optional(initializer), self.optional(else_branch));
                let is_super = self.is_super_let(pat);
                let pat = self.pat(pat);
                self.body.super_lets.extend(is_super.then_some(pat));
                let site = mem::replace(&mut self.types.site.node, pat.into());
                let ty = type_ref.map(|ty| self.types.ty(ty));
                self.types.site.node = site;
                Some(Statement::Let { pat, ty, value, otherwise })
            }
            hir::Statement::Expr { expr, has_semi } => {
                Some(Statement::Expr { expr: self.expr(expr), has_semicolon: has_semi })
            }
            hir::Statement::Item(_) => None,
        }
    }

    /// Only std's macros can write one.
    fn is_super_let(&self, pat: hir::PatId) -> bool {
        let db = self.db;
        let is_std_macro = |call: MacroCallId| self.db.is_std(self.db.crate_id(call.loc(db).def.krate));
        let source =
            self.source_map.pat_syntax(pat).ok().filter(|it| it.file_id.macro_file().is_some_and(is_std_macro));
        let statement = source.and_then(|source| ast::LetStmt::cast(source.to_node(db).syntax().parent()?));
        statement.is_some_and(|statement| statement.super_token().is_some())
    }

    /// Until the block ends, so that each statement need not enter the scopes of all those before it.
    fn stay_in_scope_of(&mut self, expr: hir::ExprId) {
        if !matches!(self.source[expr], hir::Expr::Block { .. } | hir::Expr::Unsafe { .. }) {
            _ = self.types.resolver.update_to_inner_scope(self.db, self.owner, expr);
        }
    }

    fn with_jump_target<T>(&mut self, target: JumpTarget, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.jump_targets.push(target);
        let lowered = lower(self);
        self.jump_targets.pop();
        lowered
    }

    fn jump_target(&self, label: Option<LabelId>) -> Option<ExprId> {
        let is_meant = |target: &&JumpTarget| if label.is_some() { target.label == label } else { target.is_loop };
        self.jump_targets.iter().rfind(is_meant).map(|target| target.expr)
    }
}

pub(super) fn literal(written: &hir::Literal) -> Literal {
    match written {
        hir::Literal::String(_) => Literal::Str,
        hir::Literal::ByteString(bytes) => Literal::ByteStr { length: bytes.len() },
        hir::Literal::CString(_) => Literal::CStr,
        &hir::Literal::Char(value) => Literal::Char(value),
        &hir::Literal::Bool(value) => Literal::Bool(value),
        &hir::Literal::Int(value, suffix) => {
            Literal::Int(suffix.map(signed), value.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
        }
        &hir::Literal::Uint(value, suffix) => Literal::Int(suffix.map(unsigned), value.try_into().unwrap_or(i64::MAX)),
        hir::Literal::Float(_, suffix) => Literal::Float(suffix.map(float)),
    }
}

fn binary(op: Option<hir::BinaryOp>, left: ExprId, right: ExprId) -> Expr {
    match op {
        Some(hir::BinaryOp::LogicOp(op)) => Expr::Logical { is_and: op == hir::LogicOp::And, left, right },
        Some(hir::BinaryOp::ArithOp(op)) => Expr::Binary { op: arithmetic(op), left, right },
        Some(hir::BinaryOp::CmpOp(CmpOp::Eq { .. })) => Expr::Binary { op: BinaryOp::Equality, left, right },
        Some(hir::BinaryOp::CmpOp(CmpOp::Ord { .. })) => Expr::Binary { op: BinaryOp::Ordering, left, right },
        Some(hir::BinaryOp::Assignment { op: Some(op) }) => {
            Expr::CompoundAssign { op: arithmetic(op), target: left, value: right }
        }
        Some(hir::BinaryOp::Assignment { op: None }) => Expr::Assign { target: left, value: right },
        None => unknown("an operator is missing", vec![left, right]),
    }
}

fn arithmetic(op: ArithOp) -> BinaryOp {
    match op {
        ArithOp::Add => BinaryOp::Add,
        ArithOp::Sub => BinaryOp::Sub,
        ArithOp::Mul => BinaryOp::Mul,
        ArithOp::Div => BinaryOp::Div,
        ArithOp::Rem => BinaryOp::Rem,
        ArithOp::BitAnd => BinaryOp::BitAnd,
        ArithOp::BitOr => BinaryOp::BitOr,
        ArithOp::BitXor => BinaryOp::BitXor,
        ArithOp::Shl => BinaryOp::Shl,
        ArithOp::Shr => BinaryOp::Shr,
    }
}

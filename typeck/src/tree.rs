//! The typed tree that checking a body builds: methods are resolved and every adjustment is written out.
//! Capture analysis walks it, and then it is lowered to the MIR.

use std::ops::{Index, IndexMut};

use opaque_solver::{Args, ClosureKind, DefId, Kind, Mutability, Node, Scalar, Ty};

use crate::body::{ExprId, LocalId};
use crate::place::{Place, Projection};

#[derive(Default)]
pub(crate) struct Tree {
    pub exprs: Vec<TypedExpr>,
    pub pats: Vec<TypedPat>,
    pub locals: Vec<Ty>,
    pub params: Vec<PatRef>,
    pub root: ExprRef,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ExprRef(pub u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct PatRef(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct TypedExpr {
    pub kind: ExprKind,
    pub ty: Ty,
    /// The expression that this is, or adjusts.
    pub origin: ExprId,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// A value that borrows from nothing, made from these operands: a literal, a numeric cast, something unknown.
    Plain(Vec<ExprRef>),
    Item(ItemUse),
    Static(DefId),
    Local(LocalId),
    Field {
        base: ExprRef,
        index: usize,
    },
    /// Of a reference, raw pointer or `Box`.
    Deref(ExprRef),
    /// Through `Deref` or `DerefMut`, as the use of the place decides.
    OverloadedDeref(ExprRef),
    Index {
        base: ExprRef,
        index: ExprRef,
        is_overloaded: bool,
    },
    Borrow {
        mutability: Mutability,
        place: ExprRef,
    },
    Call {
        callee: ExprRef,
        args: Vec<ExprRef>,
        via: CallVia,
    },
    Operator {
        trait_def: DefId,
        form: OperatorForm,
        operands: Vec<ExprRef>,
    },
    Convert {
        how: Conversion,
        value: ExprRef,
    },
    /// A value whose type the user wrote, with holes.
    Ascribe {
        written: Ty,
        value: ExprRef,
    },
    Assign {
        target: ExprRef,
        value: ExprRef,
    },
    /// A tuple, array, struct or variant. Each field has its index.
    Aggregate {
        variant: usize,
        fields: Vec<(usize, ExprRef)>,
        base: Option<ExprRef>,
    },
    Block {
        statements: Vec<TypedStatement>,
        tail: Option<ExprRef>,
    },
    If {
        condition: ExprRef,
        then: ExprRef,
        otherwise: Option<ExprRef>,
    },
    Logical {
        is_and: bool,
        left: ExprRef,
        right: ExprRef,
    },
    /// `let` in a condition, or a destructuring assignment.
    Let {
        pat: PatRef,
        value: ExprRef,
    },
    Match {
        scrutinee: ExprRef,
        arms: Vec<TypedArm>,
    },
    Loop(ExprRef),
    Break {
        target: ExprId,
        value: Option<ExprRef>,
    },
    Continue {
        target: ExprId,
    },
    Return(Option<ExprRef>),
    /// A closure, async closure or async block. `captured` is filled in by capture analysis.
    Closure {
        is_move: bool,
        params: Vec<PatRef>,
        body: ExprRef,
        captured: Vec<CapturedPlace>,
    },
    /// The operand is already the future.
    Await(ExprRef),
}

/// A function, constructor or constant.
#[derive(Clone, Copy, Debug)]
pub struct ItemUse {
    pub def: DefId,
    pub args: Args,
    /// The arguments as the user wrote them, with holes: the region pass needs their lifetimes.
    pub written_args: Args,
    /// For `Type::name` in an inherent impl, the type as written.
    pub written_self: Option<Ty>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum CallVia {
    /// The callee is a function, fn pointer or closure.
    Signature,
    Trait {
        def: DefId,
        kind: ClosureKind,
        output: DefId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorForm {
    ByValue,
    /// Borrows both operands.
    Comparison,
    /// Borrows the left operand mutably.
    Assignment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    FromNever,
    Unsize,
    ToFnPtr,
    /// `*mut T` to `*const T`.
    Pointer,
}

#[derive(Clone, Debug)]
pub(crate) enum TypedStatement {
    Let { pat: PatRef, written: Option<Ty>, value: Option<ExprRef>, otherwise: Option<ExprRef> },
    Expr(ExprRef),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TypedArm {
    pub pat: PatRef,
    pub guard: Option<ExprRef>,
    pub body: ExprRef,
}

#[derive(Clone, Debug)]
pub(crate) struct TypedPat {
    pub kind: PatKind,
    /// The type of the place matched.
    pub ty: Ty,
    pub origin: Node,
}

#[derive(Clone, Debug)]
pub(crate) enum PatKind {
    Wildcard,
    /// Reads the place and binds nothing: a literal, range or constant.
    Test,
    Binding {
        local: LocalId,
        by_ref: Option<Mutability>,
        subpattern: Option<PatRef>,
    },
    Deref(PatRef),
    /// `is_refutable`: one of several variants, so the discriminant is read.
    Fields {
        variant: usize,
        is_refutable: bool,
        fields: Vec<(usize, PatRef)>,
    },
    Slice {
        elements: Vec<PatRef>,
        /// How many of them stand before the `..`.
        prefix: usize,
        rest: Option<PatRef>,
    },
    /// Each applies to the same place.
    Or(Vec<PatRef>),
    Assign(ExprRef),
}

#[derive(Clone, Debug)]
pub(crate) struct CapturedPlace {
    pub place: Place<LocalId>,
    pub mode: crate::CaptureMode,
    pub origin: ExprId,
}

impl Tree {
    pub fn add(&mut self, kind: ExprKind, ty: Ty, origin: ExprId) -> ExprRef {
        self.exprs.push(TypedExpr { kind, ty, origin });
        ExprRef(self.exprs.len() as u32 - 1)
    }

    pub fn add_pat(&mut self, kind: PatKind, ty: Ty, origin: Node) -> PatRef {
        self.pats.push(TypedPat { kind, ty, origin });
        PatRef(self.pats.len() as u32 - 1)
    }

    /// Adjusts an expression where it stands, so that whatever refers to it gets the adjusted one.
    pub fn wrap(&mut self, expr: ExprRef, ty: Ty, kind: impl FnOnce(ExprRef) -> ExprKind) {
        let inner = ExprRef(self.exprs.len() as u32);
        let outer = TypedExpr { kind: kind(inner), ty, origin: self[expr].origin };
        let moved = std::mem::replace(&mut self[expr], outer);
        self.exprs.push(moved);
    }

    /// Whether the expressions from `first_expr` on name a local that no pattern from `first_pat` on binds.
    pub fn names_outer_local(&self, first_expr: usize, first_pat: usize) -> bool {
        let bound_by = |pat: &TypedPat| if let PatKind::Binding { local, .. } = pat.kind { Some(local) } else { None };
        let bound: rustc_hash::FxHashSet<LocalId> = self.pats[first_pat..].iter().filter_map(bound_by).collect();
        self.exprs[first_expr..].iter().any(|expr| matches!(expr.kind, ExprKind::Local(it) if !bound.contains(&it)))
    }

    pub fn is_branching(&self, expr: ExprRef) -> bool {
        matches!(
            self[expr].kind,
            ExprKind::Block { .. } | ExprKind::If { .. } | ExprKind::Match { .. } | ExprKind::Loop(_)
        )
    }

    pub fn is_place(&self, expr: ExprRef) -> bool {
        use ExprKind::*;
        matches!(self[expr].kind, Static(_) | Local(_) | Field { .. } | Deref(_) | OverloadedDeref(_) | Index { .. })
    }

    /// The patterns right inside `pat`, each with the projection to its place if that is not the same.
    pub fn subpatterns(&self, pat: PatRef) -> Vec<(Option<Projection>, PatRef)> {
        match &self[pat].kind {
            PatKind::Wildcard | PatKind::Test | PatKind::Assign(_) => Vec::new(),
            PatKind::Binding { subpattern, .. } => subpattern.iter().map(|&inner| (None, inner)).collect(),
            PatKind::Deref(inner) => vec![(Some(Projection::Deref), *inner)],
            &PatKind::Fields { variant, is_refutable, ref fields } => {
                let to = |field| {
                    if is_refutable { Projection::VariantField { variant, field } } else { Projection::Field(field) }
                };
                fields.iter().map(|&(field, inner)| (Some(to(field)), inner)).collect()
            }
            PatKind::Slice { elements, prefix, rest } => {
                // A slice counts as so long that its two ends never meet.
                let length = match self[pat].ty.args().get(1).map(|length| length.kind()) {
                    Some(Kind::Const(Scalar::Int(length))) => length as usize,
                    _ => usize::MAX,
                };
                let skipped = length.saturating_sub(elements.len());
                let element = |at: usize| Projection::Element(if at < *prefix { at } else { at + skipped });
                let elements = elements.iter().enumerate().map(|(at, &inner)| (Some(element(at)), inner));
                elements.chain(rest.map(|inner| (Some(Projection::Subslice), inner))).collect()
            }
            PatKind::Or(alternatives) => alternatives.iter().map(|&inner| (None, inner)).collect(),
        }
    }

    /// Whether `test` holds of `pat` or of a pattern inside it.
    pub fn any_pat(&self, pat: PatRef, test: &impl Fn(&PatKind) -> bool) -> bool {
        test(&self[pat].kind) || self.subpatterns(pat).into_iter().any(|(_, inner)| self.any_pat(inner, test))
    }

    /// How the patterns need the place that they match, should it be behind `Deref` or `Index`.
    pub fn access_of(&self, mut pats: impl Iterator<Item = PatRef>) -> Mutability {
        let is_mutable = |kind: &PatKind| matches!(kind, PatKind::Binding { by_ref: Some(Mutability::Mut), .. });
        if pats.any(|pat| self.any_pat(pat, &is_mutable)) { Mutability::Mut } else { Mutability::Shared }
    }
}

impl Index<ExprRef> for Tree {
    type Output = TypedExpr;

    fn index(&self, expr: ExprRef) -> &TypedExpr {
        &self.exprs[expr.0 as usize]
    }
}

impl IndexMut<ExprRef> for Tree {
    fn index_mut(&mut self, expr: ExprRef) -> &mut TypedExpr {
        &mut self.exprs[expr.0 as usize]
    }
}

impl Index<PatRef> for Tree {
    type Output = TypedPat;

    fn index(&self, pat: PatRef) -> &TypedPat {
        &self.pats[pat.0 as usize]
    }
}

impl Index<LocalId> for Tree {
    type Output = Ty;

    fn index(&self, local: LocalId) -> &Ty {
        &self.locals[local.0 as usize]
    }
}

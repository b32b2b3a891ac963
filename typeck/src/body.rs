//! A body with its names resolved and its macros expanded. It holds no positions, so an edit elsewhere leaves it equal.
//!
//! `for`, `while`, `?`, ranges and `format_args!` arrive desugared. In the types written here, `_` and omitted
//! arguments are [`Kind::Hole`](opaque_solver::Kind::Hole), and elided lifetimes are erased.

use std::ops::{Index, Range};

use opaque_solver::{Args, DefId, FloatTy, IntTy, Mutability, Node, Symbol, Ty};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    /// One for each input of the signature, `self` included.
    pub params: Vec<PatId>,
    /// For an `async fn`, an [`Expr::Async`] around its block.
    pub root: ExprId,
    pub exprs: Vec<Expr>,
    pub pats: Vec<Pat>,
    /// The name of each local.
    pub locals: Vec<Symbol>,
    /// Whether the parser had to recover. Nothing in a half-typed body is reported as an error.
    pub has_syntax_errors: bool,
    /// Such a macro may declare or import anything, so what is missing from the body is no sure error.
    pub has_unexpanded_macros: bool,
    /// The edition of each block and `if` that a macro wrote, in order. It decides how long their temporaries live.
    pub editions: Vec<(ExprId, u16)>,
    /// The patterns of the `super let`s, which outlive their block. `pin!` writes one.
    pub super_lets: Vec<PatId>,
    pub const_blocks: Vec<ExprId>,
    /// For each `unsafe` block, the ids of the expressions in it.
    pub unsafe_blocks: Vec<Range<u32>>,
    /// The same for each closure and async block.
    pub closures: Vec<Range<u32>>,
    /// The unknown expressions that are a `break` or `continue` with nothing to leave.
    pub stray_jumps: Vec<ExprId>,
    /// The matches that stand for a `?`.
    pub try_matches: Vec<ExprId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExprId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PatId(pub u32);

/// The alternatives of an or-pattern share their locals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

/// A module or block: it decides which traits are in scope and what is visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// Unresolved, unsupported or missing. `operands` are what it may use, such as the locals that an unexpanded
    /// macro names: what is not yet inferred of them becomes unknown too.
    Unknown {
        reason: Symbol,
        operands: Vec<ExprId>,
    },
    /// A built-in macro with a fixed type, such as `offset_of!` or `asm!`.
    Typed {
        ty: Ty,
        operands: Vec<ExprId>,
    },
    Literal(Literal),
    Local(LocalId),
    Path(Path),
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    MethodCall {
        receiver: ExprId,
        method: MemberName,
        args: Vec<ExprId>,
    },
    Field {
        base: ExprId,
        name: Symbol,
        scope: ScopeId,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Deref(ExprId),
    Not(ExprId),
    Neg(ExprId),
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `&&` or `||`.
    Logical {
        is_and: bool,
        left: ExprId,
        right: ExprId,
    },
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `(a, b) = value` or `_ = value`. The pattern's leaves are [`Pat::Place`].
    Destructure {
        target: PatId,
        value: ExprId,
    },
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    Borrow {
        is_raw: bool,
        mutability: Mutability,
        place: ExprId,
    },
    Cast {
        value: ExprId,
        ty: Ty,
    },
    Tuple(Vec<ExprId>),
    Array(Vec<ExprId>),
    Repeat {
        value: ExprId,
        length: Ty,
    },
    Struct {
        path: VariantPath,
        fields: Vec<(Symbol, ExprId)>,
        base: Option<ExprId>,
    },
    /// Plain, labelled, `unsafe` or `const`.
    Block {
        statements: Vec<Statement>,
        tail: Option<ExprId>,
    },
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    /// `let` in a condition.
    Let {
        pat: PatId,
        value: ExprId,
    },
    Match {
        scrutinee: ExprId,
        arms: Vec<Arm>,
    },
    Loop(ExprId),
    /// `target` is the loop or labelled block.
    Break {
        target: ExprId,
        value: Option<ExprId>,
    },
    Continue {
        target: ExprId,
    },
    Return(Option<ExprId>),
    Closure(Closure),
    Async {
        is_move: bool,
        body: ExprId,
    },
    Await(ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Closure {
    pub is_move: bool,
    /// For an async closure, `body` is as written, with no [`Expr::Async`] around it.
    pub is_async: bool,
    pub params: Vec<PatId>,
    /// The annotations, as a fn pointer with a hole for each missing one. Lifetimes elided in the parameters, and
    /// those of a `for<..>`, are bound by it.
    pub signature: Ty,
    pub body: ExprId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Let { pat: PatId, ty: Option<Ty>, value: Option<ExprId>, otherwise: Option<ExprId> },
    Expr { expr: ExprId, has_semicolon: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arm {
    pub pat: PatId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Bool(bool),
    Char(char),
    Str,
    CStr,
    ByteStr {
        length: usize,
    },
    /// With its suffix, and the `i64` that is nearest to its value. A byte literal is `u8`.
    Int(Option<IntTy>, i64),
    Float(Option<FloatTy>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    /// `==` or `!=`.
    Equality,
    /// `<`, `<=`, `>` or `>=`.
    Ordering,
}

/// A path in the value namespace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Path {
    /// A function, constant or static, also as `Trait::name` or `<T as Trait>::name`, with one argument for each
    /// early-bound parameter, the trait's included.
    Item { def: DefId, args: Args },
    /// A tuple or unit struct or variant.
    Constructor(VariantPath),
    /// `Type::name`: a variant or member, found once the type is known.
    Member { self_ty: Ty, name: MemberName },
    /// A const parameter, with its type.
    ConstParam(Ty),
}

/// A struct or union (also through an alias or `Self`), or with `variant` an enum's variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariantPath {
    pub ty: Ty,
    pub variant: Option<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberName {
    pub name: Symbol,
    /// The turbofish, as written.
    pub args: Args,
    pub scope: ScopeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pat {
    /// Unresolved, unsupported or missing. The locals in `parts` are unknown.
    Unknown {
        reason: Symbol,
        parts: Vec<PatId>,
    },
    Wildcard,
    Binding {
        local: LocalId,
        by_ref: Option<Mutability>,
        is_mut: bool,
        subpattern: Option<PatId>,
    },
    /// A literal, possibly negated, or a path to a constant or to a unit struct or variant.
    Value(ExprId),
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
    },
    Tuple(Positional),
    TupleStruct {
        path: VariantPath,
        fields: Positional,
    },
    Struct {
        path: VariantPath,
        fields: Vec<(Symbol, PatId)>,
        has_rest: bool,
    },
    /// `rest` is a wildcard for a bare `..`, and a binding for `name @ ..`.
    Slice {
        prefix: Vec<PatId>,
        rest: Option<PatId>,
        suffix: Vec<PatId>,
    },
    Ref {
        mutability: Mutability,
        inner: PatId,
    },
    Or(Vec<PatId>),
    /// The place assigned to, in an [`Expr::Destructure`].
    Place(ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Positional {
    pub pats: Vec<PatId>,
    /// How many patterns stand before the `..`.
    pub rest_at: Option<usize>,
}

impl Body {
    /// The expression that gives a block its value, or `expr` itself.
    pub fn tail_of(&self, expr: ExprId) -> ExprId {
        match self[expr] {
            Expr::Block { tail: Some(tail), .. } => self.tail_of(tail),
            _ => expr,
        }
    }
}

impl Index<ExprId> for Body {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<PatId> for Body {
    type Output = Pat;

    fn index(&self, id: PatId) -> &Pat {
        &self.pats[id.0 as usize]
    }
}

impl From<ExprId> for Node {
    fn from(id: ExprId) -> Node {
        Node::Expr(id.0)
    }
}

impl From<PatId> for Node {
    fn from(id: PatId) -> Node {
        Node::Pat(id.0)
    }
}

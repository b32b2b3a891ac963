//! Annotations that settle an ambiguity: `let all = ..` becomes `let all: Vec<_> = ..`, and `sum()` becomes
//! `sum::<u32>()`.

use std::sync::Arc;

use opaque_insight::items::opaques_in;
use opaque_insight::print::{self, phrase};
use opaque_insight::terms::{gap_in, written_parts};
use opaque_insight::{Solver, hidden, spans};
use opaque_solver::{Args, DefId, Flags, Kind, Node, ParamKind, PredicateKind, Ty};
use opaque_typeck::body::{Expr, ExprId, Path};
use opaque_typeck::{CheckedBody, Problem};
use ra_ap_syntax::{AstNode, ast};
use rustc_hash::FxHashSet;

use crate::candidate::{Alternatives, Candidate};
use crate::context::{Body, Context};
use crate::syntax::{Edits, make};

/// How many annotations are tried for one problem. Each costs a check of the body.
const TRIALS: usize = 40;
/// How many of the expressions nearest to the problem are considered for each kind of annotation.
const PLACES: usize = 3;

#[derive(Clone, Copy)]
enum Annotation {
    /// The type of a value: `let x: T = value`, or `identity::<T>(value)`.
    Value(ExprId, Ty),
    /// The generic arguments of a path or method call: `::<T, _>`.
    Turbofish(ExprId, Args),
}

struct Search<'s, 'a, 'db> {
    cx: &'s Context<'a, 'db>,
    owner: DefId,
    body: &'s Body<'a, 'db>,
    /// By the old solver, which knows more in the bodies that only the next one finds ambiguous.
    known: Arc<CheckedBody>,
    /// The expressions that the user wrote, nearest to the problem first.
    places: Vec<ExprId>,
}

pub(super) fn annotations(body: &Body<'_, '_>, problem: &Problem) -> Alternatives {
    let (cx, owner) = (body.cx, body.owner);
    let Some(here) = spans::of_problem(cx, problem).map(|span| span.range) else { return Vec::new() };
    let distance = |id: ExprId| {
        let range = body.written(id)?.range;
        Some((range.start.abs_diff(here.start) + range.end.abs_diff(here.end), id.0))
    };
    let can_be_annotated = |&id: &ExprId| body.is_call(id) || matches!(body.body[id], Expr::Path(_));
    let mut places: Vec<_> = body.exprs().filter(can_be_annotated).filter_map(distance).collect();
    places.sort_unstable();
    let places = places.into_iter().map(|(_, id)| ExprId(id)).collect();
    let known = cx.engine_of(Solver::Old, owner).checked_body(owner);
    let search = Search { cx, owner, body, known, places };

    let inferred = search.hidden_types().chain(search.inferred_arguments()).filter_map(|it| search.candidate(it));
    let guessed =
        search.guesses().filter_map(|it| Some(search.candidate(it)?.guessed_if(true, "nothing decides this type")));
    inferred.chain(guessed).take(TRIALS).collect()
}

/// Leaves to inference what cannot be written: closures, opaques and lifetimes.
pub(super) fn with_holes(cx: &Context<'_, '_>, ty: Ty) -> Ty {
    const LARGEST: u32 = 200;
    match ty.kind() {
        Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_) | Kind::FnDef(_) => Kind::Hole.into(),
        _ if cx.as_opaque(ty).is_some() || ty.size() > LARGEST => Kind::Hole.into(),
        _ => ty.erase_regions().map_args(|arg| with_holes(cx, arg)),
    }
}

pub(super) fn add_type(edits: &mut Edits<'_>, pattern: &ast::Pat, ty: &str) -> Option<()> {
    edits.insert_after(pattern.syntax(), [make::token(":"), make::space(" "), make::element(&make::ty(ty, &[])?)]);
    Some(())
}

/// Gives the name that it follows. `None` if there is one already.
pub(super) fn add_turbofish(edits: &mut Edits<'_>, expr: &ast::Expr, turbofish: &str) -> Option<ast::NameRef> {
    let name =
        last_name(expr).filter(|name| name.syntax().next_sibling().and_then(ast::GenericArgList::cast).is_none())?;
    edits.insert_after(name.syntax(), [make::element(&make::generic_args(turbofish)?)]);
    Some(name)
}

/// That of a method, of a path, or of the path that is called.
pub(super) fn last_name(expr: &ast::Expr) -> Option<ast::NameRef> {
    match expr {
        ast::Expr::MethodCallExpr(call) => call.name_ref(),
        ast::Expr::CallExpr(call) => last_name(&call.expr()?),
        ast::Expr::PathExpr(path) => path.path()?.segment()?.name_ref(),
        _ => None,
    }
}

impl Search<'_, '_, '_> {
    fn ty(&self, id: ExprId) -> Option<Ty> {
        self.known.types.get(&id.into()).copied()
    }

    /// A call that gives an opaque of this body, with the hidden type spelled out.
    fn hidden_types(&self) -> impl Iterator<Item = Annotation> {
        let definable = self.cx.engine(self.owner).definable(self.owner);
        let annotation = move |&id: &ExprId| {
            let ty = self.ty(id).filter(|_| !matches!(self.body.body[id], Expr::Path(_)))?;
            let is_ours = opaques_in(self.cx, ty).iter().any(|it| it.def().is_some_and(|def| definable.contains(&def)));
            is_ours.then(|| {
                Annotation::Value(id, with_holes(self.cx, hidden::unveil(self.cx, ty, self.owner, Solver::Old, 1)))
            })
        };
        self.places.iter().filter_map(annotation).take(PLACES)
    }

    /// A function's generic arguments, as the old solver inferred them.
    fn inferred_arguments(&self) -> impl Iterator<Item = Annotation> {
        let annotation = |&id: &ExprId| {
            let Expr::Path(Path::Item { def, .. }) = self.body.body[id] else { return None };
            let inferred = self.ty(id).filter(|ty| ty.kind() == Kind::FnDef(def))?.args();
            let args: Args = self.writable(def).map(|index| with_holes(self.cx, inferred[index])).collect();
            args.iter().any(|arg| arg.kind() != Kind::Hole).then_some(Annotation::Turbofish(id, args))
        };
        self.places.iter().filter_map(annotation).take(PLACES)
    }

    /// Where no solver knows the type, each likely one for each generic parameter.
    fn guesses(&self) -> impl Iterator<Item = Annotation> {
        let is_open = |&&id: &&ExprId| self.ty(id).is_none_or(|ty| gap_in(ty).is_some() || ty.has(Flags::OPAQUE));
        let generic_items = self.places.iter().filter(is_open).filter_map(|&id| Some((id, self.generic_item(id)?)));
        generic_items.take(PLACES).flat_map(move |(id, def)| {
            let params: Vec<usize> = self.writable(def).collect();
            params.clone().into_iter().rev().flat_map(move |guessed| {
                let params = params.clone();
                self.likely_types(def, guessed).map(move |ty| {
                    let args = params.iter().map(|&index| if index == guessed { ty } else { Kind::Hole.into() });
                    Annotation::Turbofish(id, args.collect())
                })
            })
        })
    }

    /// The item whose generic arguments a turbofish here would give.
    fn generic_item(&self, id: ExprId) -> Option<DefId> {
        let def = match &self.body.body[id] {
            Expr::Path(Path::Item { def, .. }) => *def,
            Expr::Path(Path::Constructor(path)) => path.ty.def()?,
            _ => *self.known.methods.get(&id)?,
        };
        self.writable(def).next().map(|_| def)
    }

    /// The indices of the parameters that a turbofish lists.
    fn writable(&self, def: DefId) -> impl Iterator<Item = usize> + use<> {
        let generics = self.cx.program.generics(def);
        let own = generics.parent_count..generics.params.len();
        own.filter(move |&index| matches!(generics.params[index].kind, ParamKind::Type | ParamKind::Const))
    }

    /// `()`, the containers in scope that meet the parameter's bounds, and the plain types that the body deals with.
    fn likely_types(&self, def: DefId, param: usize) -> impl Iterator<Item = Ty> + use<> {
        let (cx, program) = (self.cx, self.cx.program);
        let param = program.generics(def).identity()[param];
        let mut containers = Vec::new();
        for bound in program.predicates(def).iter().filter(|bound| bound.args.first() == Some(&param)) {
            let PredicateKind::Trait(trait_def) = bound.kind else { continue };
            let impls = program.trait_impls(program.impl_scope(self.owner), trait_def, None);
            containers.extend(impls.iter().map(|&def| program.impl_header(def).args[0]).filter_map(|ty| {
                let Kind::Adt(adt) = ty.kind() else { return None };
                let is_in_scope = !cx.source.path_from(adt, self.owner)?.contains("::");
                let is_over_its_items = ty.args().first().is_some_and(|item| matches!(item.kind(), Kind::Param(_)));
                (is_in_scope && is_over_its_items).then(|| ty.map_args(|_| Kind::Hole.into()))
            }));
        }
        let mut nodes: Vec<(&Node, &Ty)> = self.known.types.iter().collect();
        nodes.sort_by_key(|(node, _)| **node);
        let is_plain = |ty: &Ty| {
            ty.args().is_empty() && matches!(ty.kind(), Kind::Adt(_) | Kind::Int(_) | Kind::Float(_) | Kind::Param(_))
        };
        let plain: Vec<Ty> = nodes.into_iter().flat_map(|(_, &ty)| written_parts(ty)).filter(is_plain).collect();
        let mut seen = FxHashSet::default();
        [Ty::unit()].into_iter().chain(containers).chain(plain).filter(move |&ty| seen.insert(ty))
    }

    fn candidate(&self, annotation: Annotation) -> Option<Candidate> {
        let (cx, owner, mut edits) = (self.cx, self.owner, Edits::default());
        match annotation {
            Annotation::Value(id, ty) => {
                let code = print::code(cx, ty, owner).filter(|_| ty.kind() != Kind::Hole)?;
                match self.body.untyped_let(id) {
                    Some(pattern) => add_type(&mut edits, &pattern, &code)?,
                    None => edits.wrap(&self.body.expr(id)?, cx.typed_as(&code, owner)),
                }
                cx.candidate(format!("annotate the type `{}`", phrase(cx, ty)), edits)
            }
            Annotation::Turbofish(id, args) => {
                let args: Vec<String> =
                    args.into_iter().map(|arg| print::code(cx, arg, owner)).collect::<Option<_>>()?;
                let turbofish = format!("::<{}>", args.join(", "));
                let name = add_turbofish(&mut edits, &self.body.expr(id)?, &turbofish)?;
                cx.candidate(format!("annotate as `{name}{turbofish}`"), edits)
            }
        }
    }
}

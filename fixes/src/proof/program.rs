//! A body's MIR, with all that its ids stand for. The ids themselves mean nothing once the text has changed.

use std::sync::Arc;

use opaque_insight::body_view::BodyView;
use opaque_insight::items::container;
use opaque_insight::{Analysis, print};
use opaque_solver::{DefId, Flags, ItemKind, Kind, Lang, Ty};
use opaque_typeck::body::Expr;
use opaque_typeck::mir::{
    Body, Callee, Destructors, Liveness, Local, Mir, Operand, Place, Point, Projection, Rvalue, StatementKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{self, Step};
use crate::library::{self, Destructor};

#[derive(Default)]
pub(crate) struct Program {
    /// Empty for a body with an unknown type, and for one with no opaque or future in it.
    pub(super) mir: Arc<Mir>,
    pub(super) outline: Vec<Step>,
    destructors: FxHashMap<Ty, Destructor>,
    /// The steps into a value that leave nothing of it behind, when what they lead to is moved out.
    sole_parts: FxHashSet<(Ty, Projection)>,
    paths: FxHashMap<DefId, String>,
    /// For each graph, the statements that compute a value.
    operations: Vec<FxHashMap<Point, Operation>>,
    /// For each graph.
    liveness: Vec<Liveness>,
}

pub(super) struct Operation {
    /// What tells it from others: a function's path, or a literal.
    pub key: String,
    /// As a message calls it.
    pub name: String,
    pub kind: OperationKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OperationKind {
    /// Its result follows from its operands, and nothing can tell when it was computed.
    Pure,
    /// Its result is its operand, behind another pointer or type.
    Identity,
    /// `mem::drop`
    Drop,
    /// It makes a value that has a destructor, and runs no code: a constructor, or an `async fn`.
    Inert,
    /// It clones a shared pointer.
    Shares,
    Call,
}

impl Program {
    pub(crate) fn of(cx: &Analysis<'_>, item: DefId) -> Program {
        let Some(view) = BodyView::of(cx, item) else { return Program::default() };
        let (engine, program) = (cx.engine(item), Program { outline: outline::of(&view), ..Program::default() });
        let mir = engine.mir(item);
        if mir.bodies.iter().any(|graph| graph.gap.is_some() || graph.locals.iter().any(|it| it.ty.has(Flags::UNKNOWN)))
        {
            return program;
        }
        let mut reader = Reader { view: &view, destructors: Destructors::revealing(&engine, item), program };
        mir.bodies.iter().for_each(|graph| reader.graph(graph));
        Program { mir, ..reader.program }
    }

    pub(super) fn has_mir(&self) -> bool {
        !self.mir.bodies.is_empty()
    }

    pub(super) fn destructor(&self, ty: Ty) -> Destructor {
        self.destructors[&ty]
    }

    pub(super) fn is_sole_part(&self, whole: Ty, step: Projection) -> bool {
        step == Projection::Deref || self.sole_parts.contains(&(whole, step))
    }

    pub(super) fn path(&self, def: DefId) -> &str {
        &self.paths[&def]
    }

    pub(super) fn is_live(&self, graph: usize, local: Local, point: Point) -> bool {
        self.liveness[graph].is_live(local, point)
    }

    pub(super) fn operation(&self, graph: usize, point: Point) -> Option<&Operation> {
        self.operations[graph].get(&point)
    }
}

struct Reader<'r, 'a, 'db> {
    view: &'r BodyView<'a, 'db>,
    destructors: Destructors<'r>,
    program: Program,
}

impl Reader<'_, '_, '_> {
    fn graph(&mut self, graph: &Body) {
        graph.locals.iter().for_each(|local| _ = self.destructor(local.ty));
        let mut operations = FxHashMap::default();
        for point in graph.points() {
            graph[point].kind.accesses(|place, _| self.place(graph, place));
            if let StatementKind::Assign(target, value) = &graph[point].kind {
                value.operands().for_each(|operand| self.operand(operand));
                operations.extend(self.operation(graph, point, graph.ty(target), value).map(|it| (point, it)));
            }
        }
        self.program.operations.push(operations);
        self.program.liveness.push(graph.liveness());
    }

    fn destructor(&mut self, ty: Ty) -> Destructor {
        *(self.program.destructors.entry(ty))
            .or_insert_with(|| library::destructor(self.view.cx, &mut self.destructors, ty))
    }

    fn place(&mut self, graph: &Body, place: &Place) {
        for (steps, &(step, ty)) in place.projections.iter().enumerate() {
            self.destructor(ty);
            let whole = place.type_along(graph[place.base].ty, steps);
            let variant = if let Projection::VariantField { variant, .. } = step { variant } else { 0 };
            let has_one_field =
                |def| self.view.cx.program.adt(def).variants.get(variant).is_some_and(|it| it.fields.len() == 1);
            if matches!(whole.kind(), Kind::Adt(def) if has_one_field(def)) {
                self.program.sole_parts.insert((whole, step));
            }
        }
    }

    fn operand(&mut self, operand: &Operand) {
        if let &Operand::Item(item, ty) = operand {
            self.destructor(ty);
            self.path(item.def);
        }
    }

    fn path(&mut self, def: DefId) -> String {
        self.program.paths.entry(def).or_insert_with(|| print::item_path(self.view.cx, def)).clone()
    }

    fn operation(&mut self, graph: &Body, point: Point, result: Ty, value: &Rvalue) -> Option<Operation> {
        let (view, cx) = (self.view, self.view.cx);
        let constructs = match self.destructor(result) {
            _ if library::is_pin(cx, result) => OperationKind::Identity,
            Destructor::Trivial => OperationKind::Pure,
            _ => OperationKind::Inert,
        };
        let type_of = |operand: &Operand| operand.place().map(|place| graph.ty(place));
        let named = |key: String, name: &str, kind| Some(Operation { key, name: name.to_owned(), kind });
        match value {
            Rvalue::Plain(..) => {
                let site = view.site(graph[point].origin);
                let literal = view.expr_at(site).filter(|&id| matches!(view.body[id], Expr::Literal(_)));
                let text = literal.and_then(|id| cx.text_at(&view.written(id)?));
                named(text.unwrap_or_default(), "an operator", OperationKind::Pure)
            }
            &Rvalue::Static(def) => named(self.path(def), "a static", OperationKind::Pure),
            Rvalue::Aggregate { ty, .. } if ty.kind() == Kind::Tuple => None,
            Rvalue::Aggregate { variant, .. } => named(variant.to_string(), "a constructor", constructs),
            Rvalue::Call(Callee::Deref, operands) => {
                let revealed = |ty: Ty| cx.engine(view.owner).reveal(ty, view.owner).unwrap_or(ty);
                let is_plain =
                    type_of(&operands[0]).is_some_and(|ty| library::is_plain_pointer(cx, revealed(ty.referent())));
                named("*".into(), "`deref`", if is_plain { OperationKind::Identity } else { OperationKind::Call })
            }
            Rvalue::Call(Callee::Index, _) => named("[]".into(), "`index`", OperationKind::Call),
            &Rvalue::Call(Callee::Operator(def, _), _) => named(self.path(def), "an operator", OperationKind::Call),
            Rvalue::Call(_, operands) => {
                let Operand::Item(item, _) = operands[0] else {
                    return named("()".into(), "a closure", OperationKind::Call);
                };
                let (def, argument) = (item.def, operands.get(1).and_then(type_of));
                let in_trait = container(cx, def, ItemKind::Trait);
                let kind = match cx.program.item(def).kind {
                    ItemKind::Variant => constructs,
                    _ if library::is_wrapper(cx, def) => OperationKind::Identity,
                    _ if cx.is_lang(def, &[Lang::IntoFutureMethod]) && argument == Some(result) => {
                        OperationKind::Identity
                    }
                    _ if library::is_drop(cx, def) => OperationKind::Drop,
                    _ if in_trait.is_some_and(|it| cx.is_lang(it, &[Lang::Clone]))
                        && library::is_shared_pointer(cx, result) =>
                    {
                        OperationKind::Shares
                    }
                    // An impl may give a trait's `async fn` as a function that does work before it returns its future.
                    ItemKind::Fn if in_trait.is_none() && cx.engine(def).is_async_fn(def) => OperationKind::Inert,
                    _ => OperationKind::Call,
                };
                // A macro's private helpers mean nothing to its user.
                let written = cx.source.locate(view.site(graph[point].origin)).filter(|place| place.is_generated);
                let called = written.and_then(|place| Some(format!("{}!", cx.text_at(&place)?.split_once('!')?.0)));
                let name = called.filter(|it| !it.contains([' ', '\n'])).unwrap_or_else(|| cx.name(def));
                named(self.path(def), &format!("`{name}`"), kind)
            }
            _ => None,
        }
    }
}

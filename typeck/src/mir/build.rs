//! Lowers the typed tree to the MIR.
//!
//! As in rustc, each operand waits in a temporary while the later ones are evaluated, and a value that is borrowed or
//! matched on lives to the end of its statement.

mod control;
mod exprs;
mod extended;
mod patterns;
mod places;
mod scopes;

use opaque_solver::{ClosureKind, DefId, Kind, Mutability, Node, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Body, Destructors, Local, LocalDecl, Mir, Operand, Place, Point, Role, Rvalue, Statement, StatementKind, Upvar,
};
use crate::body::{ExprId, LocalId};
use crate::place::Projection;
use crate::tree::{CapturedPlace, ExprKind, ExprRef, PatRef, Tree};
use crate::{CaptureMode, Engine};
use scopes::Scopes;

/// What all the graphs of one item share.
struct Source<'a> {
    engine: &'a Engine<'a>,
    owner: DefId,
    body: &'a crate::body::Body,
    tree: &'a Tree,
    edition: u16,
    extended: FxHashSet<ExprId>,
    extended_by_constants: FxHashSet<ExprId>,
    destructors: Destructors<'a>,
    /// The closures met so far, each with what it captures. The graph of each has the next index.
    closures: Vec<(ExprRef, Vec<Upvar>)>,
}

struct Builder<'a, 's> {
    source: &'s mut Source<'a>,
    tree: &'a Tree,
    graph: Body,
    /// The statements that the next one follows. It is empty in code that never runs.
    frontier: Vec<Point>,
    scopes: Scopes,
    variables: FxHashMap<LocalId, Place>,
    captured: &'a [CapturedPlace],
    /// Where `break` puts its value, for each enclosing loop and block.
    results: Vec<(ExprId, Place)>,
    /// Where the values of type `()` go that nothing uses.
    discarded: Local,
    awaits: u32,
    /// How many branches are around the code being lowered.
    branches: u32,
}

pub(crate) fn build<'a>(engine: &'a Engine<'a>, owner: DefId, body: &'a crate::body::Body, tree: &'a Tree) -> Mir {
    let program = engine.program;
    let mut source = Source {
        engine,
        owner,
        body,
        tree,
        edition: program.edition(program.item(owner).krate),
        extended: extended::extended(body),
        extended_by_constants: extended::extended_by_constants(body),
        destructors: Destructors::new(engine, owner),
        closures: Vec::new(),
    };
    let is_async_fn = engine.is_async_fn(owner);
    let output = engine.body_signature(owner).1.erase_regions();
    let mut bodies = vec![Builder::new(&mut source, None, output, tree.root).item(is_async_fn)];
    while let Some((closure, upvars)) = source.closures.get(bodies.len() - 1).cloned() {
        let ty = tree[closure].ty;
        let output = ty.closure_output().unwrap_or(ty);
        let builder = Builder::new(&mut source, Some(ty), output, closure);
        bodies.push(builder.closure(closure, upvars, is_async_fn && closure == tree.root));
    }
    Mir { bodies }
}

impl<'a, 's> Builder<'a, 's> {
    fn new(source: &'s mut Source<'a>, closure: Option<Ty>, output: Ty, root: ExprRef) -> Self {
        let tree = source.tree;
        let origin = tree[root].origin.into();
        let start =
            Statement { kind: StatementKind::Nop, origin, next: Default::default(), unwind: None, is_cleanup: false };
        let (locals, inputs, upvars, predecessors, reverse_postorder) = Default::default();
        let graph = Body {
            closure,
            locals,
            inputs,
            upvars,
            statements: vec![start],
            predecessors,
            reverse_postorder,
            gap: None,
        };
        let mut builder = Builder {
            source,
            tree,
            graph,
            frontier: vec![Point(0)],
            scopes: Scopes::default(),
            variables: FxHashMap::default(),
            captured: &[],
            results: Vec::new(),
            discarded: Local::RETURN,
            awaits: 0,
            branches: 0,
        };
        builder.new_local(output, Role::Return, origin);
        builder.discarded = builder.new_local(Ty::unit(), Role::Temporary, origin);
        builder.enter_scope(origin);
        builder
    }

    fn item(mut self, is_async_fn: bool) -> Body {
        let tree = self.tree;
        if !is_async_fn {
            self.parameters(&tree.params);
            return self.finish(tree.root);
        }
        // The parameters go into the future whole, and are destructured there.
        let inputs: Vec<Local> = tree.params.iter().map(|&pat| self.input(pat)).collect();
        let upvar = |&input: &Local| Upvar {
            name: self.graph.name(input).map_or("_".to_owned(), |name| name.to_string()),
            origin: self.graph[input].origin,
            is_by_ref: false,
            is_mut: true,
        };
        self.source.closures.push((tree.root, inputs.iter().map(upvar).collect()));
        let captures = inputs.into_iter().map(|input| Operand::Move(input.into())).collect();
        self.assign(Local::RETURN.into(), Rvalue::Closure { body: 1, captures }, tree[tree.root].origin);
        self.close()
    }

    fn closure(mut self, closure: ExprRef, upvars: Vec<Upvar>, is_async_fn: bool) -> Body {
        let (tree, ty, origin) = (self.tree, self.tree[closure].ty, self.tree[closure].origin);
        let ExprKind::Closure { params, body, captured, .. } = &tree[closure].kind else { return self.close() };
        (self.captured, self.graph.upvars) = (captured, upvars);
        let captures = ty.captures().unwrap_or(ty);
        let held = environment_access(ty).map_or(captures, |access| Ty::reference(Ty::erased(), captures, access));
        let environment = self.new_local(held, Role::Environment, origin.into());
        self.receive(environment);
        if is_async_fn {
            for (index, &pat) in tree.params.iter().enumerate() {
                self.move_in(pat, Place::from(environment).project(Projection::Field(index), tree[pat].ty));
            }
        } else {
            self.parameters(params);
        }
        self.finish(*body)
    }

    fn parameters(&mut self, params: &[PatRef]) {
        for &pat in params {
            let input = self.input(pat);
            self.bind_parameter(pat, input);
        }
    }

    fn input(&mut self, pat: PatRef) -> Local {
        let input = self.new_local(self.tree[pat].ty, self.role_of(pat), self.tree[pat].origin);
        self.receive(input);
        input
    }

    fn receive(&mut self, input: Local) {
        self.graph.inputs.push(input);
        self.schedule_storage(input, 0);
        self.schedule_drop(input, 0);
    }

    /// An `async fn` begins by moving each parameter from its captures to a local.
    fn move_in(&mut self, pat: PatRef, from: Place) {
        let origin = self.tree[pat].origin;
        let local = self.declare(self.tree[pat].ty, self.role_of(pat), origin, 0);
        self.assign(local.into(), Rvalue::Use(Operand::Move(from)), origin);
        self.schedule_drop(local, 0);
        self.bind_parameter(pat, local);
    }

    fn bind_parameter(&mut self, pat: PatRef, local: Local) {
        match self.plain_binding(pat) {
            Some(variable) => _ = self.variables.insert(variable, local.into()),
            None => self.bind(pat, &Place::from(local).into(), 0),
        }
    }

    fn finish(mut self, value: ExprRef) -> Body {
        self.with_target(scopes::Label::Return, |this| this.terminated(value, &Local::RETURN.into()));
        self.close()
    }

    fn close(mut self) -> Body {
        let origin = self.graph[Local::RETURN].origin;
        self.leave_scope();
        self.emit(StatementKind::Return, origin);
        self.graph.index();
        self.graph
    }

    fn new_local(&mut self, ty: Ty, role: Role, origin: Node) -> Local {
        self.graph.locals.push(LocalDecl { ty, role, origin, spans_await: false, mentions: Vec::new() });
        Local(self.graph.locals.len() as u32 - 1)
    }

    /// A local whose storage lasts from here to the end of the scope at `depth`.
    fn declare(&mut self, ty: Ty, role: Role, origin: Node, depth: usize) -> Local {
        let local = self.new_local(ty, role, origin);
        self.emit(StatementKind::StorageLive(local), origin);
        self.schedule_storage(local, depth);
        local
    }

    /// Adds a statement after the frontier. `None` in code that never runs.
    fn emit(&mut self, kind: StatementKind, origin: impl Into<Node>) -> Option<Point> {
        let point = Some(Point(self.graph.statements.len() as u32)).filter(|_| !self.frontier.is_empty())?;
        let (origin, next) = (origin.into(), Default::default());
        self.graph.statements.push(Statement { kind, origin, next, unwind: None, is_cleanup: false });
        self.go_to(point);
        self.frontier.push(point);
        Some(point)
    }

    fn emit_unwinding(&mut self, kind: StatementKind, origin: impl Into<Node>) {
        if let Some(point) = self.emit(kind, origin) {
            let scheduled = self.scheduled();
            self.graph.statements[point.0 as usize].unwind = self.cleanup(scheduled);
        }
    }

    fn go_to(&mut self, point: Point) {
        for from in self.frontier.drain(..) {
            let next = &mut self.graph.statements[from.0 as usize].next;
            next.extend((!next.contains(&point)).then_some(point));
        }
    }

    fn assign(&mut self, target: Place, value: Rvalue, origin: impl Into<Node>) {
        self.emit(StatementKind::Assign(target, value), origin);
    }
}

/// How the body of a closure holds its captures: through such a reference, or by value.
pub(crate) fn environment_access(closure: Ty) -> Option<Mutability> {
    match closure.closure_parts()?.kind.kind() {
        Kind::ClosureKind(ClosureKind::Fn) => Some(Mutability::Shared),
        Kind::ClosureKind(ClosureKind::FnMut) => Some(Mutability::Mut),
        _ => None,
    }
}

impl CapturedPlace {
    fn is_by_ref(&self) -> bool {
        self.mode != CaptureMode::ByValue
    }
}

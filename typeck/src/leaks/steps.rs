//! Runs through the body of one future in the order of evaluation, and notes what happens to each value.
//!
//! As in rustc's MIR, each operand waits in a temporary while the later ones are evaluated, and a value that is
//! borrowed or matched on lives to the end of the statement.

use opaque_solver::{Gap, Kind, Mutability, Node, Site, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Event, Flow, Frontier, Slot};
use crate::CaptureMode;
use crate::body::{Body, Expr, ExprId, LocalId};
use crate::check::{callee_usage, is_scalar};
use crate::tree::{ExprKind, ExprRef, OperatorForm, PatKind, PatRef, Step, Tree, TypedArm, TypedStatement};

/// What all the futures of one body share.
pub(super) struct Source<'a> {
    pub owner: opaque_solver::DefId,
    pub body: &'a Body,
    pub tree: &'a Tree,
    pub edition: u16,
    pub extended: FxHashSet<ExprId>,
}

pub(super) struct Value {
    pub slot: Slot,
    pub name: Option<Symbol>,
    pub ty: Ty,
}

pub(super) struct Steps<'a> {
    source: &'a Source<'a>,
    tree: &'a Tree,
    pub flow: Flow,
    pub values: Vec<Value>,
    /// The first code whose effect on values is not known, and whether it may hide an await.
    pub gap: Option<(Gap, bool)>,
    /// Captured variables are not here: the future holds them all along.
    locals: FxHashMap<LocalId, Slot>,
    depth: usize,
    /// The scope of ordinary temporaries, and that of the `let` being initialized.
    temporary_depth: usize,
    let_depth: usize,
    targets: Vec<JumpTarget>,
}

struct JumpTarget {
    expr: ExprId,
    depth: usize,
    start: Frontier,
    exits: Frontier,
}

/// The slot that a place is in, or is reached through.
#[derive(Clone, Copy)]
enum Place {
    Whole(Slot),
    Part(Slot),
    Behind(Slot),
    Elsewhere,
}

impl Place {
    fn part(self) -> Place {
        if let Place::Whole(slot) = self { Place::Part(slot) } else { self }
    }

    fn pointee(self) -> Place {
        if let Place::Whole(slot) | Place::Part(slot) = self { Place::Behind(slot) } else { self }
    }
}

impl<'a> Steps<'a> {
    pub fn of_future(source: &'a Source<'a>, params: &[PatRef], body: ExprRef) -> Self {
        let mut steps = Steps {
            source,
            tree: source.tree,
            flow: Flow::start(),
            values: Vec::new(),
            gap: None,
            locals: FxHashMap::default(),
            depth: 0,
            temporary_depth: 0,
            let_depth: 0,
            targets: Vec::new(),
        };
        params.iter().for_each(|&param| steps.bind(param, Place::Elsewhere));
        steps.with_own_temporaries(|steps| steps.value(body));
        steps
    }

    fn in_scope<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        self.flow.add(Event::Leave(self.depth));
        result
    }

    fn with_own_temporaries<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.temporary_depth, self.depth + 1);
        let result = self.in_scope(run);
        self.temporary_depth = outer;
        result
    }

    fn new_value(&mut self, name: Option<Symbol>, ty: Ty, depth: usize, origin: Node) -> Slot {
        let slot = self.flow.new_slot(depth, origin);
        self.values.push(Value { slot, name, ty });
        slot
    }

    fn temporary(&mut self, ty: Ty, depth: usize, origin: ExprId) -> Slot {
        let slot = self.new_value(None, ty, depth, origin.into());
        self.flow.add(Event::Assign(slot));
        slot
    }

    /// A temporary that has an address, and so stays to the end of its scope.
    fn lasting_temporary(&mut self, ty: Ty, origin: ExprId) -> Slot {
        let depth = if self.source.extended.contains(&origin) { self.let_depth } else { self.temporary_depth };
        self.temporary(ty, depth, origin)
    }

    fn read(&mut self, place: Place) {
        if let Place::Whole(slot) | Place::Part(slot) | Place::Behind(slot) = place {
            self.flow.add(Event::Read(slot));
        }
    }

    fn consume(&mut self, place: Place) {
        if let Place::Whole(slot) = place { self.flow.add(Event::Consume(slot)) } else { self.read(place) }
    }

    fn borrow(&mut self, place: Place) {
        match place {
            Place::Whole(slot) | Place::Part(slot) => self.flow.add(Event::Borrow(slot)),
            _ => self.read(place),
        }
    }

    fn assign(&mut self, target: ExprRef) {
        match self.place(target, Mutability::Mut) {
            Place::Whole(slot) => {
                self.flow.add(Event::Overwrite(slot));
                self.flow.add(Event::Assign(slot));
            }
            place => self.read(place),
        }
    }

    /// `access` is how an overloaded place borrows its base.
    fn place(&mut self, expr: ExprRef, access: Mutability) -> Place {
        let (ty, origin) = (self.tree[expr].ty, self.tree[expr].origin);
        let (base, index) = match self.tree[expr].kind {
            ExprKind::Local(local) => return self.local(local),
            ExprKind::Static(_) => return Place::Elsewhere,
            ExprKind::Field { base, .. } => return self.place(base, access).part(),
            ExprKind::Deref(base) => return self.place(base, access).pointee(),
            ExprKind::Index { base, index, is_overloaded: false } => {
                let place = self.place(base, access);
                self.value(index);
                return place.part();
            }
            ExprKind::Index { base, index, .. } => (base, Some(index)),
            ExprKind::OverloadedDeref(base) => (base, None),
            _ => {
                self.value(expr);
                return Place::Whole(self.lasting_temporary(ty, origin));
            }
        };
        let receiver = self.borrowed_operand(base, access);
        index.into_iter().for_each(|index| self.value(index));
        self.flow.add(Event::Consume(receiver));
        Place::Behind(self.lasting_temporary(Ty::reference(Ty::erased(), ty, access), origin))
    }

    fn local(&self, local: LocalId) -> Place {
        self.locals.get(&local).map_or(Place::Elsewhere, |&slot| Place::Whole(slot))
    }

    fn borrow_expr(&mut self, expr: ExprRef, mutability: Mutability) {
        if !self.is_promoted(expr) {
            let place = self.place(expr, mutability);
            self.borrow(place);
        }
    }

    /// Whether a borrow of `expr` points into a constant.
    fn is_promoted(&self, expr: ExprRef) -> bool {
        match &self.tree[expr].kind {
            ExprKind::Item(_) => true,
            ExprKind::Plain(operands) => operands.is_empty() && !self.tree[expr].ty.is_unknown(),
            ExprKind::Aggregate { fields, base: None, .. } => fields.iter().all(|field| self.is_promoted(field.1)),
            &ExprKind::Ascribe { value, .. } | &ExprKind::Convert { value, .. } => self.is_promoted(value),
            &ExprKind::Borrow { place, .. } | &ExprKind::Deref(place) => self.is_promoted(place),
            _ => false,
        }
    }

    fn borrowed_operand(&mut self, expr: ExprRef, mutability: Mutability) -> Slot {
        self.borrow_expr(expr, mutability);
        let ty = Ty::reference(Ty::erased(), self.tree[expr].ty, mutability);
        self.temporary(ty, self.temporary_depth, self.tree[expr].origin)
    }

    /// Evaluates `exprs` in turn, then uses them up together with the operands that are already `waiting`.
    fn operands(&mut self, mut waiting: Vec<Slot>, exprs: &[ExprRef]) {
        for (position, &expr) in (1..).zip(exprs) {
            self.value(expr);
            if position < exprs.len() && !matches!(self.tree[expr].kind, ExprKind::Item(_)) {
                waiting.push(self.temporary(self.tree[expr].ty, self.temporary_depth, self.tree[expr].origin));
            }
        }
        waiting.into_iter().for_each(|slot| self.flow.add(Event::Consume(slot)));
    }

    fn value(&mut self, expr: ExprRef) {
        let (tree, ty, origin) = (self.tree, self.tree[expr].ty, self.tree[expr].origin);
        match &tree[expr].kind {
            ExprKind::Item(_) | ExprKind::Static(_) => {}
            ExprKind::Local(_)
            | ExprKind::Field { .. }
            | ExprKind::Deref(_)
            | ExprKind::OverloadedDeref(_)
            | ExprKind::Index { .. } => {
                let place = self.place(expr, Mutability::Shared);
                self.consume(place);
            }
            ExprKind::Plain(operands) => self.operands(Vec::new(), operands),
            &ExprKind::Borrow { mutability, place } => self.borrow_expr(place, mutability),
            ExprKind::Call { callee, args, via } => match callee_usage(tree[*callee].ty, *via) {
                Some(mutability) => {
                    let callee = self.borrowed_operand(*callee, mutability);
                    self.operands(vec![callee], args);
                }
                None => self.operands(Vec::new(), &[&[*callee], &args[..]].concat()),
            },
            ExprKind::Operator { form, operands, .. } => self.operator(*form, operands),
            &ExprKind::Convert { value, .. } | &ExprKind::Ascribe { value, .. } => self.value(value),
            &ExprKind::Assign { target, value } => {
                self.value(value);
                let waiting = self.temporary(tree[value].ty, self.temporary_depth, tree[value].origin);
                self.assign(target);
                self.flow.add(Event::Consume(waiting));
            }
            ExprKind::Aggregate { fields, base, .. } => {
                self.operands(Vec::new(), &fields.iter().map(|field| field.1).collect::<Vec<_>>());
                if let Some(base) = *base {
                    let place = self.place(base, Mutability::Shared);
                    self.read(place);
                }
            }
            ExprKind::Block { statements, tail } => self.block(statements, *tail, origin),
            &ExprKind::If { condition, then, otherwise } => self.branch(condition, then, otherwise, origin),
            &ExprKind::Logical { left, right } => {
                self.with_own_temporaries(|this| this.value(left));
                let decided = self.flow.frontier.clone();
                self.with_own_temporaries(|this| this.value(right));
                self.flow.join(decided);
            }
            &ExprKind::Let { pat, value } => {
                let place = self.scrutinee(value, [pat]);
                self.bind(pat, place);
            }
            ExprKind::Match { scrutinee, arms } => self.arms(*scrutinee, arms),
            &ExprKind::Loop(body) => self.jump_target(origin, |this| {
                this.with_own_temporaries(|this| this.value(body));
                this.jump(origin, false);
            }),
            &ExprKind::Break { target, value } => {
                value.into_iter().for_each(|value| self.value(value));
                self.jump(target, true);
            }
            &ExprKind::Continue { target } => self.jump(target, false),
            &ExprKind::Return(value) => {
                value.into_iter().for_each(|value| self.value(value));
                self.flow.frontier.clear();
            }
            ExprKind::Closure { captured, .. } => {
                for capture in captured {
                    let step = |place: Place, &(step, _): &(Step, Ty)| {
                        if step == Step::Deref { place.pointee() } else { place.part() }
                    };
                    let place = capture.place.steps.iter().fold(self.local(capture.place.local), step);
                    if capture.mode == CaptureMode::ByValue { self.consume(place) } else { self.borrow(place) }
                }
            }
            &ExprKind::Await(future) => {
                self.value(future);
                self.in_scope(|this| {
                    let polled = this.temporary(tree[future].ty, this.depth, origin);
                    this.flow.add(Event::Borrow(polled));
                    this.flow.add(Event::Await(origin));
                });
            }
        }
        match ty.kind() {
            Kind::Never => self.flow.frontier.clear(),
            Kind::Unknown(gap) => self.note_gap(gap, origin),
            _ => {}
        }
    }

    fn note_gap(&mut self, gap: Gap, at: ExprId) {
        let may_await = matches!(self.source.body[at], Expr::Unknown { .. });
        let gap = Gap { site: gap.site.or(Some(Site { owner: self.source.owner, node: at.into() })), ..gap };
        self.gap.get_or_insert((gap, false)).1 |= may_await;
    }

    fn operator(&mut self, form: OperatorForm, operands: &[ExprRef]) {
        let is_built_in = operands.iter().all(|&operand| is_scalar(self.tree[operand].ty));
        match (form, operands) {
            (OperatorForm::Assignment, &[target, value]) if is_built_in => {
                self.value(value);
                let place = self.place(target, Mutability::Mut);
                self.read(place);
            }
            (OperatorForm::Assignment, &[target, value]) => {
                let target = self.borrowed_operand(target, Mutability::Mut);
                self.operands(vec![target], &[value]);
            }
            (OperatorForm::Comparison, _) if !is_built_in => {
                let borrows = operands.iter().map(|&it| self.borrowed_operand(it, Mutability::Shared)).collect();
                self.operands(borrows, &[]);
            }
            _ => self.operands(Vec::new(), operands),
        }
    }

    /// A macro's code follows the edition of the crate that defines it.
    fn edition_of(&self, expr: ExprId) -> u16 {
        let editions = &self.source.body.editions;
        editions.binary_search_by_key(&expr.0, |it| it.0.0).map_or(self.source.edition, |index| editions[index].1)
    }

    fn block(&mut self, statements: &[TypedStatement], tail: Option<ExprRef>, id: ExprId) {
        self.jump_target(id, |this| {
            this.in_scope(|this| {
                statements.iter().for_each(|statement| this.statement(statement));
                match tail {
                    Some(tail) if this.edition_of(id) >= 2024 => this.with_own_temporaries(|this| this.value(tail)),
                    Some(tail) => this.value(tail),
                    None => {}
                }
            });
        });
    }

    fn statement(&mut self, statement: &TypedStatement) {
        let (pat, value, otherwise) = match *statement {
            TypedStatement::Expr(expr) => return self.with_own_temporaries(|this| this.value(expr)),
            TypedStatement::Let { pat, value, otherwise, .. } => (pat, value, otherwise),
        };
        self.declare(pat);
        let Some(value) = value else { return };
        let outer = std::mem::replace(&mut self.let_depth, self.depth);
        let refuted = self.with_own_temporaries(|this| {
            let place = this.scrutinee(value, [pat]);
            let refuted = this.flow.frontier.clone();
            this.bind(pat, place);
            refuted
        });
        self.let_depth = outer;
        if let Some(otherwise) = otherwise {
            let matched = std::mem::replace(&mut self.flow.frontier, refuted);
            self.flow.add(Event::Leave(self.depth));
            self.with_own_temporaries(|this| this.value(otherwise));
            self.flow.frontier = matched;
        }
    }

    fn branch(&mut self, condition: ExprRef, then: ExprRef, otherwise: Option<ExprRef>, id: ExprId) {
        let taken = |this: &mut Self| {
            let refuted = this.condition(condition);
            this.with_own_temporaries(|this| this.value(then));
            refuted
        };
        // Before edition 2024, what an `if let` matches on lives through the `else`, and on to the statement's end.
        let refuted = if self.edition_of(id) >= 2024 { self.with_own_temporaries(taken) } else { self.in_scope(taken) };
        let after_then = std::mem::replace(&mut self.flow.frontier, refuted);
        self.flow.add(Event::Leave(self.depth));
        otherwise.into_iter().for_each(|otherwise| self.with_own_temporaries(|this| this.value(otherwise)));
        self.flow.join(after_then);
    }

    /// Goes on where the condition holds, and gives the ways on which it does not.
    fn condition(&mut self, condition: ExprRef) -> Frontier {
        match self.tree[condition].kind {
            ExprKind::Let { pat, value } => {
                let place = self.scrutinee(value, [pat]);
                let refuted = self.flow.frontier.clone();
                self.bind(pat, place);
                refuted
            }
            ExprKind::Logical { left, right } if self.has_let(condition) => {
                [self.condition(left), self.condition(right)].concat()
            }
            _ => {
                self.with_own_temporaries(|this| this.value(condition));
                self.flow.frontier.clone()
            }
        }
    }

    fn has_let(&self, condition: ExprRef) -> bool {
        match self.tree[condition].kind {
            ExprKind::Logical { left, right } => self.has_let(right) || self.has_let(left),
            ref kind => matches!(kind, ExprKind::Let { .. }),
        }
    }

    fn arms(&mut self, scrutinee: ExprRef, arms: &[TypedArm]) {
        let place = self.scrutinee(scrutinee, arms.iter().map(|arm| arm.pat));
        let mut done = Frontier::new();
        for arm in arms {
            self.read(place);
            let mut untried = self.flow.frontier.clone();
            self.with_own_temporaries(|this| {
                if let Some(guard) = arm.guard {
                    // A guard sees the bindings through references, and nothing is moved until it holds.
                    this.each_binding(arm.pat, place, &mut |this, _, place| this.borrow(place));
                    untried.extend(this.condition(guard));
                }
                this.bind(arm.pat, place);
                this.value(arm.body);
            });
            done.extend(std::mem::replace(&mut self.flow.frontier, untried));
            self.flow.add(Event::Leave(self.depth));
        }
        self.flow.frontier = done;
        if let [TypedArm { body, .. }] = *arms {
            self.keep_format_arguments(body);
        }
    }

    /// `format_args!` arrives as a match. Its value borrows a list of the arguments, which has the same auto traits.
    fn keep_format_arguments(&mut self, arm: ExprRef) {
        let (ty, origin) = (self.tree[arm].ty, self.tree[arm].origin);
        if matches!(&self.source.body[origin], Expr::Typed { ty, operands } if ty.def().is_some() && !operands.is_empty())
        {
            let list = self.lasting_temporary(ty, origin);
            self.flow.add(Event::Borrow(list));
        }
    }

    fn jump_target(&mut self, expr: ExprId, run: impl FnOnce(&mut Self)) {
        if matches!(self.source.body[expr], Expr::Loop(_)) {
            self.flow.add(Event::LoopStart);
        }
        self.targets.push(JumpTarget { expr, depth: self.depth, start: self.flow.frontier.clone(), exits: Vec::new() });
        run(self);
        let exits = self.targets.pop().map(|target| target.exits).unwrap_or_default();
        self.flow.join(exits);
    }

    fn jump(&mut self, to: ExprId, leaves: bool) {
        if let Some(target) = self.targets.iter_mut().rfind(|target| target.expr == to) {
            self.flow.add(Event::Leave(target.depth));
            if leaves { target.exits.append(&mut self.flow.frontier) } else { self.flow.jump_to(&target.start) }
        }
        self.flow.frontier.clear();
    }

    fn scrutinee(&mut self, value: ExprRef, pats: impl IntoIterator<Item = PatRef>) -> Place {
        let mut access = Mutability::Shared;
        for pat in pats {
            self.tree.visit_pat(pat, &mut |part| {
                if let PatKind::Binding { by_ref: Some(Mutability::Mut), .. } = part.kind {
                    access = Mutability::Mut;
                }
            });
        }
        self.place(value, access)
    }

    /// Puts the pattern's locals in the current scope, unless they already have one.
    fn declare(&mut self, pat: PatRef) {
        let tree = self.tree;
        tree.visit_pat(pat, &mut |part| {
            if let PatKind::Binding { local, .. } = part.kind
                && !self.locals.contains_key(&local)
            {
                // The locals of a desugaring have names that no code can write.
                let name = Some(self.source.body.locals[local.0 as usize]).filter(|it| !it.as_str().starts_with('<'));
                let slot = self.new_value(name, tree[local], self.depth, part.origin);
                self.locals.insert(local, slot);
            }
        });
    }

    fn bind(&mut self, pat: PatRef, place: Place) {
        self.declare(pat);
        if !matches!(self.tree[pat].kind, PatKind::Wildcard) {
            self.read(place);
        }
        self.each_binding(pat, place, &mut |this, binding, place| match *binding {
            PatKind::Binding { local, by_ref, .. } => {
                if by_ref.is_some() {
                    this.borrow(place)
                } else {
                    this.consume(place)
                }
                this.flow.add(Event::Assign(this.locals[&local]));
            }
            PatKind::Assign(target) => {
                this.consume(place);
                this.assign(target);
            }
            _ => {}
        });
    }

    fn each_binding(&mut self, pat: PatRef, place: Place, visit: &mut dyn FnMut(&mut Self, &PatKind, Place)) {
        let kind = &self.tree[pat].kind;
        let (parts, inner): (Vec<PatRef>, Place) = match kind {
            PatKind::Wildcard | PatKind::Test => return,
            PatKind::Assign(_) => return visit(self, kind, place),
            PatKind::Binding { subpattern, .. } => {
                visit(self, kind, place);
                (Vec::from_iter(*subpattern), place)
            }
            PatKind::Deref(inner) => (vec![*inner], place.pointee()),
            PatKind::Fields { fields, .. } => (fields.iter().map(|field| field.1).collect(), place.part()),
            PatKind::Slice { elements, rest } => (elements.iter().chain(rest).copied().collect(), place.part()),
            PatKind::Or(alternatives) => (alternatives.clone(), place),
        };
        parts.into_iter().for_each(|part| self.each_binding(part, inner, visit));
    }
}

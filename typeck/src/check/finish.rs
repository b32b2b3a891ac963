//! The end of the first pass: fallback, captures, leftover ambiguity, writeback.

use opaque_solver::{
    Flags, FloatTy, IntTy, Kind, Lang, MaybeCause, Node, ParamKind, Predicate, PredicateKind, Sort, Ty, Verdict,
};

use super::{Checker, FirstPass};
use crate::tree::{ExprKind, TypedExpr};

impl Checker<'_> {
    pub(super) fn finish(mut self) -> FirstPass {
        self.select();
        self.apply_definitions_to_other_uses();
        self.taint_goals_with_unknowns();
        self.fall_back();
        for cast in std::mem::take(&mut self.casts) {
            self.finish_cast(cast);
        }
        self.select();
        self.infer_captures();
        self.select();
        self.apply_definitions_to_other_uses();
        if let Some(gap) = self.engine.unmodelled_rule(self.owner, self.instantiated.values().copied()) {
            return FirstPass::unknown(gap);
        }
        self.report_leftovers();
        self.require_sized_values();
        let (storage, definitions) = self.write_back_definitions();
        self.write_back();
        if self.checked.gaps.is_empty() {
            self.checked.gaps.extend(opaque_solver::limits::so_far());
        }
        let (has_type_errors, reported) = (self.has_type_errors, std::mem::take(&mut self.reported));
        let Checker {
            engine,
            owner,
            tree,
            types,
            mut checked,
            defining_uses,
            problems,
            assumed,
            written_objects,
            proofs,
            ..
        } = self;
        (checked.types, checked.defining_uses) = (types, defining_uses);
        let is_of_note = |TypedExpr { ty, kind, .. }: &TypedExpr| {
            let is_future = matches!(ty.kind(), Kind::Coroutine(_)) || matches!(kind, ExprKind::Await(_));
            is_future || engine.culprit_in(*ty).is_some() || engine.future_in(*ty, owner).is_some()
        };
        let takes_impl_trait = engine.program.generics(owner).params.iter().any(|it| it.kind == ParamKind::Synthetic);
        FirstPass {
            has_later_pass: !storage.is_empty() || takes_impl_trait || tree.exprs.iter().any(is_of_note),
            tree,
            checked: checked.into(),
            problems,
            has_type_errors,
            reported,
            storage,
            definitions,
            assumed,
            written_objects,
            proofs: proofs.unwrap_or_default(),
        }
    }

    /// Gives literals, and expressions that never finish, their default types.
    fn fall_back(&mut self) {
        let is_never = self.edition >= 2024 || self.engine.compiler(self.owner).always_falls_back_to_never;
        let never = if is_never { Kind::Never.into() } else { Ty::unit() };
        let mut defaults = Vec::new();
        let types = self.tree.exprs.iter().map(|expr| expr.ty).chain(self.pending.iter().map(|it| it.goal.as_tuple()));
        for ty in types {
            self.infcx.resolve(ty).visit(Flags::TYPE_VAR, |part| match part.kind() {
                Kind::Var(Sort::Int, _) => defaults.push((part, Kind::Int(IntTy::I32).into())),
                Kind::Var(Sort::Float, _) => defaults.push((part, Kind::Float(FloatTy::F64).into())),
                _ => {}
            });
        }
        defaults.extend(
            self.diverging.iter().filter(|&&var| self.infcx.shallow(var).is_general_var()).map(|&var| (var, never)),
        );
        // In half-typed code, the missing part may be the one that decides.
        let unknown = self.body.has_syntax_errors.then(|| self.gap("this function has a syntax error", self.body.root));
        for (var, default) in defaults {
            if self.infcx.shallow(var).is_var() {
                self.try_unify(var, unknown.unwrap_or(default), self.body.root).ok();
            }
        }
        self.select();
    }

    fn report_leftovers(&mut self) {
        self.taint_goals_with_unknowns();
        // The most telling goal goes first, since reporting one makes the rest depend on an unknown.
        let sized = self.lang(Lang::Sized).map(PredicateKind::Trait);
        let mut pending = self.pending.take_all();
        pending.sort_by_key(|it| {
            (
                !matches!(it.cause, Some(MaybeCause::AutoTraitCycle(_) | MaybeCause::Overflow)),
                it.bound_of.is_some(),
                Some(it.goal.kind) == sized,
            )
        });
        let telling = pending.iter().take_while(|it| {
            matches!(it.cause, Some(MaybeCause::AutoTraitCycle(_) | MaybeCause::Overflow))
                || (it.bound_of.is_none() && Some(it.goal.kind) != sized)
        });
        let (telling, vague) = pending.split_at(telling.count());
        telling.iter().for_each(|obligation| self.report_ambiguous(obligation));
        self.report_uninferred_hidden_types();
        vague.iter().for_each(|obligation| self.report_ambiguous(obligation));
        for index in 0..self.tree.exprs.len() {
            let expr = &self.tree.exprs[index];
            if self.infcx.resolve(expr.ty).has(Flags::TYPE_VAR) {
                self.report_needs_type(expr.ty, expr.origin.into());
            }
        }
    }

    /// Parameters, variables and the result have a size. As goals, these would only add ambiguity to inference.
    fn require_sized_values(&mut self) {
        let Some(sized) = self.lang(Lang::Sized) else { return };
        let params = self.tree.params.iter().map(|&pat| self.tree[pat].ty);
        let values = params.chain(self.tree.locals.iter().copied()).chain([self.tree[self.tree.root].ty]);
        let mut types = Vec::from_iter(values.map(|ty| self.infcx.resolve(ty)));
        types.retain(|ty| !ty.has(Flags::TYPE_VAR | Flags::UNKNOWN | Flags::OPAQUE) && ty.pointee().is_none());
        let is_unsized = |&ty: &Ty| {
            self.infcx.probe(|infcx| infcx.evaluate(Predicate::implements(sized, [ty])).verdict) == Verdict::Fails
        };
        if types.iter().any(is_unsized) {
            self.leave_to_rustc(Node::Item);
        }
    }

    /// Leaves no variable in anything that outlives the inference context.
    fn write_back(&mut self) {
        let mut tree = std::mem::take(&mut self.tree);
        let mut types = std::mem::take(&mut self.types);
        let mut assumed = std::mem::take(&mut self.assumed);
        let mut checked = std::mem::take(&mut self.checked);
        let unknown = Ty::from(opaque_solver::Gap::new("type annotations are needed here", self.site(self.body.root)));
        let close = |ty: Ty| ty.replace(Flags::TYPE_VAR, &mut |part| part.is_var().then_some(unknown));
        let as_written = |ty: Ty| close(self.infcx.resolve(ty).erase_regions());
        let finished = |ty: Ty| close(self.reveal_defined(ty, &mut Vec::new()).unwrap_or_else(|_| as_written(ty)));
        for expr in &mut tree.exprs {
            expr.ty = finished(expr.ty);
            match &mut expr.kind {
                ExprKind::Item(item) => item.args = item.args.map(finished),
                ExprKind::Closure { captured, .. } => {
                    captured
                        .iter_mut()
                        .flat_map(|it| &mut it.place.projections)
                        .for_each(|step| step.1 = finished(step.1));
                }
                _ => {}
            }
        }
        tree.pats.iter_mut().map(|pat| &mut pat.ty).chain(&mut tree.locals).for_each(|ty| *ty = finished(*ty));
        let captures = checked.captures.values_mut().flatten().map(|capture| &mut capture.ty);
        types.values_mut().chain(captures).for_each(|ty| *ty = as_written(*ty));
        assumed.iter_mut().for_each(|it| it.goal = it.goal.map(finished));
        for gap in tree.exprs.iter().map(|expr| expr.ty).chain(tree.locals.iter().copied()).filter_map(Ty::gap) {
            if !checked.gaps.contains(&gap) {
                checked.gaps.push(gap);
            }
        }
        (self.tree, self.types, self.assumed, self.checked) = (tree, types, assumed, checked);
    }
}

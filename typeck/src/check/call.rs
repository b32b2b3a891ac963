//! Calls: of functions, closures and `Fn` bounds, and of methods.

use opaque_solver::{Args, Flags, Kind, Lang, Mutability, Predicate, Ty};

use super::Checker;
use super::expectation::Expect;
use super::expr::Typed;
use super::probe::Autoref;
use crate::Operation;
use crate::body::{Expr, ExprId, MemberName};
use crate::tree::{CallVia, Conversion, ExprKind, ExprRef};

impl Checker<'_> {
    pub(super) fn check_call(&mut self, callee: ExprId, args: &[ExprId], expect: Expect, at: ExprId) -> Typed {
        let callee = self.check(callee, Expect::Nothing);
        match self.deref_until(callee, |this, ty| this.signature_of_callee(ty, args.len(), at)) {
            Ok((signature, via)) => {
                let opaque = Some(self.ty(callee)).filter(|ty| ty.is_alias()).and_then(|ty| self.opaque_in(ty));
                args.iter().for_each(|&arg| self.note_expectation_from(opaque, arg));
                let (inputs, output) = signature.split_output();
                let is_item = matches!(self.infcx.shallow(self.ty(callee)).kind(), Kind::FnDef(_));
                let names_lifetimes = matches!(self.tree[callee].kind, ExprKind::Item(item) if item.written_args.has(Flags::REGION_PARAM));
                let output = if is_item && !names_lifetimes { self.with_lifetimes_of_call(output, at) } else { output };
                (ExprKind::Call { callee, args: self.check_arguments(inputs, output, args, expect, at), via }, output)
            }
            Err(last) => {
                let unknown = match self.takes_other_arguments(last) {
                    true => self.report_unsupported(Operation::CallWithArguments(args.len()), last, at),
                    false if self.infcx.is_guided_by_bounds(last) => self.report_unsupported(Operation::Call, last, at),
                    false => self.nothing_found(Operation::Call, callee, last, at),
                };
                self.check_unknown(unknown, vec![callee], args)
            }
        }
    }

    fn takes_other_arguments(&mut self, callee: Ty) -> bool {
        let any = self.infcx.fresh_ty();
        let is_callable = self.lang(Lang::FnOnce).map(|def| Predicate::implements(def, [callee, any]));
        (callee.is_alias() || matches!(callee.kind(), Kind::Param(_)))
            && is_callable.is_some_and(|goal| self.may_hold(goal))
    }

    fn signature_of_callee(&mut self, callee: Ty, arity: usize, at: ExprId) -> Option<(Args, CallVia)> {
        if let Some((header, signature)) = self.infcx.call_signature(callee) {
            self.variadic_calls.extend(header.is_variadic.then_some(at));
            self.collect_goals(self.site(at), None);
            return Some((signature, CallVia::Signature));
        }
        // A reference is called through what it points to, so that `&mut F` need not itself be mutable.
        let is_undecided = callee.is_general_var() && !self.infcx.is_guided_by_bounds(callee);
        if is_undecided || callee.is_unknown() || matches!(callee.kind(), Kind::Ref(_)) {
            return None;
        }
        let inputs: Vec<Ty> = (0..arity).map(|_| self.infcx.fresh_ty()).collect();
        let args = Args::from([callee, Ty::tuple(inputs.iter().copied())]);
        let families = [Lang::Fn, Lang::FnMut, Lang::FnOnce, Lang::AsyncFn, Lang::AsyncFnMut, Lang::AsyncFnOnce];
        let mut traits = families
            .into_iter()
            .filter_map(|lang| Some((lang, self.program.lang_item(lang)?)))
            .collect::<Vec<_>>()
            .into_iter();
        let (lang, def) = traits.find(|&(_, def)| self.may_hold(Predicate::implements(def, args)))?;
        self.require(Predicate::implements(def, args), at);
        let cx = self.infcx.cx;
        let (output, output_args) = match lang {
            Lang::AsyncFn | Lang::AsyncFnMut => {
                (cx.associated_type(Lang::AsyncFnMut, "CallRefFuture")?, [args[0], args[1], Ty::erased()].into())
            }
            Lang::AsyncFnOnce => (cx.associated_type(Lang::AsyncFnOnce, "CallOnceFuture")?, args),
            _ => (cx.associated_type(Lang::FnOnce, "Output")?, args),
        };
        let result = self.normalize(Ty::new(Kind::Projection(output), output_args), at);
        self.select();
        Some((inputs.into_iter().chain([result]).collect(), CallVia::Trait { def, kind: lang.callable()?.0, output }))
    }

    /// Closures go last, so that the other arguments have settled what they are expected to take.
    fn check_arguments(
        &mut self,
        inputs: &[Ty],
        output: Ty,
        args: &[ExprId],
        expect: Expect,
        at: ExprId,
    ) -> Vec<ExprRef> {
        if let Some(&cause) = self.expectation_causes.get(&at) {
            for (&input, &arg) in inputs.iter().zip(args) {
                self.note_expectation_from(self.share_a_variable(input, output).then_some(cause), arg);
            }
        }
        if expect.target().is_some() {
            self.select();
        }
        let is_variadic = self.variadic_calls.contains(&at);
        let guesses = self.inputs_for_output(inputs, output, expect);
        let mut checked = vec![ExprRef::default(); args.len()];
        for closures in [false, true] {
            for (index, &arg) in args.iter().enumerate() {
                if matches!(self.body[arg], Expr::Closure(_)) != closures {
                    continue;
                }
                let (Some(&input), Some(&guess)) = (inputs.get(index), guesses.get(index)) else {
                    checked[index] = self.check(arg, Expect::Nothing);
                    continue;
                };
                let expect = self.expect_value(guess);
                checked[index] = self.check(arg, expect);
                let target = self.current_target(expect.target().unwrap_or(input));
                if target == self.infcx.resolve(input) || self.try_coerce(checked[index], target).is_err() {
                    self.coerce(checked[index], input);
                } else {
                    self.unify(target, input, arg);
                }
            }
        }
        if let Some(&extra) = args.get(inputs.len()).filter(|_| !is_variadic) {
            self.gap("a call has an argument too many", extra);
        }
        for &missing in inputs.iter().skip(args.len()) {
            let unknown = self.gap("a call lacks an argument", args.last().copied().unwrap_or(self.body.root));
            self.poison(missing, unknown);
        }
        checked
    }

    fn current_target(&mut self, ty: Ty) -> Ty {
        if self.infcx.resolve(ty).has(opaque_solver::Flags::TYPE_VAR) {
            self.select();
        }
        self.infcx.resolve(ty)
    }

    pub(super) fn check_method_call(
        &mut self,
        receiver: ExprId,
        method: MemberName,
        args: &[ExprId],
        expect: Expect,
        at: ExprId,
    ) -> Typed {
        let receiver = self.check(receiver, Expect::Nothing);
        let found = match self.find_method(receiver, method, at) {
            Ok(found) => found,
            Err(unknown) => return self.check_unknown(unknown, vec![receiver], args),
        };
        self.checked.methods.insert(at, found.member.def);
        self.apply_derefs(receiver, &found.derefs);
        self.adjust_receiver(receiver, found.autoref, found.unsized_to);
        let (kind, callee_ty) = self.use_member(found.member, None, method.args, at);
        let callee = self.tree.add(kind, callee_ty, at);
        let (_, signature) = self.infcx.call_signature(callee_ty).expect("a method is a function");
        self.collect_goals(self.site(at), None);
        self.unify(self.ty(receiver), signature[0], at);
        self.select();
        let (inputs, output) = signature.split_output();
        let output = self.with_lifetimes_of_call(output, at);
        let args = [receiver].into_iter().chain(self.check_arguments(&inputs[1..], output, args, expect, at)).collect();
        (ExprKind::Call { callee, args, via: CallVia::Signature }, output)
    }

    fn adjust_receiver(&mut self, receiver: ExprRef, autoref: Autoref, unsized_to: Option<Ty>) {
        let ty = self.infcx.resolve(self.ty(receiver));
        match (autoref, ty.kind()) {
            (Autoref::None, Kind::Ref(mutability)) => {
                self.tree.wrap(receiver, ty.referent(), ExprKind::Deref);
                self.borrow(receiver, mutability);
            }
            (Autoref::None, _) => {}
            (Autoref::Borrow(mutability), _) => {
                self.borrow(receiver, mutability);
                if let Some(slice) = unsized_to {
                    self.convert(receiver, Conversion::Unsize, Ty::reference(Ty::erased(), slice, mutability));
                }
            }
            (Autoref::ConstPointer, _) => {
                self.convert(receiver, Conversion::Pointer, Ty::new(Kind::Ptr(Mutability::Shared), ty.args()))
            }
        }
    }
}

//! The parts that an auto trait is asked of in turn, each with the step by which a user would get to it.

use opaque_solver::{DefId, Flags, Gap, Head, InferCtxt, Kind, Lang, Predicate, PredicateKind, Site, Ty};

use crate::body::Pat;
use crate::{Engine, Via};

impl Engine<'_> {
    /// The goals that this one comes down to. `None` if it stands or falls by itself.
    pub(super) fn parts(&self, infcx: &mut InferCtxt<'_>, goal: Predicate) -> Option<Vec<(Predicate, Via)>> {
        let (cx, program) = (infcx.cx, self.program);
        let PredicateKind::Trait(def) = goal.kind else { return None };
        let ty = Some(goal.self_ty()).filter(|_| program.trait_flags(def).is_auto)?;
        let head = Head::of(ty)?;
        let impls = program.trait_impls(infcx.env().scope(), def, Some(head));
        let is_for_it =
            |it: &&DefId| head != Head::Unnameable && Head::of(program.impl_header(**it).args[0]) == Some(head);
        let impls: Vec<DefId> = impls.iter().filter(is_for_it).copied().collect();
        if !impls.is_empty() {
            let clauses = impls.into_iter().find_map(|it| self.clauses_of_impl(infcx, it, goal))?;
            return Some(clauses.into_iter().map(|clause| (clause, Via::Part)).collect());
        }
        let args = ty.args();
        let unnamed = |types: &[Ty]| types.iter().map(|&ty| (ty, Via::Part)).collect();
        let parts: Vec<(Ty, Via)> = match ty.kind() {
            Kind::Opaque(opaque) => vec![(self.hidden_type(opaque).ty.subst(&args), Via::HiddenType(opaque))],
            Kind::Adt(_) if cx.is_lang_adt(ty, Lang::PhantomData) => unnamed(&args),
            Kind::Adt(adt) => {
                let adt = program.adt(adt);
                let fields = adt.fields();
                fields.map(|field| (field.ty.subst(&args), Via::Field(field.def))).collect()
            }
            Kind::Ref(_) => unnamed(&args[1..]),
            Kind::Ptr(_) | Kind::Array | Kind::Slice => unnamed(&args[..1]),
            Kind::Tuple => unnamed(&args),
            Kind::Closure(site) | Kind::AsyncClosure(site) => self.captures(site, ty.closure_parts()?.captures),
            Kind::Coroutine(site) if cx.lang_of(def) != Some(Lang::Unpin) => {
                let held = self.held_by(site).into_iter().map(|held| {
                    let via = Via::HeldAcrossAwait { name: held.name, site: held.site, await_site: held.await_site };
                    (held.ty.subst(&args[2..]), via)
                });
                self.captures(site, args[1]).into_iter().chain(held).collect()
            }
            _ => return None,
        };
        Some(parts.into_iter().map(|(part, via)| (Predicate::implements(def, [part]), via)).collect())
    }

    /// The where-clauses of an impl, if it is a positive one whose header fits.
    fn clauses_of_impl(&self, infcx: &mut InferCtxt<'_>, impl_def: DefId, goal: Predicate) -> Option<Vec<Predicate>> {
        let program = self.program;
        let header = Some(program.impl_header(impl_def)).filter(|header| !header.is_negative)?;
        infcx.probe(|infcx| {
            let args = infcx.fresh_args(impl_def);
            let header = header.args.subst(&args).map(|ty| infcx.normalize(ty));
            infcx.equate_args(&goal.args, &header).ok()?;
            let clauses: Vec<Predicate> = program.predicates(impl_def).iter().map(|it| it.subst(&args)).collect();
            // A parameter that the header leaves open is the value of an associated type.
            for &clause in clauses.iter().filter(|it| matches!(it.kind, PredicateKind::Projection(_))) {
                infcx.evaluate(clause);
            }
            let open = |part: Ty| part.is_var().then(|| Gap::new("an impl's parameter is not inferred", None).into());
            let close = |ty: Ty| infcx.resolve(ty).replace(Flags::TYPE_VAR, &mut |part| open(part));
            Some(clauses.into_iter().map(|clause| clause.map(close)).collect())
        })
    }

    /// Names each element of the tuple that a closure or future captures.
    fn captures(&self, site: Site, captured: Ty) -> Vec<(Ty, Via)> {
        if captured.kind() != Kind::Tuple {
            return vec![(captured, Via::Part)];
        }
        let (checked, body) = (self.checked_body(site.owner), self.body(site.owner));
        let of_async_fn = body.filter(|_| self.is_async_fn_body(site));
        let via = |index: usize| match &of_async_fn {
            Some(body) => {
                let pat = *body.params.get(index)?;
                let name = if let Pat::Binding { local, .. } = body[pat] {
                    body.locals[local.0 as usize].as_str()
                } else {
                    "_"
                };
                Some(Via::Captured { name: name.to_owned(), site: Site { node: pat.into(), ..site } })
            }
            None => {
                let capture = checked.captures.get(&site.node)?.get(index)?;
                Some(Via::Captured { name: capture.name.clone(), site: capture.site })
            }
        };
        captured.args().into_iter().enumerate().map(|(index, ty)| (ty, via(index).unwrap_or(Via::Part))).collect()
    }
}

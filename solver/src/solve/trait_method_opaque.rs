//! `impl Trait` in a trait method is an associated type that no impl spells out. Its value is whatever stands in its
//! place in the impl's signature, or the opaque of the default body.

use super::assembly::{Goal, Tried};
use crate::{
    Args, DefId, DefineOpaqueTypes, Flags, Gap, InferCtxt, ItemKind, Kind, MemberKind, NoSolution, PredicateKind, Site,
    Ty,
};

impl InferCtxt<'_> {
    pub(super) fn project_trait_method_opaque(&mut self, goal: Goal, impl_def: DefId, impl_args: Args) -> Tried {
        let program = self.cx.program;
        let (def, own_args, _) = goal.projection().ok_or(NoSolution)?;
        let alias_args = goal.predicate.args.split_output().0;
        let declared = program.item(def).parent.ok_or(NoSolution)?;
        let name = program.item(declared).name;
        let members = program.members(impl_def);
        let Some(method) = members.iter().find(|member| member.name == name && member.kind != MemberKind::Type) else {
            return self.project(goal, program.opaque(def).identity.subst(alias_args));
        };
        self.solve_nested()?;
        let generics = program.generics(method.def);
        // Types and consts correspond by position. Lifetimes may be declared differently, and follow the inputs.
        let mut positional = own_args.iter().copied().filter(|arg| !arg.is_region());
        let mut method_args = impl_args.to_vec();
        for param in &generics.params[generics.parent_count..] {
            method_args.push(if param.is_lifetime() {
                self.fresh_region()
            } else {
                positional.next().ok_or(NoSolution)?
            });
        }
        let (in_trait, in_impl) = (program.signature(declared), program.signature(method.def));
        if self.mode().tracks_regions {
            let left = in_trait.inputs.subst(alias_args).map(|ty| self.normalize(ty));
            let right = in_impl.inputs.subst(&method_args).map(|ty| self.normalize(ty));
            self.attempt(|this| this.equate_args(&left, &right)).ok();
        }
        let found = self.find_in_output(def, in_trait.output, in_impl.output.subst(&method_args), alias_args);
        let mismatch = || Gap::new("this method's return type does not fit its trait's", Site::item(method.def)).into();
        self.project(goal, found.unwrap_or_else(mismatch))
    }

    /// The part of `actual` that stands where `wanted` does in `declared`, looking through the bounds of outer
    /// `impl Trait`s, as in `impl Future<Output = impl Debug>`.
    fn find_in_output(&mut self, wanted: DefId, declared: Ty, actual: Ty, args: &[Ty]) -> Option<Ty> {
        let program = self.cx.program;
        let mut slots: Vec<(DefId, Ty)> = Vec::new();
        let mut pairs = vec![(declared, actual)];
        while let Some((declared, actual)) = pairs.pop() {
            let first_new = slots.len();
            let mut stand_ins = args.to_vec();
            let pattern = declared.replace(Flags::PROJECTION, &mut |part| match part.kind() {
                Kind::Projection(def) if program.item(def).kind == ItemKind::Opaque => {
                    slots.push((def, self.fresh_ty()));
                    stand_ins.extend(slots.last().map(|slot| slot.1));
                    let param = crate::Param { index: stand_ins.len() as u32 - 1, name: program.item(def).name };
                    Some(Kind::Param(param).into())
                }
                _ => None,
            });
            let (pattern, actual) = (self.normalize(pattern.subst(&stand_ins)), self.normalize(actual));
            self.equate(pattern, actual, DefineOpaqueTypes::No).ok()?;
            for &(def, value) in &slots[first_new..] {
                if def == wanted {
                    return Some(value);
                }
                for bound in program.item_bounds(def).iter().filter(|it| it.self_ty().kind() == Kind::Projection(def)) {
                    if let PredicateKind::Projection(associated) = bound.kind {
                        let opened = self.open(bound.args);
                        let (bound_args, nested) = opened.split_output();
                        let rest = bound_args[1..].iter().map(|arg| arg.subst(args));
                        pairs.push((
                            nested,
                            Ty::new(Kind::Projection(associated), Args::from_iter([value].into_iter().chain(rest))),
                        ));
                    }
                }
            }
        }
        None
    }
}

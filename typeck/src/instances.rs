//! The function that a call runs, and the arguments that a body gives to generic functions.

use std::iter;

use opaque_solver::{Args, DefId, Flags, Head, ItemKind, MemberKind, Site, Sort, Ty, Verdict};

use crate::Engine;
use crate::tree::ExprKind;

/// A function with an argument for each of its generic parameters, and the place that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    pub function: DefId,
    pub args: Args,
    pub site: Site,
}

impl Engine<'_> {
    /// Those of the project's own generic functions that `is_wanted`, and that depend on no parameter of the body.
    pub fn instances_named(&self, owner: DefId, is_wanted: impl Fn(DefId) -> bool) -> Vec<Instance> {
        let is_generic = |args: Args| args.iter().any(|arg| !arg.is_region());
        let Some(first) = self.first_pass(owner) else { return Vec::new() };
        let named = first.tree.exprs.iter().filter_map(|expr| {
            let ExprKind::Item(item) = expr.kind else { return None };
            let is_closed =
                is_generic(item.args) && !item.args.has(Flags::TYPE_PARAM | Flags::UNKNOWN | Flags::TYPE_VAR);
            let (function, args) = is_closed
                .then_some(item.def)
                .filter(|&it| is_wanted(it))
                .and_then(|it| self.resolve_call(it, item.args, owner))?;
            let site = Site { owner, node: expr.origin.into() };
            (is_generic(args) && self.program.can_be_edited(function)).then_some(Instance { function, args, site })
        });
        named.collect()
    }

    pub(crate) fn find_instances_with_opaques(&self, owner: DefId) -> Vec<Instance> {
        self.instances_named(owner, |function| !self.program.declared_opaques(function).is_empty())
    }

    /// For a trait's method, that of the one impl which applies, or else its default body. `None` for what has no body.
    pub(crate) fn resolve_call(&self, function: DefId, args: Args, within: DefId) -> Option<(DefId, Args)> {
        let (program, item) = (self.program, self.program.item(function));
        let (function, args) = match item.parent.filter(|&it| program.item(it).kind == ItemKind::Trait) {
            None => (function, args.to_vec()),
            Some(trait_def) => {
                let (of_trait, own) = args.split_at_checked(program.generics(trait_def).params.len())?;
                let (impl_def, of_impl) = self.impl_for(trait_def, of_trait, within)?;
                let members = program.members(impl_def);
                match members.iter().find(|it| it.name == item.name && it.kind != MemberKind::Type) {
                    Some(member) => (member.def, [&of_impl, own].concat()),
                    None => (function, args.to_vec()),
                }
            }
        };
        let padded = args.into_iter().chain(iter::repeat_with(Ty::erased)).map(Ty::erase_regions);
        let is_defined = item.kind == ItemKind::Fn && program.has_body(function);
        is_defined.then(|| (function, padded.take(program.generics(function).params.len()).collect()))
    }

    fn impl_for(&self, trait_def: DefId, args: &[Ty], within: DefId) -> Option<(DefId, Args)> {
        let (program, mut infcx) = (self.program, self.revealing(within));
        let head = Head::of(args[0]).filter(|head| !matches!(head, Head::Dyn(_)) && args[0].param().is_none())?;
        let impls = program.trait_impls(program.impl_scope(within), trait_def, Some(head));
        let mut applying = impls.iter().filter_map(|&impl_def| {
            infcx.probe(|infcx| {
                let params = program.generics(impl_def).identity().into_iter();
                let vars: Args =
                    params.map(|it| if it.is_region() { Ty::erased() } else { infcx.fresh(Sort::General) }).collect();
                let header = program.impl_header(impl_def).args.subst(&vars).map(|it| infcx.normalize(it));
                infcx.equate_args(&header, args).and_then(|()| infcx.solve_goals()).ok()?;
                let clauses = program.predicates(impl_def);
                let holds = clauses.iter().all(|it| infcx.evaluate(it.subst(&vars)).verdict != Verdict::Fails);
                Some((impl_def, vars.map(|it| infcx.resolve(it)))).filter(|it| holds && !it.1.has(Flags::TYPE_VAR))
            })
        });
        applying.next().filter(|_| applying.next().is_none())
    }
}

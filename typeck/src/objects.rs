//! A method that returns an opaque has no entry in a vtable, so its trait cannot be a `dyn` type.

use opaque_solver::{DefId, ItemKind, Kind, Lang, MemberKind, Predicate, PredicateKind, Site, Ty};

use crate::{Culprit, Engine, Problem, ProblemKind};

impl Engine<'_> {
    /// The first such `dyn` type in an item's signature, or else in its body.
    pub(crate) fn incompatible_object(&self, item: DefId) -> Option<Problem> {
        let program = self.program;
        let declared = |ty: Ty| vec![(Site::item(item), ty)];
        let mut places = match program.item(item).kind {
            ItemKind::Fn | ItemKind::Const | ItemKind::Static => {
                let (inputs, output) = self.body_signature(item);
                declared(Ty::tuple(inputs.into_iter().chain([output])))
            }
            ItemKind::Impl => declared(Ty::tuple(program.impl_header(item).args)),
            ItemKind::Adt => {
                let adt = program.adt(item);
                adt.fields().map(|field| (Site::item(field.def), field.ty)).collect()
            }
            _ => Vec::new(),
        };
        places.extend(self.first_pass(item).iter().flat_map(|first| first.written_objects.clone()));
        let (site, (trait_def, culprit)) =
            places.into_iter().find_map(|(site, ty)| Some((site, self.obstacle_in(ty, item)?)))?;
        // A macro that did not run may have been the one to box the future.
        let is_sure =
            culprit.opaque().is_none_or(|opaque| program.missing_own_impls(program.item(opaque).krate).is_none());
        is_sure.then_some(Problem::new(site, culprit, ProblemKind::NotDynCompatible { trait_def }))
    }

    /// The trait of such a `dyn` type in `ty`. The future of an `AsyncFn` call is another type for each impl too.
    pub(crate) fn obstacle_in(&self, ty: Ty, item: DefId) -> Option<(DefId, Culprit)> {
        ty.find(opaque_solver::Flags::OBJECT, |part| {
            let principal = part.args().get(1).filter(|_| part.kind() == Kind::Dyn)?.def()?;
            let traits = self.cx().object_bounds(part).into_iter().filter_map(|bound| match bound.kind {
                PredicateKind::Trait(def) => Some(def),
                _ => None,
            });
            let traits = Vec::from_iter(traits);
            if traits.iter().any(|&def| self.cx().lang_of(def) == Some(Lang::AsyncFnMut)) {
                return Some((principal, Culprit::Type(item, part)));
            }
            let traits = traits.into_iter();
            let mut methods =
                traits.flat_map(|def| self.program.members(def).to_vec()).filter(|it| it.kind == MemberKind::Method);
            methods.find_map(|method| Some((principal, self.opaque_in_vtable(method.def)?.into())))
        })
    }

    fn opaque_in_vtable(&self, method: DefId) -> Option<DefId> {
        let opaque = *self.program.declared_opaques(method).first()?;
        let sized =
            Predicate::implements(self.program.lang_item(Lang::Sized)?, [self.program.generics(method).identity()[0]]);
        let exempts = |clause: &Predicate| *clause == sized || matches!(clause.kind, PredicateKind::Unknown(_));
        (!self.env(method).clauses().iter().any(exempts)).then_some(opaque)
    }
}

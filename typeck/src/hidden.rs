//! `type_of`, and looking behind an opaque at the place where it is used.

use std::sync::Arc;

use opaque_solver::{
    Args, DefId, DefiningAnchor, Flags, Gap, InferCtxt, ItemKind, Kind, MemberKind, Mode, Param, Region, Site, Ty,
};

use crate::check::Definition;
use crate::scope::is_alias;
use crate::{Engine, HiddenType};

impl Engine<'_> {
    /// What each body of the defining scope says the hidden type is, in source order.
    pub(crate) fn definitions(&self, opaque: DefId) -> Vec<(DefId, Definition)> {
        let given_by = |body| {
            let first = self.first_pass(body)?;
            let second = first.has_lifetimes_to_name(self).then(|| self.second_pass(body));
            let definitions = second.as_ref().map_or(&first.definitions, |second| &second.definitions);
            Some((body, *definitions.iter().find(|it| it.opaque == opaque)?))
        };
        self.definers(opaque).into_iter().filter_map(given_by).collect()
    }

    pub(crate) fn find_hidden_type(&self, opaque: DefId) -> Arc<HiddenType> {
        let definitions = self.definitions(opaque);
        let types = definitions.iter().map(|(_, definition)| definition.hidden);
        let best = types.min_by_key(|ty| (ty.is_unknown(), ty.has(Flags::UNKNOWN)));
        let uses = self.definers(opaque).into_iter().flat_map(|body| self.checked_body(body).defining_uses.clone());
        Arc::new(HiddenType {
            ty: best.unwrap_or_else(|| self.undefined(opaque)),
            uses: uses.filter(|it| it.opaque == opaque).collect(),
        })
    }

    /// The hidden type of an opaque that no body defines.
    fn undefined(&self, opaque: DefId) -> Ty {
        let definers = self.definers(opaque);
        if let Some(gap) = definers.iter().find_map(|&body| self.summary(body).first_gap) {
            return gap.into();
        }
        let is_rejected = |&body: &DefId| self.summary(body).has_problems;
        let reason = match is_alias(self.program, opaque) {
            _ if definers.iter().any(is_rejected) => "the code that should define it has an error",
            false if definers.is_empty() => "its function has no body",
            false if self.rules.undefined_return_opaque_is_unit() => return Ty::unit(),
            _ => "nothing defines it",
        };
        Gap::new(reason, Site::item(opaque)).into()
    }

    /// Takes off one layer: the hidden type of an opaque for these arguments, normalized as seen from the item
    /// `within`. A trait method's opaque gives what the impl returns, when the impl is known. Else `None`.
    pub fn reveal(&self, alias: Ty, within: DefId) -> Option<Ty> {
        match alias.kind() {
            Kind::Opaque(def) => {
                let hidden = self.hidden_type(def).ty.subst(&alias.args());
                Some(self.normalized(hidden, within).unwrap_or(hidden))
            }
            Kind::Projection(_) => self.normalized(alias, within).filter(|ty| ty.kind() != alias.kind()),
            _ => None,
        }
    }

    /// With its projections replaced by their values, keeping the lifetimes that follow from them.
    pub(crate) fn normalized(&self, ty: Ty, within: DefId) -> Option<Ty> {
        if !ty.has(Flags::PROJECTION) {
            return Some(ty);
        }
        let mode = Mode { tracks_regions: true, ..Mode::new(DefiningAnchor::Error) };
        let mut infcx = InferCtxt::new(self.cx(), self.env(within), mode);
        // The type of a problem may hold variables of the context that found it.
        let ty = ty.replace(Flags::VAR, &mut |part| match part.kind() {
            Kind::Var(sort, _) => Some(infcx.fresh(sort)),
            _ => None,
        });
        let normalized = infcx.normalize(ty);
        infcx.solve_goals().ok()?;
        let closed =
            infcx.resolve(normalized).replace(Flags::REGION_VAR, &mut |part| part.is_region().then(Ty::erased));
        (!closed.has(Flags::TYPE_VAR)).then_some(closed)
    }

    /// What each impl of a trait returns for an `impl Trait` of one of its methods: the impl, and a type in its terms.
    pub fn implementations(&self, opaque: DefId) -> Vec<(DefId, Ty)> {
        let trait_def = self.cx().trait_of(opaque);
        if self.program.item(trait_def).kind != ItemKind::Trait {
            return Vec::new();
        }
        let returned_by = |&impl_def: &DefId| {
            let (alias, within) = self.as_seen_by_impl(opaque, impl_def)?;
            Some((impl_def, self.reveal(alias, within)?))
        };
        self.program
            .trait_impls(self.program.impl_scope(trait_def), trait_def, None)
            .iter()
            .filter_map(returned_by)
            .collect()
    }

    /// A trait method's `impl Trait` in the terms of an impl's method, and that method. If the impl keeps the
    /// default body, the impl itself stands for it.
    pub(crate) fn as_seen_by_impl(&self, opaque: DefId, impl_def: DefId) -> Option<(Ty, DefId)> {
        let (args, method) = self.trait_method_args(self.program.item(opaque).parent?, impl_def)?;
        Some((Ty::new(Kind::Projection(opaque), args), method))
    }

    /// The parameters of a trait's method in the terms of an impl's, and that method or else the impl.
    pub(crate) fn trait_method_args(&self, declared: DefId, impl_def: DefId) -> Option<(Args, DefId)> {
        let program = self.program;
        let members = program.members(impl_def);
        let method = members.iter().find(|it| it.name == program.item(declared).name && it.kind != MemberKind::Type);
        let inherited = program.generics(impl_def).params.len();
        let generics = program.generics(declared);
        let own = &generics.params[generics.parent_count..];
        let given = method.map(|method| program.generics(method.def).identity()).unwrap_or(Args::EMPTY);
        let (mut lifetimes, mut types): (Vec<Ty>, Vec<Ty>) =
            given.into_iter().skip(inherited).partition(|arg| arg.is_region());
        lifetimes.reverse();
        types.reverse();
        let own_args = (inherited as u32..).zip(own).map(|(index, declared)| {
            let param = Param { index, name: declared.name };
            match (method, declared.is_lifetime()) {
                (Some(_), true) => Some(lifetimes.pop().unwrap_or_else(Ty::erased)),
                (Some(_), false) => types.pop(),
                (None, true) => Some(Region::Param(param).into()),
                (None, false) => Some(Kind::Param(param).into()),
            }
        });
        let args: Option<Args> = program.impl_header(impl_def).args.into_iter().map(Some).chain(own_args).collect();
        Some((args?, method.map_or(impl_def, |method| method.def)))
    }
}

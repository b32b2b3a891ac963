//! What declarations promise of an opaque, checked once hidden types are known.
//!
//! These are the design notes' later passes: they run under `DefiningAnchor::Error`, with the storage prepopulated.

use opaque_solver::{
    DefId, DefiningAnchor, Flags, InferCtxt, ItemKind, Lang, Member, MemberKind, Mode, OpaqueUse, Predicate,
    PredicateKind, Site, Ty, Verdict,
};

use crate::scope::is_alias;
use crate::{Engine, Problem, ProblemKind};

impl Engine<'_> {
    pub(crate) fn broken_promise(&self, item: DefId) -> Option<Problem> {
        let program = self.program;
        let problem = match program.item(item).kind {
            ItemKind::Fn => self.ill_formed_signature(item).or_else(|| self.unmet_promise_of_method(item)),
            ItemKind::TypeAlias => self.unmet_bound_of_alias(item).or_else(|| self.unmet_promise_of_type(item)),
            ItemKind::Static => self.unshareable_static(item),
            _ => None,
        };
        problem.filter(|_| self.knows_where_clauses(item))
    }

    /// The member of the implemented trait that `member` provides, and the impl.
    pub(crate) fn declaration_of(&self, member: DefId) -> Option<(Member, DefId)> {
        let (program, item) = (self.program, self.program.item(member));
        let impl_def = item.parent.filter(|&it| program.item(it).kind == ItemKind::Impl)?;
        let members = program.members(program.impl_header(impl_def).trait_def?);
        let is_it = |it: &&Member| it.name == item.name && (it.kind == MemberKind::Type) == (item.kind != ItemKind::Fn);
        Some((*members.iter().find(is_it)?, impl_def))
    }

    /// What an impl's method returns must meet the bounds of the `impl Trait` in the trait's method.
    fn unmet_promise_of_method(&self, method: DefId) -> Option<Problem> {
        let (declared, impl_def) = self.declaration_of(method)?;
        self.program.declared_opaques(declared.def).iter().find_map(|&promised| {
            let alias = self.as_seen_by_impl(promised, impl_def)?.0.erase_regions();
            let mut infcx = self.following_leaks(method);
            let returned = infcx.normalize(alias);
            let own = returned.find_opaque(|def| self.program.item(def).parent == Some(method));
            let bounds = self.cx().bounds_for_hidden_type(alias, returned);
            self.first_unmet(&mut infcx, bounds, method, Site::item(own.unwrap_or(method)), own.unwrap_or(promised))
        })
    }

    /// The opaque of an associated type must offer the bounds that the trait declares for it.
    fn unmet_promise_of_type(&self, member: DefId) -> Option<Problem> {
        let program = self.program;
        let opaque = *program.declared_opaques(member).first()?;
        let (declared, impl_def) = self.declaration_of(member)?;
        let own_args = program.generics(member).identity().into_iter().skip(program.generics(impl_def).params.len());
        let args: Vec<Ty> = program.impl_header(impl_def).args.into_iter().chain(own_args).collect();
        let bounds = program.item_bounds(declared.def).iter().map(|bound| bound.subst(&args)).collect();
        self.first_unmet(&mut self.following_leaks(member), bounds, member, Site::item(opaque), opaque)
    }

    /// A body may assume more of its parameters than the alias does. The hidden type must not need that.
    fn unmet_bound_of_alias(&self, alias: DefId) -> Option<Problem> {
        let opaques = self.program.declared_opaques(alias);
        let definition = |&def: &DefId| OpaqueUse {
            opaque: self.program.opaque(def).identity.erase_regions(),
            hidden: self.hidden_type(def).ty.erase_regions(),
        };
        let definitions: Vec<OpaqueUse> = opaques.iter().map(definition).collect();
        let is_settled = |&def: &DefId| self.definers(def).into_iter().all(|body| self.is_sound(body));
        if !definitions.iter().any(|it| it.hidden.has(Flags::TYPE_PARAM)) || !opaques.iter().all(is_settled) {
            return None;
        }
        let mut infcx = InferCtxt::new(self.cx(), self.env(alias), Mode::new(DefiningAnchor::Error));
        // Its bounds may name the other opaques that are defined along with it.
        let bodies = opaques.iter().flat_map(|&def| self.definers(def));
        let companions = bodies.flat_map(|body| self.definable(body)).filter(|&def| is_alias(self.program, def));
        companions.for_each(|def| infcx.store_opaque(definition(&def)));
        opaques.iter().zip(definitions).filter(|&(&def, _)| is_alias(self.program, def)).find_map(|(&def, entry)| {
            let mut bounds = self.cx().bounds_for_hidden_type(entry.opaque, entry.hidden);
            if !entry.hidden.has(Flags::CLOSURE) {
                bounds.extend(self.requirements(entry.hidden, Flags::TYPE_PARAM));
            }
            self.first_unmet(&mut infcx, bounds, alias, self.hidden_type(def).uses.first()?.site, def)
        })
    }

    fn unshareable_static(&self, item: DefId) -> Option<Problem> {
        let ty = self.program.declared_type(item).filter(|ty| ty.has(Flags::OPAQUE) && self.program.is_shared(item))?;
        let goal = Predicate::implements(self.program.lang_item(Lang::Sync)?, [ty]);
        self.unmet_auto_trait(goal, item, Site::item(item), None)
    }

    pub(crate) fn first_unmet(
        &self,
        infcx: &mut InferCtxt<'_>,
        bounds: Vec<Predicate>,
        item: DefId,
        site: Site,
        opaque: DefId,
    ) -> Option<Problem> {
        let goal = bounds.into_iter().find(|&bound| infcx.evaluate(bound).verdict == Verdict::Fails)?;
        let failure = self.failure(infcx, goal);
        let leaf = failure.leaf();
        if matches!(leaf.kind, PredicateKind::Trait(def) if self.program.trait_flags(def).is_auto) {
            return self.unmet_auto_trait(goal, item, site, Some(opaque));
        }
        let kind = ProblemKind::UnmetBound { goal: infcx.resolve_predicate(goal), leaf };
        (failure.missing_impls.is_none() && !self.may_be_abridged(leaf)).then_some(Problem::new(site, opaque, kind))
    }
}

//! What all inference contexts share: the program, the rules, and what is already worked out.

use crate::facts::Reader;
use crate::{
    Args, Cache, DefId, ItemKind, Kind, Lang, MemberKind, ParamKind, Program, Region, Rules, Site, Symbol, Ty,
};

#[derive(Clone, Copy)]
pub struct Context<'p> {
    pub program: &'p dyn Program,
    pub hidden: &'p dyn HiddenTypes,
    /// Must have been filled under the same `rules`.
    pub cache: &'p Cache,
    pub rules: Rules,
    /// While an answer for the cache is worked out, this is also `program` and `hidden`.
    pub(crate) reader: Option<&'p Reader<'p>>,
}

/// What only checking a body can tell. It is read under [`crate::Reveal::All`] and when auto traits are followed.
pub trait HiddenTypes {
    /// The final hidden type, in terms of the opaque's parameters.
    fn type_of(&self, opaque: DefId) -> Ty;

    /// The types that a coroutine holds across its awaits, in terms of its owner's parameters.
    fn held_across_await(&self, coroutine: Site) -> Args;

    /// [`Context::read_group`], as a query.
    fn holds(&self, group: crate::FactGroup) -> bool;
}

impl<'p> Context<'p> {
    pub fn new(program: &'p dyn Program, hidden: &'p dyn HiddenTypes, cache: &'p Cache, rules: Rules) -> Self {
        Context { program, hidden, cache, rules, reader: None }
    }

    pub fn lang_of(self, def: DefId) -> Option<Lang> {
        let all = || Lang::ALL.iter().filter_map(|&item| Some((self.program.lang_item(item)?, item))).collect();
        self.cache.lang_items.get_or_init(all).get(&def).copied()
    }

    pub fn is_lang_adt(self, ty: Ty, item: Lang) -> bool {
        matches!(ty.kind(), Kind::Adt(def) if self.lang_of(def) == Some(item))
    }

    pub fn associated_type(self, trait_item: Lang, name: &str) -> Option<DefId> {
        let members = self.program.members(self.program.lang_item(trait_item)?);
        let name = Symbol::new(name);
        members.iter().find(|member| member.kind == MemberKind::Type && member.name == name).map(|member| member.def)
    }

    /// The trait of an associated type, or of an `impl Trait` in a trait method.
    pub fn trait_of(self, mut member: DefId) -> DefId {
        while let (item, Some(parent)) = (self.program.item(member), self.program.item(member).parent) {
            if item.kind == ItemKind::Trait {
                break;
            }
            member = parent;
        }
        member
    }

    /// The fn pointer type of a function item, with its late-bound lifetimes bound.
    pub fn fn_item_signature(self, def: DefId, args: Args) -> Ty {
        let generics = self.program.generics(def);
        let late = generics.params.iter().filter(|param| param.kind == ParamKind::LateLifetime);
        let bound = (0..).zip(late).map(|(index, param)| Region::Bound { depth: 0, index, name: param.name }.into());
        let args: Vec<Ty> = args.into_iter().chain(bound).collect();
        let signature = self.program.signature(def);
        Ty::fn_ptr(signature.header, signature.inputs.subst(&args), signature.output.subst(&args))
    }
}

//! What an opaque captures, what its hidden type uses, and the difference.

use std::collections::BTreeSet;

use opaque_solver::{DefId, Flags, ItemKind, Kind, OpaqueOrigin, ParamKind, PredicateKind, Region, RuleSet, Ty};
use opaque_typeck::body::Pat;

use crate::Captures;
use crate::analysis::Analysis;
use crate::terms::{ELIDED, held_parts, param_index, parts};

/// Generic parameters, by index.
pub type Params = BTreeSet<u32>;

impl Analysis<'_> {
    pub(super) fn captures(&self, opaque: DefId) -> Captures {
        let owner = self.owner(opaque);
        let names = |params: &Params| params.iter().map(|&index| self.param_label(owner, index)).collect();
        let list = |params: &Params| join(params.iter().map(|&index| self.lifetime_in_prose(owner, index)));
        let captured = self.captured(opaque);
        let mut notes = Vec::new();
        let needless = self.over_captured(opaque);
        if !needless.is_empty() {
            notes.push(format!(
                "over-capture: callers are held to {}, which the hidden type does not need; `use<..>` can leave that out",
                list(&needless)
            ));
        }
        let added = self.added_by_2024(opaque);
        if !added.is_empty() {
            notes.push(format!("edition 2024 would also capture {}", list(&added)));
        }
        Captures { captured: names(&captured), used: self.used(opaque).map(|used| names(&(&used & &captured))), notes }
    }

    pub fn captured(&self, opaque: DefId) -> Params {
        self.identity(opaque).args().into_iter().filter_map(param_index).collect()
    }

    /// `None` while any part of the hidden type, or a lifetime in it, is not known.
    fn used(&self, opaque: DefId) -> Option<Params> {
        let hidden: Vec<Ty> = held_parts(self.hidden(self.declaration(opaque))?).collect();
        let is_open =
            |part: &Ty| matches!(part.kind(), Kind::Unknown(_) | Kind::Var(..) | Kind::Region(Region::Erased));
        (!hidden.iter().any(is_open)).then(|| hidden.into_iter().filter_map(param_index).collect())
    }

    /// The captured parameters that neither the hidden type nor the bounds can do without.
    pub fn needed(&self, opaque: DefId) -> Option<Params> {
        let bounds = self.program.item_bounds(opaque);
        let written: Vec<Ty> = bounds.iter().flat_map(|bound| bound.args.into_iter().skip(1)).collect();
        let written: Vec<Ty> = written.into_iter().filter(|ty| ty.def() != Some(opaque)).collect();
        let named = parts(&written, Flags::PARAM).filter_map(param_index);
        Some(self.used(opaque)?.into_iter().chain(named).collect())
    }

    /// The lifetimes that keep something borrowed for no reason.
    pub fn over_captured(&self, opaque: DefId) -> Params {
        match self.needed(opaque) {
            Some(needed) if self.chooses_its_captures(opaque) => {
                self.that_matter(opaque, &self.captured(opaque), &needed)
            }
            _ => Params::new(),
        }
    }

    /// The lifetimes that would keep something borrowed after a move to edition 2024, and do not now.
    pub fn added_by_2024(&self, opaque: DefId) -> Params {
        let is_precise = self.source.opaque_syntax(opaque).is_none_or(|syntax| syntax.precise_captures.is_some());
        if self.edition(opaque) >= 2024 || is_precise || !self.chooses_its_captures(opaque) {
            return Params::new();
        }
        let then: Params = self.source.implicit_captures(opaque, 2024).into_iter().collect();
        self.that_matter(opaque, &then, &self.captured(opaque))
    }

    /// Whether a `use<..>` on it could change what it captures.
    pub(crate) fn chooses_its_captures(&self, opaque: DefId) -> bool {
        self.origin(opaque) == OpaqueOrigin::Return
            && !self.follows_a_trait(opaque)
            && self.rule_set(opaque) == RuleSet::Current
    }

    /// The lifetimes among `candidates` that restrict a caller beyond those `kept`. One that outlives a kept lifetime
    /// does not, and with a `+ 'a` bound none does.
    fn that_matter(&self, opaque: DefId, candidates: &Params, kept: &Params) -> Params {
        if self.own_bounds(self.identity(opaque)).any(|bound| bound.kind == PredicateKind::Outlives) {
            return Params::new();
        }
        let owner = self.owner(opaque);
        let is_kept = |lifetime: Ty| param_index(lifetime).is_some_and(|index| kept.contains(&index));
        let references = parts(&self.program.signature(owner).inputs, Flags::REGION_PARAM);
        let implied = references.filter(|ty| matches!(ty.kind(), Kind::Ref(_))).map(|ty| (ty.referent(), ty.args()[0]));
        let clauses = self.program.predicates(owner);
        let declared = clauses.iter().filter(|it| it.kind == PredicateKind::Outlives).map(|it| it.sides());
        let longer: Vec<Ty> = implied.chain(declared).filter(|pair| is_kept(pair.1)).map(|pair| pair.0).collect();
        let harmless: Params = parts(&longer, Flags::REGION_PARAM).filter_map(param_index).collect();
        let generics = self.program.generics(owner);
        let matters = |index: &u32| generics.params[*index as usize].is_lifetime() && !harmless.contains(index);
        candidates.difference(kept).copied().filter(matters).collect()
    }

    /// `'a` or `T`. An elided lifetime is told by its input: `'_ of text`.
    fn param_label(&self, owner: DefId, index: u32) -> String {
        let generics = self.program.generics(owner);
        let name = generics.params[index as usize].name.as_str();

        match self.input_with(owner, index).filter(|_| name == ELIDED) {
            Some(input) => format!("{name} of {input}"),
            None => name.to_owned(),
        }
    }

    /// "`'a`", or for an elided one "the lifetime of `text`".
    pub(crate) fn lifetime_in_prose(&self, owner: DefId, index: u32) -> String {
        let generics = self.program.generics(owner);
        let name = generics.params.get(index as usize).map_or(ELIDED, |param| param.name.as_str());
        match self.input_with(owner, index).filter(|_| name == ELIDED) {
            Some(input) => format!("the lifetime of `{input}`"),
            None => format!("`{name}`"),
        }
    }

    /// The name of the first of a function's inputs whose type has this lifetime.
    fn input_with(&self, owner: DefId, lifetime: u32) -> Option<String> {
        let body = self.program.body(owner).filter(|_| self.program.item(owner).kind == ItemKind::Fn)?;
        let has_it = |input: Ty| parts(&[input], Flags::REGION_PARAM).any(|part| param_index(part) == Some(lifetime));
        match body[*body.params.get(self.program.signature(owner).inputs.into_iter().position(has_it)?)?] {
            Pat::Binding { local, .. } => Some(body.locals[local.0 as usize].to_string()),
            _ => None,
        }
    }

    /// Whether a function's return type can name this parameter. `'_` there means the lifetime of `&self`, or else
    /// the only one among the inputs.
    pub fn can_name_in_output(&self, owner: DefId, index: u32) -> bool {
        let param = self.program.generics(owner).params[index as usize];
        if param.name.as_str() != ELIDED {
            return param.kind != ParamKind::Synthetic;
        }
        let inputs = self.program.signature(owner).inputs;
        let members = self.program.item(owner).parent.map(|parent| self.program.members(parent)).unwrap_or_default();
        let is_method = members.iter().any(|it| it.def == owner && it.kind == opaque_solver::MemberKind::Method);
        let receiver = inputs.first().filter(|_| is_method);
        let borrow =
            receiver.and_then(|&ty| parts(&[ty], Flags::REGION_PARAM).find(|it| matches!(it.kind(), Kind::Ref(_))));
        let lifetimes: Vec<Ty> = match borrow {
            Some(reference) => vec![reference.args()[0]],
            None => parts(&inputs[usize::from(is_method)..], Flags::FREE_REGION).filter(|it| it.is_region()).collect(),
        };
        matches!(*lifetimes, [only] if param_index(only) == Some(index))
    }
}

/// "a", "a and b", "a, b and c".
pub fn join(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    items.dedup();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

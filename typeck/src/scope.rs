//! Defining scopes: which bodies may define which opaques.

use opaque_solver::{DefId, Flags, ItemKind, Kind, MemberKind, OpaqueOrigin, Program, Ty};

use crate::Engine;

/// Whether an opaque stands in a type alias or an associated type, so that other items define it.
pub(crate) fn is_alias(program: &dyn Program, opaque: DefId) -> bool {
    matches!(program.opaque(opaque).origin, OpaqueOrigin::Alias | OpaqueOrigin::AssociatedType)
}

impl Engine<'_> {
    /// The bodies that may define an opaque: its defining scope.
    pub fn definers(&self, opaque: DefId) -> Vec<DefId> {
        let program = self.program;
        let owner = program.item(opaque).parent;
        match program.opaque(opaque).origin {
            OpaqueOrigin::Return | OpaqueOrigin::AsyncFn => {
                owner.into_iter().filter(|&it| self.program.has_body(it)).collect()
            }
            OpaqueOrigin::Alias => program.alias_definers(opaque, self.rules.set).to_vec(),
            OpaqueOrigin::AssociatedType => {
                let siblings =
                    owner.and_then(|it| program.item(it).parent).map(|it| program.members(it)).unwrap_or_default();
                siblings.iter().map(|member| member.def).filter(|&it| self.definable(it).contains(&opaque)).collect()
            }
        }
    }

    pub(crate) fn find_definable(&self, owner: DefId) -> Vec<DefId> {
        let program = self.program;
        let mut opaques = match program.item(owner).kind {
            ItemKind::Fn => program.declared_opaques(owner).to_vec(),
            ItemKind::Const | ItemKind::Static => Vec::new(),
            _ => return Vec::new(),
        };
        opaques.extend(program.definable_aliases(owner, self.rules.set).iter());
        opaques.extend(self.associated_opaques_mentioned_by(owner));
        opaques
    }

    /// A member of an impl defines the opaques of that impl's associated types that its signature and where-clauses lead to.
    fn associated_opaques_mentioned_by(&self, member: DefId) -> Vec<DefId> {
        let program = self.program;
        let Some(container) = program.item(member).parent.filter(|&it| program.item(it).kind == ItemKind::Impl) else {
            return Vec::new();
        };
        let members = program.members(container);
        let types = || members.iter().filter(|member| member.kind == MemberKind::Type);
        let offered: Vec<DefId> = types().flat_map(|member| program.declared_opaques(member.def).to_vec()).collect();
        if offered.is_empty() {
            return offered;
        }
        let header = program.impl_header(container);
        let own_args = header.args.map(Ty::erase_regions);
        let (inputs, output) = self.body_signature(member);
        let mut pending: Vec<Ty> = inputs.into_iter().chain([output]).collect();
        pending.extend(program.predicates(member).iter().map(|clause| clause.as_tuple()));
        let bare = program.names_without_bounds(member);
        pending.extend(types().filter(|it| bare.contains(&it.name)).filter_map(|it| program.declared_type(it.def)));
        let mut seen = Vec::new();
        while let Some(ty) = pending.pop() {
            ty.visit(Flags::ALIAS, |part| match part.kind() {
                Kind::Opaque(def) if !seen.contains(&def) => {
                    seen.push(def);
                    pending.extend(program.item_bounds(def).iter().map(|bound| bound.as_tuple()));
                }
                Kind::Projection(def) if !seen.contains(&def) => {
                    let is_own = Some(self.cx().trait_of(def)) == header.trait_def
                        && part.erase_regions().args().starts_with(&own_args);
                    if is_own {
                        seen.push(def);
                        let value = types().find(|member| member.name == program.item(def).name);
                        pending.extend(value.and_then(|member| program.declared_type(member.def)));
                    }
                }
                _ => {}
            });
        }
        offered.into_iter().filter(|opaque| seen.contains(opaque)).collect()
    }
}

//! The defining scope, the opaque type storage, and how the old solver writes to it.

use super::{DefineOpaqueTypes, InferCtxt, NoSolution};
use crate::solve::{Dependency, MAX_DEPTH};
use crate::{Args, DefId, Flags, Kind, OpaqueOrigin, Reveal, Ty};

/// Which opaques a context may define.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefiningAnchor {
    /// Those of one body, each a bare [`Kind::Opaque`]. See [`DefiningAnchor::bind`].
    Bind(Args),
    /// Any: the definitions go back to the caller, whose anchor decides.
    Bubble,
    /// None. The uses that the storage was prepopulated with still normalize.
    Error,
}

impl DefiningAnchor {
    pub fn bind(opaques: &[DefId]) -> DefiningAnchor {
        match opaques {
            [] => DefiningAnchor::Error,
            _ => DefiningAnchor::Bind(opaques.iter().map(|&def| Kind::Opaque(def).into()).collect()),
        }
    }

    pub fn contains(self, opaque: DefId) -> bool {
        match self {
            DefiningAnchor::Bind(opaques) => opaques.iter().any(|ty| ty.kind() == Kind::Opaque(opaque)),
            DefiningAnchor::Bubble => true,
            DefiningAnchor::Error => false,
        }
    }
}

/// An entry of the opaque type storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpaqueUse {
    pub opaque: Ty,
    pub hidden: Ty,
}

/// The first type or const argument of an opaque that is no generic parameter, or that repeats an earlier one.
pub fn first_bad_argument(opaque: Ty) -> Option<Ty> {
    let args = opaque.args();
    let is_bad = |index: usize, arg: Ty| !matches!(arg.kind(), Kind::Param(_)) || args[..index].contains(&arg);
    args.into_iter().enumerate().find(|&(index, arg)| !arg.is_region() && is_bad(index, arg)).map(|(_, arg)| arg)
}

impl InferCtxt<'_> {
    pub fn opaque_uses(&self) -> &[OpaqueUse] {
        &self.opaques
    }

    /// Prepopulates the storage. When lifetimes are tracked, an entry with erased ones stands for every use that
    /// differs from it only in lifetimes.
    pub fn store_opaque(&mut self, entry: OpaqueUse) {
        self.opaques.push(entry);
    }

    pub fn take_related_siblings(&mut self) -> Vec<(DefId, DefId)> {
        std::mem::take(&mut self.related_siblings)
    }

    /// Whether `def` is in the anchor or the storage. The answer being worked out now depends on that.
    pub(crate) fn is_in_defining_scope(&self, def: DefId) -> bool {
        self.depend_on(Dependency::Consulted(def));
        self.anchors_or_stores(def)
    }

    pub(crate) fn anchors_or_stores(&self, def: DefId) -> bool {
        self.mode.anchor.contains(def) || self.opaques.iter().any(|entry| entry.opaque.kind() == Kind::Opaque(def))
    }

    /// Whether `ty` is an opaque that is not rigid here.
    pub fn may_normalize(&self, ty: Ty) -> bool {
        let Kind::Opaque(def) = ty.kind() else { return false };
        self.mode.reveal == Reveal::All || self.mode.coherence.is_some() || self.is_in_defining_scope(def)
    }

    /// The opaques whose hidden type is, so far, only the variable `var`.
    pub fn opaques_hiding(&self, var: Ty) -> Vec<Ty> {
        let hiding = self.opaques.iter().filter(|entry| self.resolve(entry.hidden) == var);
        hiding.map(|entry| self.resolve(entry.opaque)).collect()
    }

    pub(crate) fn stored_hidden_type(&self, opaque: Ty) -> Option<Ty> {
        let ignored = if self.mode.tracks_regions { Flags::empty() } else { Flags::KNOWN_REGION };
        let key = |ty: Ty| self.resolve(ty).erase(ignored);
        let wanted = key(opaque);
        let is_same = |entry: &&OpaqueUse| entry.opaque.kind() == opaque.kind() && key(entry.opaque) == wanted;
        self.opaques.iter().rfind(is_same).map(|entry| entry.hidden)
    }

    /// Unifies `hidden` with the stored hidden type or inserts it, then asks for the opaque's item bounds.
    pub(crate) fn register_hidden_type(&mut self, opaque: Ty, hidden: Ty) -> Result<(), NoSolution> {
        self.record_definition(opaque, hidden);
        self.unify_with_stored(opaque, hidden)?;
        for bound in self.cx.bounds_for_hidden_type(opaque, hidden) {
            self.add_goal(bound);
        }
        Ok(())
    }

    pub(super) fn unify_with_stored(&mut self, opaque: Ty, hidden: Ty) -> Result<(), NoSolution> {
        let stored = self.stored_hidden_type(opaque).filter(|ty| !(self.mode.tracks_regions && ty.has(Flags::ERASED)));
        if let Some(stored) = stored {
            // An opaque that was only passed on gives way to the type that it turns out to be.
            let is_opaque =
                |ty: Ty| matches!(self.shallow(ty).kind(), Kind::Opaque(def) if self.mode.anchor.contains(def));
            if is_opaque(stored) && !is_opaque(hidden) && !self.shallow(hidden).is_general_var() {
                self.opaques.push(OpaqueUse { opaque, hidden });
            }
            // A hidden type that holds its own opaque leads back here. That it is recursive is reported later.
            if self.unifying.contains(&(stored, hidden)) {
                return Ok(());
            }
            if self.unifying.len() > MAX_DEPTH {
                crate::limits::overflowed();
                return Ok(());
            }
            self.unifying.push((stored, hidden));
            let unified = self.equate(stored, hidden, DefineOpaqueTypes::Yes);
            self.unifying.pop();
            return unified;
        }
        let erased = self.resolve(opaque).erase_regions();
        let prepopulated = self.mode.tracks_regions.then(|| self.stored_hidden_type(erased)).flatten();
        self.opaques.push(OpaqueUse { opaque, hidden });
        match prepopulated {
            Some(first_pass) if !matches!(self.shallow(hidden).kind(), Kind::Opaque(_)) => {
                let expected = self.renumber(first_pass);
                self.equate(hidden, expected, DefineOpaqueTypes::No)
            }
            _ => Ok(()),
        }
    }

    /// `DefineOpaqueTypes::Yes` in the old solver: whichever side is a definable opaque gets the other, `a` first.
    pub(super) fn define_either(&mut self, a: Ty, b: Ty) -> Result<(), NoSolution> {
        let definable = |ty: Ty| match ty.kind() {
            Kind::Opaque(def) if self.is_in_defining_scope(def) => Some(def),
            _ => None,
        };
        match (definable(a), definable(b)) {
            (Some(first), Some(second)) => {
                let is_alias =
                    matches!(self.cx.program.opaque(second).origin, OpaqueOrigin::Alias | OpaqueOrigin::AssociatedType);
                if is_alias && self.cx.rules.rejects_sibling_opaques() {
                    self.related_siblings.push((first, second));
                }
                self.register_hidden_type(a, b)
            }
            (Some(_), None) => self.register_hidden_type(a, b),
            (None, Some(_)) => self.register_hidden_type(b, a),
            (None, None) => Err(NoSolution),
        }
    }

    /// Replaces each definable opaque in `ty` by a variable that is registered as its hidden type.
    pub fn replace_opaques_with_variables(&mut self, ty: Ty) -> Result<Ty, NoSolution> {
        let mut result = Ok(());
        let replaced = self.resolve(ty).replace(Flags::OPAQUE, &mut |part| match part.kind() {
            Kind::Opaque(def) if part.binders_needed() == 0 && self.is_in_defining_scope(def) => {
                let var = self.fresh_ty();
                result = result.and(self.register_hidden_type(part, var));
                Some(var)
            }
            _ => None,
        });
        result.map(|()| replaced)
    }
}
